/* report/calls.h: the reports that list calls: all of them line by line, or the pruned graph. */
#ifndef REPORT_CALLS_H
#define REPORT_CALLS_H

#include "analyze/call_graph.h"
#include "report/report.h"

/* A call, or with no callee the time on a line itself. NO_FUNCTION calls outermost frames. */
struct listed_call {
    function_id caller, callee;
    const char *file;
    uint32_t line;
    uint64_t samples, weight;
};

/* Viewers tell functions apart by file and object too, so each gets one of either. */
struct function_home {
    const char *file, *dso;
};

struct call_listing {
    ARRAY(struct listed_call)
    calls; /* by the caller's name, then its line, then the callee's name */

    /* Line by line, a call weighs only what counts toward its callee's total. The graph's functions
     * are the report's one section instead. */
    struct function_home *homes; /* by function */
};

#endif
