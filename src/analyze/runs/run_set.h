/* analyze/runs/run_set.h: the stacks of a comparison, run by run, and each function's weight in
 * each. Samples taken in interrupts are left out: they are the machine's doing, and come in bursts.
 */
#ifndef ANALYZE_RUNS_RUN_SET_H
#define ANALYZE_RUNS_RUN_SET_H

#include "query/view.h"

enum side { BEFORE, AFTER, SIDES };

typedef ARRAY(const struct row *) row_list;

struct compared_run {
    enum side side;
    row_list rows;
    struct amount amount;
    double size; /* its weights, divided by this, compare with the other runs'; at first 1 */
};

struct run_set {
    const struct view *view;
    ARRAY(struct compared_run) runs; /* by input */
    size_t counts[SIDES];
    uint64_t interrupt_samples;
};

/* The functions that have weight in one run, in no order. */
typedef ARRAY(struct function_share) run_tally;

struct run_set run_set_of(const struct view *view);
void run_set_release(struct run_set *set);

/* Both give a tally for each run. `is_left_out` is by function, and drops the stacks that it is the
 * innermost frame of. */
run_tally *tally_self(const struct run_set *set);
run_tally *tally_inclusive(const struct run_set *set, const bool *is_left_out);
void tallies_free(const struct run_set *set, run_tally *tallies);

static inline function_id row_function(const struct view *view, const struct row *row, size_t level)
{
    return stack_function(view, row_stack(view, row), level);
}

/* The weight of a run's mean sample. */
static inline double run_period(const struct compared_run *run)
{
    return run->amount.weight ? (double)run->amount.weight / (double)run->amount.samples : 1;
}

static inline enum side other_side(enum side side)
{
    return side == BEFORE ? AFTER : BEFORE;
}

#endif
