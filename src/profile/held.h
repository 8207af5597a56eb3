/* profile/held.h: one input's samples and switches, kept as they are until all of it has been read.
 * That is for what a sample alone cannot tell: how long a thread then waited, or where in the whole
 * it lies. Each thread fills a part of its own. All zeros holds nothing. */
#ifndef PROFILE_HELD_H
#define PROFILE_HELD_H

#include "profile/sample.h"

enum held_kind {
    HELD_SAMPLE,
    HELD_BLOCKS, /* the thread leaves the CPU to wait */
    HELD_PREEMPTED,
    HELD_RESUMES,
    HELD_STARTS, /* the thread is made */
    HELD_ENDS,
    HELD_LOSS, /* records before it on its CPU were lost */
};

/* All that many records share. */
struct held_form {
    struct sample sample; /* without its time and period */
    enum held_kind kind;
};

struct held_record {
    uint64_t order, time_ns, period;
    uint32_t form, stack;
};

struct held_part;

struct held {
    ARRAY(struct held_part *) parts;
    bool knows_starts; /* a thread with no HELD_STARTS was there from the beginning */

    struct time_span watched; /* when perf was attached, or zeros */

    /* After held_gather. */
    ARRAY(struct held_record) records; /* in order */
    ARRAY(struct held_form) forms;
    ARRAY(struct stack) stacks;
};

/* One thread at a time. */
struct held_part *held_add_part(struct held *held);

/* Records of one `order` keep the order in which they come to one part. */
void held_add(struct held_part *part, enum held_kind kind, const struct sample *sample,
              uint64_t order, const frame_id *frames, size_t depth);

void held_gather(struct held *held);
void held_release(struct held *held);

static inline struct sample held_sample(const struct held *held, const struct held_record *record)
{
    struct sample sample = held->forms.items[record->form].sample;
    sample.time_ns = record->time_ns;
    sample.period = record->period;
    return sample;
}

#endif
