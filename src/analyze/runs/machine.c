#include "analyze/runs/machine.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

#define LONE_RUN_DRIFT 0.05   /* of a whole run, where no other shows it */
#define LONE_RUN_DEGREES 4    /* of freedom: how many repeats that guess is worth */
#define ERRORS_OF_MEDIAN 1.25 /* against those of a mean */
#define ERRORS_OF_DOUBT 2     /* within which two factors pass for the same */
#define ERRORS_OF_DISSENT 3   /* more, since any of many functions can dissent */

/* What one function says: mostly of a factor, as its logarithm. */
struct witness {
    double value, precision;
};

typedef ARRAY(struct witness) witness_list;

static int compare_values(const void *left, const void *right)
{
    const struct witness *a = left, *b = right;
    return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(a->precision, b->precision);
}

/* Each counts by its precision, so that no large function decides alone. Empties the list. */
static struct witness take_median_witness(witness_list *witnesses)
{
    double precision = 0, passed = 0, factor = 0;
    ARRAY_SORT(*witnesses, compare_values);
    for (size_t i = 0; i < witnesses->count; i++)
        precision += witnesses->items[i].precision;
    for (size_t i = 0; i < witnesses->count && 2 * passed < precision; i++) {
        passed += witnesses->items[i].precision;
        factor = witnesses->items[i].value;
    }
    witnesses->count = 0;
    return (struct witness){factor, precision / square(ERRORS_OF_MEDIAN)};
}

static void size_side(const struct run_set *set, const struct table *self, enum side side,
                      double *sizes)
{
    size_t first = side == AFTER ? set->counts[BEFORE] : 0, end = first + set->counts[side];
    double *means = NEW(double, self->series.count), sum = 0;
    for (size_t i = 0; i < self->series.count; i++)
        means[i] = series_mean(set, &self->series.items[i], side);
    witness_list witnesses = {0};
    for (size_t run = first; run < end; run++) {
        for (size_t i = 0; i < self->series.count; i++) {
            const struct series *series = &self->series.items[i];
            if (series->weights[run] > 0)
                ARRAY_PUSH(witnesses, (struct witness){log(series->weights[run] / means[i]),
                                                       precision_of(means[i], series->sample_weight,
                                                                    LEAST_DRIFT)});
        }
        sum += sizes[run] = exp(take_median_witness(&witnesses).value);
    }
    for (size_t run = first; run < end; run++)
        sizes[run] *= (double)set->counts[side] / sum;
    free(witnesses.items);
    free(means);
}

double *run_sizes(const struct run_set *set, const struct table *self)
{
    double *sizes = NEW(double, run_count(set));
    for (enum side side = BEFORE; side < SIDES; side++)
        size_side(set, self, side, sizes);
    return sizes;
}

static struct witness witness_of(const struct noise *noise, const struct series *series)
{
    const struct run_set *set = noise->set;
    double mean[SIDES], variance = 0;
    for (enum side side = BEFORE; side < SIDES; side++) {
        mean[side] = series_mean(set, series, side);
        if (mean[side] <= 0)
            return (struct witness){0};
        variance += 1 / precision_of(mean[side], series->sample_weight, noise->drift) /
                    (double)set->counts[side];
    }
    return (struct witness){log(mean[AFTER] / mean[BEFORE]), 1 / variance};
}

/* The weighted median of all but the largest function, which could not be told from the machine if
 * it were its own witness. */
static struct witness common_factor(const struct noise *noise, const struct table *self)
{
    const struct series *largest = table_largest(noise->set, self);
    witness_list witnesses = {0};
    for (size_t i = 0; i < self->series.count; i++)
        if (&self->series.items[i] != largest)
            ARRAY_PUSH(witnesses, witness_of(noise, &self->series.items[i]));
    struct witness median = take_median_witness(&witnesses);
    free(witnesses.items);
    return median;
}

/* The median function's, from what its scatter has beyond the noise of counting. Without repeats,
 * that shows only in how the functions differ between the sides. A witness for the least drift
 * keeps a program's few functions from being their own measure. */
static double usual_drift(const struct noise *noise, const struct table *self)
{
    double repeats = repeats_of(noise->set), most = 0, factor = common_factor(noise, self).value;
    double by_chance = gsl_cdf_chisq_Pinv(0.5, fmax(repeats, 1));
    witness_list excesses = {0};
    for (size_t i = 0; i < self->series.count; i++) {
        const struct series *series = &self->series.items[i];
        struct witness witness = witness_of(noise, series);
        struct scatter scatter = scatter_of(noise, series);
        double squares = repeats > 0 ? scatter.squares[BEFORE] + scatter.squares[AFTER]
                                     : square(witness.value - factor) * witness.precision;
        double precision = precision_of(series_mean(noise->set, series, BEFORE),
                                        series->sample_weight, noise->drift);
        if (witness.precision > 0)
            ARRAY_PUSH(excesses,
                       (struct witness){(squares / by_chance - 1) / precision, witness.precision});
        most = fmax(most, witness.precision);
    }
    ARRAY_PUSH(excesses, (struct witness){0, most});
    double excess = take_median_witness(&excesses).value;
    free(excesses.items);
    return sqrt(square(noise->drift) + fmax(0, excess));
}

