#include "cli/gate.h"

#include <inttypes.h>
#include <math.h>

#include "analyze/median.h"
#include "analyze/runs/comparison.h"
#include "cli/advice.h"

#define MOST_FOLDED_MEDIAN 1000
#define MOST_PERIOD_RATIO 1.05

static bool fail_for_symbol(const struct view *view, const char *prefix, const char *symbol,
                            const char *consequence, struct error *err)
{
    struct buffer near = {0};
    append_near_names(&near, view, symbol);
    error_set(err, "%sno function matches '%s'%s%s", prefix, symbol, consequence,
              buffer_text(&near));
    buffer_release(&near);
    return false;
}

/* The noise of a count follows from its size, so periods that pass for counts would make every
 * wobble a finding. */
static bool check_folded_runs(const struct view *view, struct error *err)
{
    const struct profile *profile = view->profile;
    number_list *counts = NEW(number_list, profile->inputs.count);
    for (size_t i = 0; i < profile->stacks.count; i++) {
        const struct stack *stack = &profile->stacks.items[i];
        size_t input = stack_owner(view, stack)->input;
        if (strcmp(profile->inputs.items[input].kind, "folded") == 0)
            ARRAY_PUSH(counts[input], (double)stack->samples);
    }
    const char *refused = NULL;
    for (size_t input = profile->inputs.count; input-- > 0;) {
        if (take_median(&counts[input]) > MOST_FOLDED_MEDIAN)
            refused = profile->inputs.items[input].path;
        free(counts[input].items);
    }
    free(counts);
    return !refused ||
           fail(err,
                "%s: its median stack weighs over %d, so it holds periods, and a comparison needs "
                "counts of samples; keep runs as pprof (-o run.pb.gz)",
                refused, MOST_FOLDED_MEDIAN);
}

/* Counted in samples, a run of a faster clock would pass for a slower run. */
static bool check_clocks(const struct view *view, struct error *err)
{
    const struct profile *profile = view->profile;
    const struct input *fastest = NULL, *slowest = NULL;
    for (size_t i = 0; !view->weighing.by_period && i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        bool is_clock = input->unit ? strcmp(input->unit, UNIT_NANOSECONDS) == 0
                                    : profile->event && event_is_clock(profile->event);
        if (!is_clock || !(input->fields & FIELD_PERIOD))
            continue;
        fastest = !fastest || input->periods.least < fastest->periods.least ? input : fastest;
        slowest = !slowest || input->periods.least > slowest->periods.least ? input : slowest;
    }
    if (!fastest ||
        (double)slowest->periods.least <= MOST_PERIOD_RATIO * (double)fastest->periods.least)
        return true;
    return fail(err,
                "%s was sampled every %" PRIu64 " ns, but %s every %" PRIu64 " ns, so their counts "
                "of samples do not compare; add --weight period, or --max-total-growth off",
                fastest->path, fastest->periods.least, slowest->path, slowest->periods.least);
}

static bool check_sides(const struct view *view, struct error *err)
{
    if (view->shown.weight && view->baseline_shown.weight)
        return true;
    if (!view->symbol)
        return fail(err, "every period in the baseline is 0; add --weight samples to count them");
    return fail_for_symbol(view, "", view->symbol,
                           view->shown.weight            ? " in the baseline"
                           : view->baseline_shown.weight ? " after the change"
                                                         : ", so there is nothing to compare",
                           err);
}

static bool compare_runs(const struct gate_options *options, struct result *result,
                         struct comparison **comparison, struct error *err)
{
    const struct view *view = result->view;
    bool limits_total = options->max_total_growth != LIMIT_OFF;
    if (view->baseline_inputs && limits_total && !check_clocks(view, err))
        return false;
    if (result->report->baseline != BASELINE_REQUIRED)
        return true;
    if (!check_sides(view, err) || !check_folded_runs(view, err))
        return false;
    struct comparison_limits limits = {options->min_growth,
                                       limits_total ? options->max_total_growth : INFINITY};
    result->comparison = *comparison = comparison_new(view, limits);
    return true;
}

static struct budget_use measure_budget(const struct view *view, const struct symbol_count *count,
                                        double limit_percent)
{
    /* In products, so that rounding cannot put a share that is exactly at its budget above it. */
    return (struct budget_use){
        count->symbol, percent_of(count->amount.weight, view->all.weight), limit_percent,
        (double)count->amount.weight * 100 > limit_percent * (double)view->all.weight};
}

bool gate_judge(const struct gate_options *options, struct result *result, enum exit_status *status,
                struct error *err)
{
    static const enum exit_status statuses[] = {[VERDICT_OK] = EXIT_DONE,
                                                [VERDICT_REGRESSED] = EXIT_REGRESSED,
                                                [VERDICT_INCONCLUSIVE] = EXIT_INCONCLUSIVE};
    const struct view *view = result->view;
    struct comparison *comparison = NULL;
    *status = EXIT_DONE;
    if (!compare_runs(options, result, &comparison, err))
        return false;

    for (size_t i = 0; i < view->budgets.count; i++) {
        const struct symbol_count *count = &view->budgets.items[i];
        if (!count->amount.samples)
            return fail_for_symbol(view, "--budget: ", count->symbol,
                                   ", so the budget would guard nothing", err);
        struct budget_use use = measure_budget(view, count, options->budget_percents.items[i]);
        if (comparison)
            ARRAY_PUSH(comparison->budgets, use);
        if (use.is_exceeded) {
            notes_add(result->notes, "over budget: '%s' takes %.2f%%, and may take %g%%",
                      use.symbol, use.percent, use.limit_percent);
            *status = EXIT_REGRESSED;
        }
    }
    if (comparison)
        *status = statuses[comparison_verdict(comparison)];
    return true;
}

void gate_release(struct result *result)
{
    comparison_free((struct comparison *)result->comparison);
    result->comparison = NULL;
}
