/* analyze/runs/run_set.h: the rows of a view, run by run.
 * Samples taken in interrupts are left out: they are the machine's doing, and come in bursts. */
#ifndef ANALYZE_RUNS_RUN_SET_H
#define ANALYZE_RUNS_RUN_SET_H

#include "query/view.h"

enum side { BEFORE, AFTER, SIDES };

struct measured_run {
    const struct input *input;
    ARRAY(struct row_range) rows;
    struct amount amount;
    uint64_t interrupt_samples;
};

/* All the runs of a view, by input. Release it after the sets that are made of it. */
typedef ARRAY(struct measured_run) run_list;

run_list runs_of(const struct view *view);
void runs_release(run_list *runs);

/* Two sides to compare: runs that follow each other in a list. */
struct run_set {
    const struct view *view;
    const struct measured_run *first[SIDES];
    size_t counts[SIDES];
};

static inline size_t run_count(const struct run_set *set)
{
    return set->counts[BEFORE] + set->counts[AFTER];
}

/* A set's runs are numbered from the first before the change to the last after it. */
static inline enum side run_side(const struct run_set *set, size_t run)
{
    return run < set->counts[BEFORE] ? BEFORE : AFTER;
}

static inline const struct measured_run *run_at(const struct run_set *set, size_t run)
{
    return run < set->counts[BEFORE] ? &set->first[BEFORE][run]
                                     : &set->first[AFTER][run - set->counts[BEFORE]];
}

/* Whether each run was recorded together with the one at its place on the other side. */
bool run_set_is_paired(const struct run_set *set);

#define FOR_EACH_ROW(row, run)                                                                     \
    for (const struct row_range *range = (run)->rows.items;                                        \
         range < (run)->rows.items + (run)->rows.count; range++)                                   \
        for (const struct row *(row) = range->next; (row) < range->end; (row)++)

static inline function_id row_function(const struct view *view, const struct row *row, size_t level)
{
    return stack_function(view, row_stack(view, row), level);
}

static inline enum side other_side(enum side side)
{
    return side == BEFORE ? AFTER : BEFORE;
}

#endif
