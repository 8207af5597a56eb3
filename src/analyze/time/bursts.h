/* analyze/time/bursts.h: the stretches in which a function takes far more than its usual share. */
#ifndef ANALYZE_TIME_BURSTS_H
#define ANALYZE_TIME_BURSTS_H

#include "analyze/time/buckets.h"

struct burst {
    function_id function;
    size_t first, end;             /* buckets */
    double percent, usual_percent; /* its total, of all that ran in them and outside them */
    double excess;                 /* its weight beyond the usual */
    uint32_t depth;                /* the least at which it was seen, from the outermost frame */
};

/* No two overlap. They come largest first; free `items`. */
typedef ARRAY(struct burst) burst_list;

burst_list bursts_find(const struct view *view, const bucket_list *buckets);

#endif