/* Sets the total's estimate by the logarithms of the runs, and returns half of its interval. */
static double test_totals(const struct noise *noise, const struct series *totals,
                          struct estimate *estimate)
{
    const struct run_set *set = noise->set;
    double squares = 0, repeats = repeats_of(set), variance = 0,
           half_sample = totals->sample_weight / 2;
    for (size_t run = 0; run < run_count(set); run++)
        squares += square(log((totals->weights[run] + half_sample) /
                              (estimate->mean[run_side(set, run)] + half_sample)));
    double spread = fmax(squares / fmax(repeats, 1), square(LONE_RUN_DRIFT) / (repeats + 1));
    for (enum side side = BEFORE; side < SIDES; side++)
        variance += fmax(spread, totals->sample_weight / (estimate->mean[side] + half_sample)) /
                    (double)set->counts[side];
    estimate->t[AFTER] =
        log((estimate->mean[AFTER] + half_sample) / (estimate->mean[BEFORE] + half_sample)) /
        sqrt(variance);
    estimate->t[BEFORE] = -estimate->t[AFTER];
    return t_at_rate(noise->alarm_rate, fmax(repeats, LONE_RUN_DEGREES)) * sqrt(variance);
}

static void allow(struct noise *noise, double least, double guess, double most)
{
    noise->allowance[BEFORE] = exp(-least);
    noise->speed = exp(guess);
    noise->allowance[AFTER] = exp(most);
}

static bool nearly_all_agree(struct noise noise, const struct table *self, double factor)
{
    allow(&noise, factor, factor, factor);
    double all = 0, agreeing = 0;
    for (size_t i = 0; i < self->series.count; i++) {
        struct estimate estimate = estimate_of(&noise, &self->series.items[i]);
        double weight = estimate.mean[BEFORE] + estimate.mean[AFTER];
        all += weight;
        agreeing += fmax(estimate.t[BEFORE], estimate.t[AFTER]) < ERRORS_OF_DISSENT ? weight : 0;
    }
    return agreeing >= NEARLY_ALL * all;
}

static double clamp(double x, double least, double most)
{
    return fmax(least, fmin(x, most));
}

static struct whole_runs measure_apart(struct noise *noise, const struct table *self,
                                       const struct series *totals, bool lengths_differ)
{
    const struct run_set *set = noise->set;
    struct whole_runs whole = {
        {{series_mean(set, totals, BEFORE), series_mean(set, totals, AFTER)}}};
    double bound = test_totals(noise, totals, &whole.estimate);
    double factor = whole.estimate.mean[AFTER] / fmax(whole.estimate.mean[BEFORE], 1);
    whole.least_factor = factor * exp(-bound);
    whole.most_factor = factor * exp(bound);

    noise->drift = LEAST_DRIFT;
    noise->drift = usual_drift(noise, self);
    struct witness common = common_factor(noise, self);
    double guess = common.value,
           doubt = fmin(ERRORS_OF_DOUBT / sqrt(common.precision), log(DBL_MAX) / 4);
    whole.is_alike = (whole.least_factor > 1 || whole.most_factor < 1) && fabs(guess) > doubt &&
                     nearly_all_agree(*noise, self, guess);
    bound = whole.is_alike ? INFINITY : bound;
    /* A faster machine never makes a function slower: what is measured must rise too. */
    if (lengths_differ)
        allow(noise, guess - doubt, guess, guess + doubt);
    else
        allow(noise, clamp(guess - doubt, -bound, 0), clamp(guess, -bound, bound),
              clamp(guess + doubt, 0, bound));
    return whole;
}

/* The two runs of a pair met the same machine. */
static struct whole_runs measure_pairs(struct noise *noise, const struct series *totals)
{
    allow(noise, 0, 0, 0);
    struct estimate total = estimate_of(noise, totals);
    double half = t_at_rate(FALSE_ALARM_RATE, total.degrees) * total.error,
           before = fmax(total.mean[BEFORE], 1);
    return (struct whole_runs){total, fmax(0, total.mean[AFTER] - half) / before,
                               (total.mean[AFTER] + half) / before};
}

struct whole_runs machine_measure(struct noise *noise, const struct table *self,
                                  bool lengths_differ)
{
    struct series totals = series_of_totals(noise->set);
    noise->sizes = run_sizes(noise->set, self);
    struct whole_runs whole = noise->is_paired
                                  ? measure_pairs(noise, &totals)
                                  : measure_apart(noise, self, &totals, lengths_differ);
    free(totals.weights);
    return whole;
}
