/* cli/advice.h: the notes and warnings that come with a result. A healthy profile gets none. */
#ifndef CLI_ADVICE_H
#define CLI_ADVICE_H

#include "analyze/overview.h"
#include "cli/plan.h"

/* What the readers noticed; this may explain a failure too. */
void advise_on_reading(struct notes *notes, const struct profile *profile);

/* What was left out, and what would mislead. */
void advise_on_result(struct notes *notes, const struct result *result, const struct plan *plan,
                      const struct options *options);

/* "; did you mean 'a' or 'b'?", or nothing. */
void append_near_names(struct buffer *text, const struct view *view, const char *symbol);

/* The first few names, with their percentages of `whole` or, if that is 0, their samples.
 * Frees the list. */
void append_shares(struct buffer *text, share_list list, uint64_t whole);

#endif
