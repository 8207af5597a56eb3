#include "analyze/runs/comparison.h"

#include <math.h>

#include "analyze/runs/findings.h"

#define ORDINARY_SHARE                                                                             \
    0.05 /* of a run: runs that could miss a new function of this size say nothing */
#define SLIGHT_SHARE 0.0025 /* of a run, unless less growth than that counts */
#define LEAST_PAIRS 3
#define ADVICE_MARGIN 1.5 /* the noise that the advice rests on is itself rough */

const char total_name[] = "[total]";

/* The verdict is looked at after each pair, so each look gets a part of the rate. The parts for 3,
 * 4, 5 and all more pairs add up to 2, since the total is tested among the functions. */
static double share_of_look(size_t pairs)
{
    double n = (double)MAX(pairs, LEAST_PAIRS);
    return 2 * (LEAST_PAIRS - 1) / (n * (n - 1));
}

static void describe_runs(const struct inquiry *inquiry)
{
    struct comparison *comparison = inquiry->comparison;
    const struct run_set *set = inquiry->noise.set;
    for (size_t run = 0; run < run_count(set); run++) {
        comparison->mean_samples[run_side(set, run)] += (double)run_at(set, run)->amount.samples;
        comparison->interrupt_samples += run_at(set, run)->interrupt_samples;
    }
    for (enum side side = BEFORE; side < SIDES; side++) {
        comparison->runs[side] = set->counts[side];
        comparison->mean_samples[side] /= (double)set->counts[side];
    }
    comparison->executions = set->first[BEFORE]->input->executions;
    comparison->is_paired = inquiry->noise.is_paired;
    comparison->total = change_of(inquiry, total_name, CHANGE_TOTAL, &inquiry->whole.estimate);
    comparison->least_total_percent = (inquiry->whole.least_factor - 1) * 100;
    comparison->most_total_percent = (inquiry->whole.most_factor - 1) * 100;
    comparison->is_alike = inquiry->whole.is_alike;
}

static void judge_total(struct inquiry *inquiry, struct comparison_limits limits)
{
    struct comparison *comparison = inquiry->comparison;
    const struct noise *noise = &inquiry->noise;
    const struct estimate *total = &inquiry->whole.estimate;
    double growth = comparison->total.growth_percent;
    if (isinf(limits.max_total_growth_percent))
        return;
    bool is_sure = noise->is_paired
                       ? stands_out(noise, total, AFTER, inquiry->bar)
                       : inquiry->whole.least_factor > 1 && is_repeated(inquiry, total, AFTER);
    bool is_over = growth > limits.max_total_growth_percent;
    bool is_unexplained = growth >= limits.min_growth_percent && inquiry->whole.least_factor > 1 &&
                          !comparison->is_alike && !comparison->regressions.count;
    if (is_sure && (is_over || is_unexplained)) {
        ARRAY_PUSH(comparison->regressions, comparison->total);
    } else if (noise->is_paired) {
        note_open_cost(inquiry, total_name, CHANGE_TOTAL, total);
    } else if ((is_over || is_unexplained) && !comparison->regressions.count) {
        ARRAY_PUSH(comparison->undecided, comparison->total);
        comparison->doubts |= inquiry->is_restless ? DOUBT_FEW_RUNS : DOUBT_TOTAL;
    }
}

/* Pairs pass only once every cost is shown to have grown by less than the least that counts. */
static void judge_open_cost(const struct inquiry *inquiry)
{
    struct comparison *comparison = inquiry->comparison;
    if (comparison->regressions.count)
        return;
    if (comparison->runs[BEFORE] < LEAST_PAIRS) {
        comparison->doubts |= DOUBT_PAIRS;
        return;
    }
    if (inquiry->open_growth >= inquiry->bar.gain) {
        ARRAY_PUSH(comparison->undecided, inquiry->open);
        comparison->doubts |= DOUBT_PAIRS;
    }
    if (inquiry->open.name)
        ARRAY_PUSH(comparison->sensitivities,
                   (struct sensitivity){inquiry->open.name,
                                        inquiry_percent(inquiry, inquiry->open.before),
                                        inquiry_percent(inquiry, fmax(inquiry->open_growth, 0))});
}

static void add_sensitivity(const struct inquiry *inquiry, const char *name, double weight,
                            double growth)
{
    ARRAY_PUSH(inquiry->comparison->sensitivities,
               (struct sensitivity){name, inquiry_percent(inquiry, weight),
                                    inquiry_percent(inquiry, fmax(growth, inquiry->bar.gain))});
}

