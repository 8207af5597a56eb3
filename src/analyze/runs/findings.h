/* analyze/runs/findings.h: the functions that changed between two sides. */
#ifndef ANALYZE_RUNS_FINDINGS_H
#define ANALYZE_RUNS_FINDINGS_H

#include "analyze/runs/comparison.h"
#include "analyze/runs/machine.h"

/* What the steps of one comparison share. */
struct inquiry {
    struct comparison *comparison;
    struct noise noise;
    struct whole_runs whole;
    struct table self;
    double least_weight; /* of a function with a series of its own */
    struct bar bar;
    bool is_restless; /* the program has threads or a JIT */

    /* For pairs: the cost that may have grown the most, and by how much. */
    struct change open;
    double open_growth;
};

/* Sets the bar's rate and is_restless, and fills in the comparison's lists, with the doubts of the
 * undecided. */
void find_changes(struct inquiry *inquiry);

/* A weight as a share of the baseline's mean run. */
static inline double inquiry_percent(const struct inquiry *inquiry, double weight)
{
    return weight * 100 / MAX(inquiry->whole.estimate.mean[BEFORE], 1);
}

struct change change_of(const struct inquiry *inquiry, const char *name, enum change_kind kind,
                        const struct estimate *estimate);

/* What threads and JITs do to a run is in no model, so there the repeats alone must show a change,
 * and the side with fewer runs says how many there are.
 */
bool is_repeated(const struct inquiry *inquiry, const struct estimate *estimate, enum side side);

/* For pairs: takes note of how much a cost that does not stand out may still have grown. */
void note_open_cost(struct inquiry *inquiry, const char *name, enum change_kind kind,
                    const struct estimate *estimate);

#endif
