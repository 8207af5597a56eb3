/* analyze/runs/estimate.h: how much each function changed, and how that stands against the noise.
 *
 * Weights here are those of a mean run, once each run is divided by its size. The noise has two
 * parts: that of counting samples, and the drift of a function's true cost from run to run. */
#ifndef ANALYZE_RUNS_ESTIMATE_H
#define ANALYZE_RUNS_ESTIMATE_H

#include "analyze/runs/references.h"

struct estimate {
    double mean[SIDES];
    double drift;   /* a variance, relative to the square of the mean */
    double z;       /* the growth, in standard errors */
    double scatter; /* the standard error of the growth by its own runs alone; 0 without repeats */
    double least[SIDES], most[SIDES]; /* in any one run */
};

struct estimates {
    struct estimate *of; /* by function; free it */
    double usual_drift;
};

/* What all estimates from one set of sized runs share. */
struct noise_model {
    const struct run_set *set;
    const struct references *references;
    double sample_weight[SIDES];
    double total;        /* of the baseline */
    double least_growth; /* that counts, as a weight */
};

struct noise_model noise_model_of(const struct run_set *set, const struct references *references,
                                  double min_growth_percent);

struct estimates estimate_all(const struct noise_model *noise, const run_tally *tallies);

/* How much heavier it is on that side than on the other. */
static inline double estimate_gain(const struct estimate *estimate, enum side side)
{
    return estimate->mean[side] - estimate->mean[other_side(side)];
}

/* Whether that gain is large enough to matter, and too large for chance. */
bool estimate_stands_out(const struct noise_model *noise, const struct estimate *estimate,
                         enum side side);

/* The variance that chance gives to the difference of the two means. */
double estimate_variance(const struct noise_model *noise, const struct estimate *estimate);

/* The least growth that would most often stand out in a function of that weight and drift;
 * infinite if none would. */
double least_detectable(const struct noise_model *noise, double before, double drift);

#endif
