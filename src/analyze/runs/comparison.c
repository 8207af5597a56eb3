#include "analyze/runs/comparison.h"

#include <math.h>

#include "analyze/median.h"
#include "analyze/runs/blame.h"
#include "analyze/runs/moves.h"

/* The median of fewer references follows whichever of them changed. */
#define LEAST_REFERENCES_TO_SIZE 5
#define MOST_Z_OF_UNCHANGED 2

/* In runs too short to judge, the total too must be beyond chance. */
#define LEAST_Z_OF_SHORT_TOTAL 4

struct search {
    struct noise_model noise;
    struct estimates self;
    struct gains scratch;
    struct move_test moves;
};

static struct change describe(struct search *search, const struct suspect *suspect, enum side side,
                              enum change_kind kind)
{
    const struct estimate *estimate = &suspect->estimate;
    return (struct change){
        .name = suspect->name,
        .kind = kind,
        .before = estimate->mean[BEFORE],
        .after = estimate->mean[AFTER],
        .growth_percent = estimate_gain(estimate, AFTER) / search->noise.total * 100,
        .z = estimate->z,
        .path = blame_path(suspect, side, &search->scratch),
    };
}

static void find_self_changes(struct search *search, enum side side, bool *is_explained,
                              change_list *changes)
{
    struct suspects suspects = suspects_find(&search->noise, &search->self, side, NULL);
    clear_moved_code(&search->moves, &suspects);
    for (size_t i = 0; i < suspects.list.count; i++) {
        const struct suspect *suspect = &suspects.list.items[i];
        is_explained[suspect->function] = true;
        if (!suspect->is_settled)
            ARRAY_PUSH(*changes, describe(search, suspect, side, CHANGE_SELF));
    }
    suspects_release(&suspects);
}

/* Each frame of a path gives chance another try at lifting a small gain over the least that counts,
 * so an inclusive gain must pass that by its own error. */
static void clear_marginal(const struct search *search, struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->list.count; i++) {
        struct suspect *suspect = &suspects->list.items[i];
        suspect->is_settled |=
            suspect->gain - suspect->estimate.scatter < search->noise.least_growth;
    }
}

static void find_inclusive_changes(struct search *search, enum side side, const bool *is_explained,
                                   change_list *changes)
{
    const struct run_set *set = search->noise.set;
    run_tally *tallies = tally_inclusive(set, is_explained);
    struct estimates estimates = estimate_all(&search->noise, tallies);
    struct suspects suspects = suspects_find(&search->noise, &estimates, side, is_explained);
    clear_moved_calls(&search->moves, &suspects);
    clear_marginal(search, &suspects);
    for (size_t i = 0; i < suspects.list.count; i++) {
        if (suspects.list.items[i].is_settled)
            continue;
        name_list chain = {0};
        const struct suspect *outermost = blame_chain(&suspects, &suspects.list.items[i], &chain);
        struct change change = describe(search, outermost, side, CHANGE_INCLUSIVE);
        change.chain = chain;
        ARRAY_PUSH(*changes, change);
    }
    suspects_release(&suspects);
    free(estimates.of);
    tallies_free(set, tallies);
}

static int compare_largest_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    int order = COMPARE(fabs(b->growth_percent), fabs(a->growth_percent));
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : COMPARE(a->kind, b->kind);
}

/* What is heavier on that side. */
static change_list find_changes(struct search *search, enum side side)
{
    change_list changes = {0};
    bool *is_explained = NEW(bool, search->noise.set->view->functions.count);
    find_self_changes(search, side, is_explained, &changes);
    find_inclusive_changes(search, side, is_explained, &changes);
    free(is_explained);
    ARRAY_SORT(changes, compare_largest_first);
    return changes;
}

static struct sensitivity sensitivity_at(const struct noise_model *noise, const char *name,
                                         double weight, double drift)
{
    return (struct sensitivity){name, weight / noise->total * 100,
                                least_detectable(noise, weight, drift) / noise->total * 100};
}

static void find_sensitivities(const struct search *search, struct sensitivity *sensitivities)
{
    const struct noise_model *noise = &search->noise;
    const struct view *view = noise->set->view;
    const struct estimate *self = search->self.of;
    function_id largest = 0;
    for (function_id function = 1; function < view->functions.count; function++) {
        int order = COMPARE(self[function].mean[BEFORE], self[largest].mean[BEFORE]);
        if (order > 0 ||
            (!order && strcmp(function_name(view, function), function_name(view, largest)) < 0))
            largest = function;
    }
    double usual = search->self.usual_drift;
    sensitivities[IN_NEW_FUNCTION] = sensitivity_at(noise, NULL, 0, usual);
    sensitivities[IN_ORDINARY_FUNCTION] =
        sensitivity_at(noise, NULL, noise->total * ORDINARY_SHARE_PERCENT / 100, usual);
    sensitivities[IN_LARGEST_FUNCTION] = sensitivity_at(
        noise, function_name(view, largest), self[largest].mean[BEFORE], self[largest].drift);
}

