#include "analyze/runs/references.h"

#include <math.h>

#include "analyze/median.h"

#define REFERENCE_SAMPLES 20 /* in the mean run; on either side, half as many */
#define ENOUGH_REFERENCES 10

/* A program with fewer busy functions than that would never be judged, however long it ran. Fewer
 * will do where they hold most of a baseline that is not short. */
#define MOST_OF_A_RUN 0.8
#define LONG_RUN_SAMPLES 1000

#define ADVICE_MARGIN 1.5 /* the shares that the advice rests on are themselves rough */

struct presence {
    double samples[SIDES]; /* in the mean run */
    size_t runs;
};

static struct presence *count_presence(const struct run_set *set, const run_tally *self)
{
    struct presence *presences = NEW(struct presence, set->view->functions.count);
    for (size_t r = 0; r < set->runs.count; r++) {
        const struct compared_run *run = &set->runs.items[r];
        for (size_t i = 0; i < self[r].count; i++) {
            struct presence *presence = &presences[self[r].items[i].function];
            presence->samples[run->side] += (double)self[r].items[i].weight / run_period(run);
            presence->runs++;
        }
    }
    for (size_t function = 0; function < set->view->functions.count; function++)
        for (enum side side = BEFORE; side < SIDES; side++)
            presences[function].samples[side] /= (double)set->counts[side];
    return presences;
}

static bool is_reference(const struct run_set *set, const struct presence *presence)
{
    double before = presence->samples[BEFORE], after = presence->samples[AFTER];
    return presence->runs == set->runs.count && (before + after) / 2 >= REFERENCE_SAMPLES &&
           2 * MIN(before, after) >= REFERENCE_SAMPLES;
}

static int compare_busiest_first(const void *left, const void *right)
{
    return COMPARE(*(const double *)right, *(const double *)left);
}

/* How long a run must be for enough of the side's busiest functions to become references. */
static double samples_needed_by(const struct run_set *set, const struct presence *presences,
                                enum side side)
{
    number_list busiest = {0};
    for (size_t function = 0; function < set->view->functions.count; function++)
        if (presences[function].samples[side] > 0)
            ARRAY_PUSH(busiest, presences[function].samples[side]);
    ARRAY_SORT(busiest, compare_busiest_first);

    double total = 0, held = 0, needed = INFINITY;
    for (size_t i = 0; i < busiest.count; i++)
        total += busiest.items[i];
    for (size_t i = 0; i < MIN(busiest.count, ENOUGH_REFERENCES); i++) {
        double to_qualify = REFERENCE_SAMPLES * total / busiest.items[i];
        held += busiest.items[i];
        if (i + 1 == ENOUGH_REFERENCES)
            needed = MIN(needed, to_qualify);
        else if (held >= MOST_OF_A_RUN * total)
            needed = MIN(needed, MAX(to_qualify, LONG_RUN_SAMPLES));
    }
    free(busiest.items);
    return isfinite(needed) ? needed : LONG_RUN_SAMPLES;
}

struct references references_find(const struct run_set *set, const run_tally *self)
{
    struct references references = {0};
    struct presence *presences = count_presence(set, self);
    bool *is_listed = NEW(bool, set->view->functions.count);
    for (function_id function = 0; function < set->view->functions.count; function++)
        if ((is_listed[function] = is_reference(set, &presences[function])))
            ARRAY_PUSH(references.functions, function);

    uint64_t shortest = UINT64_MAX, baseline = 0, held = 0;
    for (size_t r = 0; r < set->runs.count; r++) {
        shortest = MIN(shortest, set->runs.items[r].amount.samples);
        for (size_t i = 0; set->runs.items[r].side == BEFORE && i < self[r].count; i++) {
            baseline += self[r].items[i].weight;
            held += is_listed[self[r].items[i].function] ? self[r].items[i].weight : 0;
        }
    }
    references.are_enough =
        references.functions.count >= ENOUGH_REFERENCES ||
        (held && shortest >= LONG_RUN_SAMPLES && (double)held >= MOST_OF_A_RUN * (double)baseline);
    if (!references.are_enough) {
        double needed = ADVICE_MARGIN * MAX(samples_needed_by(set, presences, BEFORE),
                                            samples_needed_by(set, presences, AFTER));
        references.samples_needed =
            needed > (double)shortest ? (uint64_t)MIN(ceil(needed), 1e18) : 0;
    }
    free(is_listed);
    free(presences);
    return references;
}

/* For each run, a row with the logarithm of each reference's weight. */
static double *log_weights(const struct run_set *set, const run_tally *self,
                           const struct references *references)
{
    size_t count = references->functions.count;
    double *logs = NEW(double, set->runs.count *count);
    uint64_t *weights = NEW(uint64_t, set->view->functions.count);
    for (size_t r = 0; r < set->runs.count; r++) {
        for (size_t i = 0; i < self[r].count; i++)
            weights[self[r].items[i].function] = self[r].items[i].weight;
        for (size_t i = 0; i < count; i++)
            logs[r * count + i] = log((double)weights[references->functions.items[i]]);
    }
    free(weights);
    return logs;
}

void size_runs(struct run_set *set, const run_tally *self, const struct references *references)
{
    size_t count = references->functions.count, runs = set->runs.count;
    double *logs = log_weights(set, self, references), *means = NEW(double, count);
    for (size_t r = 0; r < runs; r++)
        for (size_t i = 0; i < count; i++)
            means[i] += logs[r * count + i] / (double)runs;

    number_list offsets = {0};
    double baseline_offset = 0;
    for (size_t r = 0; r < runs; r++) {
        for (size_t i = 0; i < count; i++)
            ARRAY_PUSH(offsets, logs[r * count + i] - means[i]);
        double offset = take_median(&offsets);
        set->runs.items[r].size = exp(offset);
        baseline_offset += r < set->counts[BEFORE] ? offset / (double)set->counts[BEFORE] : 0;
    }
    for (size_t r = 0; r < runs; r++)
        set->runs.items[r].size /= exp(baseline_offset);
    free(offsets.items);
    free(means);
    free(logs);
}
