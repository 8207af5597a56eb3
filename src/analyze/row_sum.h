/* analyze/row_sum.h: a sum that counts each row once, so that recursion does not inflate it. */
#ifndef ANALYZE_ROW_SUM_H
#define ANALYZE_ROW_SUM_H

#include "profile/profile.h"

struct row_sum {
    uint64_t total;
    const struct row *last_row; /* NULL until one is added */
};

/* All additions for one row must come before any for the next. */
static inline void row_sum_add(struct row_sum *sum, const struct row *row, uint64_t weight)
{
    sum->total += sum->last_row != row ? weight : 0;
    sum->last_row = row;
}

#endif
