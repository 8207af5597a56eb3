/* cli/advice.h: the notes and warnings that come with a result. A healthy profile gets none. */
#ifndef CLI_ADVICE_H
#define CLI_ADVICE_H

#include "analyze/overview.h"
#include "cli/plan.h"

/* What the readers noticed; this may explain a failure too. */
void advise_on_reading(struct notes *notes, const struct profile *profile,
                       const struct read_options *options);

/* What was left out, and what would mislead. `shown` is what the documents' samples come to. */
void advise_on_documents(struct notes *notes, const struct document *documents, size_t count,
                         struct amount shown, const struct plan *plan);

/* The first few names, with their percentages of `whole` or, if that is 0, their samples.
 * Frees the list. */
void append_shares(struct buffer *text, share_list list, uint64_t whole);

#endif
