#include "analyze/tally.h"

void tally_add(struct tally *tally, const struct profile *profile, frame_id frame,
               unsigned language_bits, uint64_t samples)
{
    if (!tally->by_frame)
        tally->by_frame = NEW(uint64_t, profile->frames.count);
    tally->samples += samples;
    tally->by_frame[frame] += samples;
    for (; language_bits; language_bits &= language_bits - 1)
        tally->by_language[__builtin_ctz(language_bits)] += samples;
}

void tally_release(struct tally *tally)
{
    free(tally->by_frame);
}

/* A frame without a symbol is named after its binary, even where the input tells no more of it. */
static const char *binary_of(const struct frame *frame)
{
    return frame->mapping || !(frame->flags & FRAME_UNKNOWN) ? frame_dso(frame) : frame->name;
}

const struct frame *tally_culprit(const struct tally *tally, const struct profile *profile)
{
    const uint64_t *by_frame = tally->by_frame;
    struct interner index = {0};
    uint64_t *by_binary = NEW(uint64_t, profile->frames.count);
    uint64_t **sum_of = NEW(uint64_t *, profile->frames.count);
    const struct frame *frames = profile->frames.items;
    for (size_t i = 0; i < profile->frames.count; i++) {
        if (!by_frame[i])
            continue;
        const char *binary = binary_of(&frames[i]);
        sum_of[i] =
            &by_binary[interner_put(&index, (const void *)&binary, sizeof binary, NULL)->value];
        *sum_of[i] += by_frame[i];
    }
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < profile->frames.count; i++) {
        if (!by_frame[i])
            continue;
        int order = best == SIZE_MAX ? 1 : COMPARE(*sum_of[i], *sum_of[best]);
        order = order ? order : compare_strings(binary_of(&frames[best]), binary_of(&frames[i]));
        order = order ? order : COMPARE(by_frame[i], by_frame[best]);
        order = order ? order : compare_strings(frames[best].name, frames[i].name);
        best = order > 0 ? i : best;
    }
    interner_release(&index);
    free(by_binary);
    free((void *)sum_of);
    return &frames[best];
}

const struct language *tally_language(const struct tally *tally, unsigned suspect_bits)
{
    const uint64_t *samples = tally->by_language;
    size_t best = LANGUAGE_COUNT;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if ((2 * samples[i] > tally->samples || (suspect_bits >> i & 1)) &&
            (best == LANGUAGE_COUNT || samples[i] > samples[best]))
            best = i;
    return best < LANGUAGE_COUNT ? &languages[best] : NULL;
}
