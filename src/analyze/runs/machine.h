/* analyze/runs/machine.h: how much of the difference between two sides may be the machine's doing.
 *
 * Within a side the code is the same, so the spread of its runs bounds what the machine can do. And
 * a machine moves nearly all cost alike, while a change of code moves a part. */
#ifndef ANALYZE_RUNS_MACHINE_H
#define ANALYZE_RUNS_MACHINE_H

#include "analyze/runs/estimate.h"

#define NEARLY_ALL 0.9 /* of a run's cost */

struct whole_runs {
    struct estimate estimate;
    double least_factor, most_factor; /* of after over before, with 99% confidence */
    bool is_alike; /* beyond the noise, but by one factor in nearly all functions */
};

/* By run: how long it took, among the runs of its side. Free it. */
double *run_sizes(const struct run_set *set, const struct table *self);

/* Fills in the noise, which has its set and its alarm rate; free its sizes. `self` is the table of
 * self costs. Where the runs may differ in length, any factor may be the machine's. */
struct whole_runs machine_measure(struct noise *noise, const struct table *self,
                                  bool lengths_differ);

#endif
