/* read/io/pasted.h: undoes what terminals, editors, web pages and CI logs do to text.
 * Each decoder here mends one thing, line by line, and is chosen by the start of the input. */
#ifndef READ_IO_PASTED_H
#define READ_IO_PASTED_H

#include "read/io/decoder.h"

/* NULL if text that starts so needs no mending, or is not text. */
const struct decoder *pasted_decoder_for(struct span head);

bool text_has_lost_indentation(struct span head);

/* Takes a line's colour codes out in place, for those that come later than the start of the input.
 * Blanks at its end keep its size. */
void uncolor_line(struct span line);

#endif