static void find_sensitivities(const struct inquiry *inquiry)
{
    struct comparison *comparison = inquiry->comparison;
    const struct noise *noise = &inquiry->noise;
    double whole = inquiry->whole.estimate.mean[BEFORE], ordinary = ORDINARY_SHARE * whole;
    double samples =
        column_counts_of(first_column(noise->set->view), whole,
                         fmin(comparison->mean_samples[BEFORE], comparison->mean_samples[AFTER]));
    double sample_weight = fmax(whole, 1) / samples, wanted = fmax(ordinary, inquiry->bar.gain);
    double when_new = least_detectable_at(noise, 0, sample_weight, inquiry->bar.rate);
    add_sensitivity(inquiry, NULL, 0, when_new);
    add_sensitivity(inquiry, NULL, ordinary,
                    least_detectable_at(noise, ordinary, sample_weight, inquiry->bar.rate));
    if (when_new > wanted) {
        comparison->doubts |= DOUBT_FEW_SAMPLES;
        comparison->samples_needed =
            (uint64_t)fmin(ADVICE_MARGIN * samples * when_new / wanted, 1e18);
    }

    const struct series *largest = table_largest(noise->set, &inquiry->self);
    if (largest)
        add_sensitivity(inquiry, largest->name, series_mean(noise->set, largest, BEFORE),
                        least_detectable(noise, largest, inquiry->bar.rate));
}

static bool are_unrelated(const struct inquiry *inquiry)
{
    const struct run_set *set = inquiry->noise.set;
    double shared[SIDES] = {0};
    for (size_t i = 0; i < inquiry->self.series.count; i++) {
        const struct series *series = &inquiry->self.series.items[i];
        for (enum side side = BEFORE; side < SIDES; side++)
            shared[side] +=
                series_mean(set, series, other_side(side)) > 0 ? series_mean(set, series, side) : 0;
    }
    const double *whole = inquiry->whole.estimate.mean;
    return shared[BEFORE] <= (1 - NEARLY_ALL) * whole[BEFORE] &&
           shared[AFTER] <= (1 - NEARLY_ALL) * whole[AFTER];
}

struct comparison *comparison_new(const struct run_set *set, struct comparison_limits limits)
{
    struct inquiry inquiry = {NEW(struct comparison, 1), {set, run_set_is_paired(set)}};
    inquiry.noise.alarm_rate = FALSE_ALARM_RATE / (double)limits.tries *
                               (inquiry.noise.is_paired ? share_of_look(set->counts[BEFORE]) : 1);
    struct series totals = series_of_totals(set);
    double whole = series_mean(set, &totals, BEFORE);
    inquiry.bar.gain = whole * limits.min_growth_percent / 100;
    inquiry.least_weight = fmin(inquiry.bar.gain, SLIGHT_SHARE * whole);
    inquiry.self = table_of(set, (struct charging){0}, inquiry.least_weight);
    inquiry.whole =
        machine_measure(&inquiry.noise, &inquiry.self, isinf(limits.max_total_growth_percent));

    describe_runs(&inquiry);
    find_changes(&inquiry);
    judge_total(&inquiry, limits);
    (inquiry.noise.is_paired ? judge_open_cost : find_sensitivities)(&inquiry);
    inquiry.comparison->doubts |= are_unrelated(&inquiry) ? DOUBT_UNRELATED : 0;

    table_release(&inquiry.self);
    free(inquiry.noise.sizes);
    free(totals.weights);
    return inquiry.comparison;
}

void change_release(struct change *change)
{
    free(change->place.path.items);
    free(change->chain.items);
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    change_list *lists[] = {&comparison->regressions, &comparison->undecided,
                            &comparison->improvements};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i]->count; k++)
            change_release(&lists[i]->items[k]);
        free(lists[i]->items);
    }
    free(comparison->budgets.items);
    free(comparison->sensitivities.items);
    free(comparison);
}

enum verdict comparison_verdict(const struct comparison *comparison)
{
    bool fails = comparison->regressions.count > 0;
    for (size_t i = 0; i < comparison->budgets.count; i++)
        fails |= comparison->budgets.items[i].is_exceeded;
    return fails ? VERDICT_REGRESSED : comparison->doubts ? VERDICT_INCONCLUSIVE : VERDICT_OK;
}
