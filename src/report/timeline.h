/* report/timeline.h: the `timeline` report: weights over time, as strips, and the bursts. */
#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

#include "analyze/time/bursts.h"
#include "report/report.h"

struct strip {
    const char *name; /* a command, a function or a symbol */
    int32_t tid;      /* of a thread, or NO_NUMBER */
    uint64_t weight;
    uint64_t *weights; /* by bucket */
};

typedef ARRAY(struct strip) strip_list;

struct timeline {
    uint64_t origin_ns; /* the first sample's time, from which all are told */
    bucket_list buckets;
    strip_list threads, functions; /* the second has the symbols, if any were given */
    burst_list bursts;             /* in the order of time */
};

double timeline_seconds(const struct timeline *timeline, uint64_t time_ns);

/* Replaces the buffer's text by the value of --time that selects the burst. */
const char *burst_selection(const struct report *report, const struct burst *burst,
                            struct buffer *out);

#endif
