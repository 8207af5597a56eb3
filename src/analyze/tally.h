/* analyze/tally.h: the samples that have one fault, and the code that most of them have it in.
 * All zeros is empty. A set of languages has a bit for each one's index. */
#ifndef ANALYZE_TALLY_H
#define ANALYZE_TALLY_H

#include "query/language.h"

struct tally {
    uint64_t samples;
    uint64_t *by_frame; /* NULL until samples are added */
    uint64_t by_language[LANGUAGE_COUNT];
};

/* `frame` is where the fault shows, in a stack that has frames of those languages. */
void tally_add(struct tally *tally, const struct profile *profile, frame_id frame,
               unsigned language_bits, uint64_t samples);
void tally_release(struct tally *tally);

/* The heaviest frame of the heaviest binary. Some samples must have been added. */
const struct frame *tally_culprit(const struct tally *tally, const struct profile *profile);

/* The language of most samples, or else the heaviest of the suspects; or NULL. */
const struct language *tally_language(const struct tally *tally, unsigned suspect_bits);

#endif
