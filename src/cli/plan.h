/* cli/plan.h: what the options come to: the files to read, and the questions to ask of them. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/options.h"

/* One document to write. */
struct target {
    const char *path; /* NULL for standard output */
    const struct format *format;
    report_maker *make;
    unsigned uses; /* a set of enum uses */
    struct query query;
};

struct plan {
    const struct options *options;
    const struct report_kind *kind; /* of the targets that are not exports */
    ARRAY(struct target) targets;
    struct query verdict; /* for the comparison and the budgets, whatever is shown */

    string_list paths; /* the baseline's first; under --run, the recording is yet to follow */
    struct read_options read;
    struct notes notes; /* on options that do nothing */
    struct arena strings;
};

/* Refuses options that contradict each other. Release the plan whether or not this succeeds. */
bool plan_make(struct plan *plan, const struct options *options, struct error *err);
void plan_release(struct plan *plan);

/* For runs that are recorded in pairs: the first half of the paths is the baseline. */
void plan_count_pairs(struct plan *plan);

static inline bool plan_judges(const struct plan *plan)
{
    return plan->kind->uses & USES_VERDICT;
}

#endif
