/* analyze/runs/history.h: what changed over a row of runs, and when.
 * Each shift in a cost is judged by a comparison of the runs on its two sides. */
#ifndef ANALYZE_RUNS_HISTORY_H
#define ANALYZE_RUNS_HISTORY_H

#include "analyze/runs/comparison.h"

#define LEAST_HISTORY_RUNS 4

enum outcome {
    OUTCOME_STANDS, /* a rise that the latest runs still have */
    OUTCOME_FIXED,
    OUTCOME_FALL,
    OUTCOME_UNDECIDED, /* a rise that too few runs show */
};

struct turn {
    struct change change;
    size_t first, last; /* the first run that is changed, and the first that is wholly so */
    enum outcome outcome;
    uint64_t *weights; /* by run, as measured */
};

struct history {
    run_list runs;
    ARRAY(struct turn) turns; /* by their first run, and then largest first */
    struct comparison *ends;  /* the first runs against the last, for what they could show */
};

/* It borrows from the view, which has at least LEAST_HISTORY_RUNS. */
struct history *history_new(const struct view *view, struct comparison_limits limits);
void history_free(struct history *history);

size_t history_count(const struct history *history, enum outcome outcome);
enum verdict history_verdict(const struct history *history);

#endif
