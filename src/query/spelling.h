/* query/spelling.h: one spelling for each function, whichever inputs it is in.
 *
 * A recording, and the text of some builds of perf, have `Shop::price<long>`. Other builds print
 * `void Shop::price<long>(long, int) const [clone .isra.0]`. Inputs keep their spelling while they
 * agree, and otherwise all get the one that says least. */
#ifndef QUERY_SPELLING_H
#define QUERY_SPELLING_H

#include "query/rename.h"

struct speller;

/* Borrows the options. Adds a note if the inputs disagree. */
struct speller *speller_new(const struct profile *profile, const struct rename_options *options,
                            struct notes *notes);

/* NULL is fine. */
void speller_free(struct speller *speller);

/* The frame under the name that it is to have. That lasts until the next call, and is not one of
 * the profile's strings. */
const struct frame *speller_apply(struct speller *speller, const struct frame *frame);

/* Appends the C++ name with its argument list, if the frame knows one that its name leaves out. */
bool append_full_name(const struct frame *frame, struct buffer *out);

#endif