/* Many functions that change together pull the median after them, so the runs are sized again by
 * the references that look unchanged. */
static void size_by_unchanged(struct run_set *set, const run_tally *self,
                              const struct references *references)
{
    size_runs(set, self, references);
    struct noise_model noise = noise_model_of(set, references, 0);
    struct estimates estimates = estimate_all(&noise, self);
    struct references unchanged = {0};
    for (size_t i = 0; i < references->functions.count; i++)
        if (fabs(estimates.of[references->functions.items[i]].z) < MOST_Z_OF_UNCHANGED)
            ARRAY_PUSH(unchanged.functions, references->functions.items[i]);
    if (unchanged.functions.count >= LEAST_REFERENCES_TO_SIZE)
        size_runs(set, self, &unchanged);
    free(unchanged.functions.items);
    free(estimates.of);
}

static void judge_functions(struct comparison *comparison, struct run_set *set,
                            struct comparison_limits limits)
{
    run_tally *self = tally_self(set);
    struct references references = references_find(set, self);
    comparison->is_judged = references.are_enough;
    comparison->samples_needed = references.samples_needed;
    if (references.are_enough) {
        if (references.functions.count >= LEAST_REFERENCES_TO_SIZE ||
            isinf(limits.max_total_growth_percent))
            size_by_unchanged(set, self, &references);
        struct search search = {noise_model_of(set, &references, limits.min_growth_percent)};
        search.self = estimate_all(&search.noise, self);
        search.scratch = gains_new(set);
        search.moves = move_test_of(&search.noise, search.self.of, &search.scratch);
        comparison->regressions = find_changes(&search, AFTER);
        comparison->improvements = find_changes(&search, BEFORE);
        find_sensitivities(&search, comparison->sensitivities);
        gains_release(&search.scratch);
        free(search.self.of);
    }
    free(references.functions.items);
    tallies_free(set, self);
}

static void measure_totals(struct comparison *comparison, const struct run_set *set)
{
    number_list weights = {0}, samples = {0};
    double weight[SIDES], variance = 0;
    comparison->shortest_run_samples = UINT64_MAX;
    for (enum side side = BEFORE; side < SIDES; side++) {
        for (size_t r = 0; r < set->runs.count; r++) {
            const struct compared_run *run = &set->runs.items[r];
            if (run->side != side)
                continue;
            ARRAY_PUSH(weights, (double)run->amount.weight);
            ARRAY_PUSH(samples, (double)run->amount.samples);
            comparison->shortest_run_samples =
                MIN(comparison->shortest_run_samples, run->amount.samples);
        }
        comparison->runs[side] = set->counts[side];
        comparison->median_samples[side] = take_median(&samples);
        weight[side] = take_median(&weights);
        variance += weight[side] * weight[side] / fmax(comparison->median_samples[side], 1);
    }
    double growth = weight[AFTER] - weight[BEFORE];
    comparison->total = (struct change){
        .name = TOTAL_NAME,
        .kind = CHANGE_TOTAL,
        .before = weight[BEFORE],
        .after = weight[AFTER],
        .growth_percent = growth * 100 / fmax(weight[BEFORE], 1),
        .z = growth / sqrt(fmax(variance, 1)),
    };
    free(weights.items);
    free(samples.items);
}

struct comparison *comparison_new(const struct view *view, struct comparison_limits limits)
{
    struct comparison *comparison = NEW(struct comparison, 1);
    struct run_set set = run_set_of(view);
    comparison->interrupt_samples = set.interrupt_samples;
    measure_totals(comparison, &set);
    judge_functions(comparison, &set, limits);
    if (comparison->total.growth_percent > limits.max_total_growth_percent &&
        (comparison->is_judged || comparison->total.z >= LEAST_Z_OF_SHORT_TOTAL))
        ARRAY_PUSH(comparison->regressions, comparison->total);
    run_set_release(&set);
    return comparison;
}

static void release_changes(change_list *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        free(changes->items[i].path.items);
        free(changes->items[i].chain.items);
    }
    free(changes->items);
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    release_changes(&comparison->regressions);
    release_changes(&comparison->improvements);
    free(comparison->budgets.items);
    free(comparison);
}

enum verdict comparison_verdict(const struct comparison *comparison)
{
    bool fails = comparison->regressions.count > 0;
    for (size_t i = 0; i < comparison->budgets.count; i++)
        fails |= comparison->budgets.items[i].is_exceeded;
    return fails ? VERDICT_REGRESSED : comparison->is_judged ? VERDICT_OK : VERDICT_INCONCLUSIVE;
}
