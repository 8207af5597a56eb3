#include "analyze/runs/estimate.h"

#include <math.h>

#include "analyze/median.h"

#define LEAST_Z 4
#define LEAST_GAP_SHARE 0.5 /* of the gain, between the nearest runs of the two sides */

/* A growth that is expected to reach just LEAST_Z is missed half of the time. */
#define DETECTABLE_Z 6

/* Repeated runs cannot show all drift: a new build lays its code out anew. These are the least
 * standard deviations that are assumed, with repeats and without. */
#define LEAST_DRIFT 0.06
#define LEAST_DRIFT_OF_A_PAIR 0.12

/* A few runs say little of one function's drift, so the usual drift counts as this many more. */
#define USUAL_DRIFT_RUNS 2

#define DEVIATIONS_PER_MEDIAN 1.4826 /* of a normal variable's absolute value */
#define SEARCH_STEP 1.01
#define MOST_DETECTABLE_TOTALS 100

static double square(double x)
{
    return x * x;
}

struct noise_model noise_model_of(const struct run_set *set, const struct references *references,
                                  double min_growth_percent)
{
    struct noise_model noise = {set, references};
    for (size_t r = 0; r < set->runs.count; r++) {
        const struct compared_run *run = &set->runs.items[r];
        double divisor = run->size * (double)set->counts[run->side];
        noise.sample_weight[run->side] += run_period(run) / divisor;
        noise.total += run->side == BEFORE ? (double)run->amount.weight / divisor : 0;
    }
    noise.least_growth = noise.total * min_growth_percent / 100;
    return noise;
}

/* Added to a weight that may be 0, before a logarithm or a division. */
static double half_sample(const struct noise_model *noise)
{
    return (noise->sample_weight[BEFORE] + noise->sample_weight[AFTER]) / 4;
}

static double middle(const struct noise_model *noise, const struct estimate *estimate)
{
    const struct run_set *set = noise->set;
    return half_sample(noise) + (estimate->mean[BEFORE] * (double)set->counts[BEFORE] +
                                 estimate->mean[AFTER] * (double)set->counts[AFTER]) /
                                    (double)set->runs.count;
}

/* Of the logarithm of after over before. */
static double log_variance(const struct noise_model *noise, const struct estimate *estimate)
{
    double variance = 0;
    for (enum side side = BEFORE; side < SIDES; side++)
        variance += (noise->sample_weight[side] / middle(noise, estimate) + estimate->drift) /
                    (double)noise->set->counts[side];
    return variance;
}

static double log_ratio(const struct noise_model *noise, const struct estimate *estimate)
{
    return log((estimate->mean[AFTER] + half_sample(noise)) /
               (estimate->mean[BEFORE] + half_sample(noise)));
}

static void set_z(const struct noise_model *noise, struct estimate *estimate)
{
    estimate->z = log_ratio(noise, estimate) / sqrt(log_variance(noise, estimate));
}

double estimate_variance(const struct noise_model *noise, const struct estimate *estimate)
{
    return log_variance(noise, estimate) * square(middle(noise, estimate));
}

static double repeats(const struct run_set *set)
{
    return (double)(set->runs.count - SIDES);
}

/* One function's weights in the runs of one side that have it. */
struct side_sums {
    double sum, squares, least, most;
    size_t runs;
};

/* Has the means and, as the drift, the spread within the sides that counting does not explain. */
static struct estimate measure(const struct noise_model *noise, const struct side_sums *sums)
{
    const struct run_set *set = noise->set;
    struct estimate estimate = {0};
    double excess = 0, variance = 0;
    for (enum side side = BEFORE; side < SIDES; side++) {
        double runs = (double)set->counts[side], mean = sums[side].sum / runs;
        double spread = fmax(0, sums[side].squares - runs * square(mean));
        double counting = (runs - 1) * noise->sample_weight[side] * mean;
        excess += (spread - counting) / square(mean + half_sample(noise));
        variance += runs > 1 ? spread / (runs - 1) / runs : 0;
        estimate.mean[side] = mean;
        estimate.least[side] = sums[side].runs == set->counts[side] ? sums[side].least : 0;
        estimate.most[side] = sums[side].most;
    }
    estimate.drift = repeats(set) > 0 ? fmax(0, excess / repeats(set)) : 0;
    estimate.scatter = sqrt(variance);
    return estimate;
}

