/* analyze/runs/gains.h: sums of stacks from runs of different sizes, kept by function.
 *
 * The order of the stacks, and how often each is listed, depend on the threads that read them. So
 * these sums are in fixed point, where neither can change the result. */
#ifndef ANALYZE_RUNS_GAINS_H
#define ANALYZE_RUNS_GAINS_H

#include "analyze/runs/run_set.h"

typedef __int128 fixed_weight;

struct gain {
    function_id function;
    fixed_weight weight[SIDES]; /* in the mean run */
};

struct gains {
    const struct run_set *set;
    ARRAY(struct gain) list; /* in no order */
    uint32_t *places;        /* by function: its place in the list, if it is there */
    uint64_t *factors;       /* by run */
};

/* The runs must have their sizes. */
struct gains gains_new(const struct run_set *set);
void gains_release(struct gains *gains);

/* Empties the list in constant time. */
static inline void gains_clear(struct gains *gains)
{
    gains->list.count = 0;
}

void gains_add(struct gains *gains, function_id function, const struct row *row);

double gain_weight(const struct gain *gain, enum side side);

/* How much heavier it is on that side than on the other. */
double gain_on(const struct gain *gain, enum side side);

/* The one that gained the most on that side, ties going by name; NULL if the list is empty. */
const struct gain *gains_largest(const struct gains *gains, enum side side);

#endif
