/* report/stacks.h: the reports that list whole stacks: each distinct one, or each sample's. */
#ifndef REPORT_STACKS_H
#define REPORT_STACKS_H

#include "analyze/distinct_rows.h"
#include "report/report.h"

struct stack_listing {
    distinct_row_list rows;

    /* For folded stacks: each row's weight is its count, times ten to this power. */
    unsigned decimals;

    /* For a saved profile. */
    const struct frame *frames; /* by frame id: under their shown names, without what those hide */
    uint32_t *frame_ranks;      /* by frame id: frames of one rank are saved as one */
    const struct mapping *program; /* the binary that ran, or NULL */
};

/* For `samples`, which are the view's timed ones: what one weighs. */
static inline uint64_t sample_weight(const struct view *view, const struct timed_sample *sample)
{
    return first_column(view)->weighing.by_period ? sample->period : sample->samples;
}

#endif
