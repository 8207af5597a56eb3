#include "report/verdict.h"

#include <inttypes.h>
#include <math.h>

#include "analyze/near_names.h"

#define USUAL_MIN_GROWTH 1
#define USUAL_MAX_TOTAL_GROWTH 20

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

bool budgets_measure(const struct view *view, const struct report_options *options,
                     budget_list *budgets, struct error *err)
{
    uint64_t all = first_column(view)->all.weight;
    for (size_t i = 0; i < view->budgets.count; i++) {
        const struct symbol_count *count = &view->budgets.items[i];
        if (!count->amounts[0].samples && view->event_count > 1)
            return fail(err,
                        "--budget: no sample of the first event, %s, has '%s', so the budget would "
                        "guard nothing",
                        first_column(view)->title, count->symbol);
        if (!count->amounts[0].samples)
            return fail_for_symbol(view, "--budget: ", count->symbol,
                                   ", so the budget would guard nothing", err);
        /* In products, so that rounding cannot put a share that is exactly at its budget above it.
         */
        double limit = options->budget_percents.items[i];
        ARRAY_PUSH(*budgets, (struct budget_use){
                                 count->symbol, percent_of(count->amounts[0].weight, all), limit,
                                 (double)count->amounts[0].weight * 100 > limit * (double)all});
    }
    return true;
}

/* Counted in samples, a run of a faster clock would pass for a slower run. */
bool runs_check_rates(const struct view *view, const struct report_options *options,
                      struct error *err)
{
    const struct metric *fastest = first_column(view)->weighing.fastest,
                        *slowest = first_column(view)->weighing.slowest;
    if (!fastest || !view->query->compares_runs || options->max_total_growth == LIMIT_OFF)
        return true;
    const char *unit = first_column(view)->weighing.tick ? "ns" : "events";
    return fail(err,
                "%s was sampled every %" PRIu64 " %s, but %s every %" PRIu64 " %s, so their counts "
                "of samples do not compare; add --weight period, or --max-total-growth off",
                fastest->input->path, fastest->counts.least_period, unit, slowest->input->path,
                slowest->counts.least_period, unit);
}

/* The noise of a count follows from its size, so periods that pass for counts would make every
 * wobble a finding. */
static bool check_counts(const struct profile *profile, struct error *err)
{
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (profile->inputs.items[i].has_large_counts)
            return fail(err,
                        "%s: its counts are so large that it holds periods, and a comparison needs "
                        "counts of samples; keep runs as pprof (-o run.pb.gz)",
                        profile->inputs.items[i].path);
    return true;
}

static bool check_sides(const struct view *view, struct error *err)
{
    uint64_t after = first_column(view)->shown.weight;
    uint64_t before = first_column(view)->baseline->shown.weight;
    if (after && before)
        return true;
    if (!view->symbol)
        return fail(err, "every period in the baseline is 0; add --weight samples to count them");
    return fail_for_symbol(view, "", view->symbol,
                           after    ? " in the baseline"
                           : before ? " after the change"
                                    : ", so there is nothing to compare",
                           err);
}

static void release_comparison(struct report *report)
{
    comparison_free(report->comparison);
}

static struct comparison_limits limits_of(const struct report_options *options)
{
    return (struct comparison_limits){
        percent_or(options->min_growth, USUAL_MIN_GROWTH),
        options->max_total_growth == LIMIT_OFF
            ? INFINITY
            : percent_or(options->max_total_growth, USUAL_MAX_TOTAL_GROWTH),
        1};
}

bool make_comparison(struct report *report, struct error *err)
{
    const struct view *view = report->view;
    if (!check_sides(view, err) || !check_counts(view->profile, err))
        return false;
    run_list runs = runs_of(view);
    size_t before = first_column(view)->first_run;
    struct run_set set = {view, {runs.items, runs.items + before}, {before, runs.count - before}};
    report->comparison = comparison_new(&set, limits_of(report->options));
    report->release_part = release_comparison;
    runs_release(&runs);
    return budgets_measure(view, report->options, &report->comparison->budgets, err);
}

static void release_history(struct report *report)
{
    history_free(report->history);
}

bool make_history(struct report *report, struct error *err)
{
    const struct view *view = report->view;
    if (view->profile->inputs.count < LEAST_HISTORY_RUNS)
        return fail(err,
                    "--report history needs at least %d runs, each an input, but got %zu; "
                    "--baseline compares fewer",
                    LEAST_HISTORY_RUNS, view->profile->inputs.count);
    if (view->symbol && !first_column(view)->shown.samples)
        return fail_for_symbol(view, "", view->symbol, ", so there is nothing to compare", err);
    if (!check_counts(view->profile, err))
        return false;
    report->history = history_new(view, limits_of(report->options));
    report->release_part = release_history;
    return true;
}

enum verdict report_verdict(const struct report *report)
{
    return report->history ? history_verdict(report->history)
                           : comparison_verdict(report->comparison);
}
