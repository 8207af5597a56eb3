/* report/trace.h: the slices of time that a trace shows, and the tree of their stacks. */
#ifndef REPORT_TRACE_H
#define REPORT_TRACE_H

#include "analyze/time/slices.h"
#include "report/report.h"

struct trace_frame {
    function_id function;
    uint32_t parent; /* 0 for none */
};

struct trace {
    struct slicing slicing;           /* only those that are shown */
    ARRAY(uint32_t) frame_of;         /* by slice: the number of its frame, from 1 */
    ARRAY(struct trace_frame) frames; /* callers first */
};

#endif
