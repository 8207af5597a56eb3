/* analyze/runs/estimate.h: how much a cost changed between two sides, and how that stands against
 * the noise. docs/rule.md gives the rule, and the reason for each constant. */
#ifndef ANALYZE_RUNS_ESTIMATE_H
#define ANALYZE_RUNS_ESTIMATE_H

#include "analyze/runs/table.h"

#define FALSE_ALARM_RATE 0.005 /* for all the functions together, and again for the total */
#define LEAST_DRIFT 0.04       /* of a function's true cost, from one run to the next */

/* What the estimates from one set of runs share. machine_measure fills it in. */
struct noise {
    const struct run_set *set;
    bool is_paired;
    double alarm_rate;
    double *sizes; /* by run: how long it took, among the runs of its side */
    double drift;  /* the usual one, and at least LEAST_DRIFT */

    /* The factor that the machine has put on the costs after the change: the best guess, and the
     * most that it may have put on each side against the other. */
    double speed, allowance[SIDES];
};

struct estimate {
    double mean[SIDES]; /* as measured */
    double error;       /* the standard error of their difference */
    double t[SIDES];    /* by how many standard errors that side is heavier, beyond its allowance */
    double degrees;     /* of freedom, of the error */
};

struct estimate estimate_of(const struct noise *noise, const struct series *series);

static inline double estimate_gain(const struct estimate *estimate, enum side side)
{
    return estimate->mean[side] - estimate->mean[other_side(side)];
}

/* The value of t that chance passes at that rate; infinite without degrees of freedom. */
double t_at_rate(double rate, double degrees);

/* For runs apart: the least growth that would be beyond chance at that rate, 9 times in 10. */
double least_detectable(const struct noise *noise, const struct series *series, double rate);

/* The same for a function that has that weight, and the usual noise. */
double least_detectable_at(const struct noise *noise, double weight, double sample_weight,
                           double rate);

/* A weight on the scale where counting and drift together have a variance of 1. It is
 * like a square root for few samples, and like a logarithm for many. */
double even_scale(double weight, double sample_weight, double drift);

/* The inverse of the variance of a weight's logarithm, by the same two kinds of noise. */
static inline double precision_of(double weight, double sample_weight, double drift)
{
    return weight / (sample_weight + drift * drift * weight);
}

/* A series on the even scale, with each run divided by its size. */
struct scatter {
    double mean[SIDES], squares[SIDES]; /* the second sums the squared distances from the first */
};

struct scatter scatter_of(const struct noise *noise, const struct series *series);

/* How many runs repeat another of their side. */
static inline double repeats_of(const struct run_set *set)
{
    return (double)(run_count(set) - SIDES);
}

static inline double square(double x)
{
    return x * x;
}

#endif
