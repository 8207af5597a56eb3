/* report/info.h: the `info` report: what the input holds, and how far it can be trusted.
 * Its sections are the inputs, and then the events, commands and threads. */
#ifndef REPORT_INFO_H
#define REPORT_INFO_H

#include "analyze/health.h"
#include "report/report.h"

struct recording_facts {
    uint64_t duration_ns, lost_events;
    struct health health;
    struct time_span span; /* of all inputs, on their clock */
};

#endif
