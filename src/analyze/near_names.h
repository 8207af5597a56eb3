/* analyze/near_names.h: the functions that a symbol which matched nothing may have meant. */
#ifndef ANALYZE_NEAR_NAMES_H
#define ANALYZE_NEAR_NAMES_H

#include "query/view.h"

/* "; did you mean 'a' or 'b'?", or nothing. */
void append_near_names(struct buffer *text, const struct view *view, const char *symbol);

/* For a symbol that matched something, such as the stub memcpy@plt: adds a note if the C library
 * does that function's work under another name. */
void note_twin(struct notes *notes, const struct view *view, const char *symbol);

#endif
