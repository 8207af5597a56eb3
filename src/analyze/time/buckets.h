/* analyze/time/buckets.h: a view's timed samples, sorted into stretches of equal length. */
#ifndef ANALYZE_TIME_BUCKETS_H
#define ANALYZE_TIME_BUCKETS_H

#include "query/view.h"

/* What one row has in a bucket. A wait is shared among those that it passes through. */
struct bucket_part {
    uint32_t row;
    uint64_t samples, weight;
};

struct bucket {
    uint64_t start_ns, end_ns; /* on the inputs' clock; the first and the last may be shorter */
    struct amount amount;
    ARRAY(struct bucket_part) parts; /* in no order; a row may have several */
};

/* At most LEAST_SLOTS + 1, and none if no sample has a time. */
typedef ARRAY(struct bucket) bucket_list;

/* The profile must have been read with NEED_SLOTS or NEED_TIMES, and the view have one column. */
bucket_list buckets_of(const struct view *view);
void buckets_release(bucket_list *buckets);

#endif
