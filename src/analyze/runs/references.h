/* analyze/runs/references.h: the functions by which runs are measured against each other.
 *
 * A reference is busy in every run. Most of them did not change, so their median tells how long
 * each run was and how fast its machine, whatever happened to a few large functions. */
#ifndef ANALYZE_RUNS_REFERENCES_H
#define ANALYZE_RUNS_REFERENCES_H

#include "analyze/runs/run_set.h"

struct references {
    ARRAY(function_id) functions; /* in no order */
    bool are_enough;
    /* If not: about how many samples each run needs; 0 where more would not help, because the runs
     * have too little in common. */
    uint64_t samples_needed;
};

/* Free the functions. */
struct references references_find(const struct run_set *set, const run_tally *self);

/* Sets each run's size, so that the baseline's are about 1. */
void size_runs(struct run_set *set, const run_tally *self, const struct references *references);

#endif
