/* cli/plan.h: what the options come to: the report, the format, the files, and what to keep. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/options.h"

struct plan {
    const struct report *report;
    const struct format *format;
    string_list paths; /* the baseline's first; empty under --run until it has recorded */
    size_t baseline_inputs;
};

/* Refuses options that contradict each other, and completes those of each stage. Free
 * paths.items whether or not this succeeds. */
bool plan_make(struct plan *plan, struct options *options, struct error *err);

#endif