/* Each function's sums go in the order of the runs, so they do not depend on its id. */
static struct estimate *measure_all(const struct noise_model *noise, const run_tally *tallies)
{
    const struct run_set *set = noise->set;
    size_t functions = set->view->functions.count;
    struct side_sums(*sums)[SIDES] = memory_zeroed(functions, sizeof *sums);
    for (size_t r = 0; r < set->runs.count; r++) {
        const struct compared_run *run = &set->runs.items[r];
        for (size_t i = 0; i < tallies[r].count; i++) {
            struct side_sums *own = &sums[tallies[r].items[i].function][run->side];
            double weight = (double)tallies[r].items[i].weight / run->size;
            own->sum += weight;
            own->squares += square(weight);
            own->least = own->runs++ ? MIN(own->least, weight) : weight;
            own->most = MAX(own->most, weight);
        }
    }
    struct estimate *estimates = NEW(struct estimate, functions);
    for (size_t function = 0; function < functions; function++)
        estimates[function] = measure(noise, sums[function]);
    free(sums);
    return estimates;
}

/* Without repeats, the drift shows only in how much the references differ between the two runs. */
static double find_usual_drift(const struct noise_model *noise, const struct estimate *estimates)
{
    number_list drifts = {0}, changes = {0}, countings = {0};
    for (size_t i = 0; i < noise->references->functions.count; i++) {
        const struct estimate *estimate = &estimates[noise->references->functions.items[i]];
        if (estimate->mean[BEFORE] <= 0 || estimate->mean[AFTER] <= 0)
            continue;
        ARRAY_PUSH(drifts, estimate->drift);
        ARRAY_PUSH(changes, fabs(log_ratio(noise, estimate)));
        ARRAY_PUSH(countings, log_variance(noise, estimate));
    }
    double drift = repeats(noise->set) > 0
                       ? fmax(square(LEAST_DRIFT), take_median(&drifts))
                       : fmax(square(LEAST_DRIFT_OF_A_PAIR),
                              (square(DEVIATIONS_PER_MEDIAN * take_median(&changes)) -
                               take_median(&countings)) /
                                  SIDES);
    free(drifts.items);
    free(changes.items);
    free(countings.items);
    return drift;
}

struct estimates estimate_all(const struct noise_model *noise, const run_tally *tallies)
{
    const struct run_set *set = noise->set;
    struct estimates estimates = {measure_all(noise, tallies)};
    double usual = estimates.usual_drift = find_usual_drift(noise, estimates.of);
    for (size_t function = 0; function < set->view->functions.count; function++) {
        struct estimate *estimate = &estimates.of[function];
        estimate->drift = fmax(usual, (USUAL_DRIFT_RUNS * usual + repeats(set) * estimate->drift) /
                                          (USUAL_DRIFT_RUNS + repeats(set)));
        set_z(noise, estimate);
    }
    return estimates;
}

/* A ratio can be vast though only some of the runs have the gain, so the runs must agree on it. */
static bool runs_agree(const struct estimate *estimate, enum side side)
{
    double gain = estimate_gain(estimate, side);
    double gap = estimate->least[side] - estimate->most[other_side(side)];
    return gain >= LEAST_Z * estimate->scatter || gap >= LEAST_GAP_SHARE * gain;
}

bool estimate_stands_out(const struct noise_model *noise, const struct estimate *estimate,
                         enum side side)
{
    return estimate_gain(estimate, side) >= noise->least_growth &&
           (side == AFTER ? estimate->z : -estimate->z) >= LEAST_Z && runs_agree(estimate, side);
}

static double expected_scatter(const struct noise_model *noise, const struct estimate *estimate)
{
    double variance = 0;
    for (enum side side = BEFORE; side < SIDES; side++) {
        double runs = (double)noise->set->counts[side], mean = estimate->mean[side];
        if (runs > 1)
            variance += (noise->sample_weight[side] + estimate->drift * mean) * mean / runs;
    }
    return sqrt(variance);
}

double least_detectable(const struct noise_model *noise, double before, double drift)
{
    double growth = fmax(noise->least_growth, half_sample(noise));
    while (growth < MOST_DETECTABLE_TOTALS * noise->total) {
        struct estimate estimate = {{before, before + growth}, drift};
        set_z(noise, &estimate);
        if (estimate.z >= DETECTABLE_Z &&
            growth >= DETECTABLE_Z * expected_scatter(noise, &estimate))
            return growth;
        growth *= SEARCH_STEP;
    }
    return INFINITY;
}
