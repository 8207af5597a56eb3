#include "analyze/runs/estimate.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#define USUAL_DEGREES 8 /* of freedom: how many repeats the usual noise is worth */
#define MISS_RATE 0.1   /* at the size that is printed as detectable */

double even_scale(double weight, double sample_weight, double drift)
{
    return 2 / drift * asinh(drift * sqrt(weight / sample_weight));
}

static double from_even_scale(double even, double sample_weight, double drift)
{
    return sample_weight * square(sinh(even * drift / 2) / drift);
}

struct scatter scatter_of(const struct noise *noise, const struct series *series)
{
    struct scatter scatter = {0};
    double seen[SIDES] = {0};
    for (size_t run = 0; run < run_count(noise->set); run++) {
        enum side side = run_side(noise->set, run);
        double even = even_scale(series->weights[run] / noise->sizes[run], series->sample_weight,
                                 noise->drift);
        double step = even - scatter.mean[side];
        scatter.mean[side] += step / ++seen[side];
        scatter.squares[side] += step * (even - scatter.mean[side]);
    }
    return scatter;
}

struct even_error {
    double size, degrees;
};

/* Of the difference of the two means: the largest of what is usual, of what all the runs show, and
 * of what each side's show. The usual noise is trusted less, the more the runs exceed it. */
static struct even_error even_error(const struct noise *noise, const struct scatter *scatter)
{
    double shares = 0, by_side = 0, repeats = repeats_of(noise->set);
    for (enum side side = BEFORE; side < SIDES; side++) {
        double runs = (double)noise->set->counts[side];
        shares += 1 / runs;
        by_side += scatter->squares[side] / fmax(runs - 1, 1) / runs;
    }
    double pooled = (scatter->squares[BEFORE] + scatter->squares[AFTER]) / fmax(repeats, 1);
    double variance = fmax(shares * fmax(1, pooled), by_side);
    return (struct even_error){sqrt(variance), repeats + USUAL_DEGREES * shares / variance};
}

static void test_apart(const struct noise *noise, const struct series *series,
                       struct estimate *estimate)
{
    struct scatter scatter = scatter_of(noise, series);
    struct even_error error = even_error(noise, &scatter);
    double sample = series->sample_weight;
    for (enum side side = BEFORE; side < SIDES; side++) {
        double lighter = from_even_scale(scatter.mean[other_side(side)], sample, noise->drift);
        estimate->t[side] = (scatter.mean[side] -
                             even_scale(lighter * noise->allowance[side], sample, noise->drift)) /
                            error.size;
    }
    double middle = (estimate->mean[BEFORE] + estimate->mean[AFTER] + sample) / 2;
    estimate->error = error.size * middle / sqrt(precision_of(middle, sample, noise->drift));
    estimate->degrees = error.degrees;
}

/* A clock samples a long stage more evenly than chance would, so the noise of counting is no floor
 * here. One sample is. */
static void test_in_pairs(const struct noise *noise, const struct series *series,
                          struct estimate *estimate)
{
    size_t pairs = noise->set->counts[BEFORE];
    double gain = estimate_gain(estimate, AFTER), squares = 0;
    for (size_t pair = 0; pair < pairs; pair++)
        squares += square(series->weights[pairs + pair] - series->weights[pair] - gain);
    double variance = fmax(squares / fmax((double)pairs - 1, 1), square(series->sample_weight));
    estimate->error = sqrt(variance / (double)pairs);
    estimate->degrees = (double)pairs - 1;
    estimate->t[AFTER] = gain / estimate->error;
    estimate->t[BEFORE] = -estimate->t[AFTER];
}

struct estimate estimate_of(const struct noise *noise, const struct series *series)
{
    struct estimate estimate = {
        {series_mean(noise->set, series, BEFORE), series_mean(noise->set, series, AFTER)}};
    (noise->is_paired ? test_in_pairs : test_apart)(noise, series, &estimate);
    return estimate;
}

double t_at_rate(double rate, double degrees)
{
    return degrees > 0 ? gsl_cdf_tdist_Qinv(rate, degrees) : INFINITY;
}

static double growth_to_reach(const struct noise *noise, double weight, double sample_weight,
                              const struct scatter *scatter, double rate)
{
    /* Unless the function is new, it may well scatter by a standard deviation more than is usual.
     */
    struct scatter unlucky = *scatter;
    double excess = weight > 0 ? 1 + sqrt(2 / fmax(repeats_of(noise->set), 1)) : 1;
    for (enum side side = BEFORE; side < SIDES; side++)
        unlucky.squares[side] =
            fmax(scatter->squares[side], excess * (double)(noise->set->counts[side] - 1));
    struct even_error error = even_error(noise, &unlucky);
    error.size *= repeats_of(noise->set) > 0 ? 1 : sqrt(excess);
    double even =
        even_scale(weight * noise->allowance[AFTER], sample_weight, noise->drift) +
        (t_at_rate(rate, error.degrees) + t_at_rate(MISS_RATE, error.degrees)) * error.size;
    return from_even_scale(even, sample_weight, noise->drift) / noise->speed - weight;
}

double least_detectable(const struct noise *noise, const struct series *series, double rate)
{
    struct scatter scatter = scatter_of(noise, series);
    return growth_to_reach(noise, series_mean(noise->set, series, BEFORE), series->sample_weight,
                           &scatter, rate);
}

double least_detectable_at(const struct noise *noise, double weight, double sample_weight,
                           double rate)
{
    return growth_to_reach(noise, weight, sample_weight, &(struct scatter){0}, rate);
}
