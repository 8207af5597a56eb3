#include "write/text/compare_words.h"

#include <inttypes.h>
#include <math.h>

#include "write/amounts.h"

#define SHOWN_NAMES 6
#define ADVISED_RUNS 3
#define MOST_SHOWN_PERCENT 10000

struct shown_names shown_path(const struct change *change)
{
    size_t count = change->place.path.count, skipped = count - MIN(count, SHOWN_NAMES);
    if (count < 2)
        return (struct shown_names){0};
    return (struct shown_names){change->place.path.items + skipped, count - skipped,
                                .lacks_start = skipped > 0};
}

struct shown_names shown_chain(const struct change *change)
{
    size_t count = change->chain.count;
    if (count < 2)
        return (struct shown_names){0};
    return (struct shown_names){change->chain.items, MIN(count, SHOWN_NAMES),
                                .lacks_end = count > SHOWN_NAMES};
}

const char *verdict_word(enum verdict verdict)
{
    static const char *const words[] = {"ok", "regressed", "inconclusive"};
    return words[verdict];
}

const char *change_kind_word(enum change_kind kind)
{
    static const char *const words[] = {"self", "inclusive", "total"};
    return words[kind];
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static bool total_fails(const struct comparison *comparison)
{
    const change_list *regressions = &comparison->regressions;
    return regressions->count && regressions->items[regressions->count - 1].kind == CHANGE_TOTAL;
}

const char *say_reason(struct buffer *out, const struct comparison *comparison)
{
    size_t functions = comparison->regressions.count - total_fails(comparison), budgets = 0;
    for (size_t i = 0; i < comparison->budgets.count; i++)
        budgets += comparison->budgets.items[i].is_exceeded;
    out->size = 0;
    if (functions)
        buffer_printf(out, "%zu function%s grew", functions, plural(functions));
    if (total_fails(comparison))
        buffer_printf(out, "%sthe whole run grew by %.1f%%", out->size ? ", and " : "",
                      comparison->total.growth_percent);
    if (budgets)
        buffer_printf(out, "%s%zu budget%s exceeded", out->size ? ", and " : "", budgets,
                      budgets == 1 ? " is" : "s are");
    if (out->size)
        return buffer_text(out);
    return !comparison->doubts                    ? "no regression was found"
           : comparison->doubts & DOUBT_UNRELATED ? "the runs have too few busy functions in common"
           : comparison->doubts & DOUBT_FEW_SAMPLES ? "too few samples to judge"
           : comparison->undecided.count ? "a cost may have grown, but these runs cannot tell"
                                         : "too few pairs to judge";
}

const char *say_weight(struct buffer *out, const struct view *view, double weight)
{
    out->size = 0;
    append_amount(out, first_column(view), weight);
    return buffer_text(out);
}

const char *say_runs(struct buffer *out, const struct view *view,
                     const struct comparison *comparison, enum side side)
{
    size_t runs = comparison->runs[side];
    out->size = 0;
    buffer_printf(out, "%zu run%s of %.0f samples", runs, plural(runs),
                  comparison->mean_samples[side]);
    if (first_column(view)->weighing.by_period ||
        first_column(view)->weighing.seconds_per_weight > 0) {
        buffer_printf(out, " (");
        append_amount(out, first_column(view),
                      side == BEFORE ? comparison->total.before : comparison->total.after);
        buffer_printf(out, ")");
    }
    if (comparison->is_paired && comparison->executions > 1)
        buffer_printf(out, ", each of %" PRIu64 " executions", comparison->executions);
    return buffer_text(out);
}

const char *say_total(struct buffer *out, const struct comparison *comparison)
{
    out->size = 0;
    buffer_printf(out, "%+.1f%%", comparison->total.growth_percent);
    if (comparison->most_total_percent < MOST_SHOWN_PERCENT)
        buffer_printf(out, " (%+.1f%% to %+.1f%%, with 99%% confidence)",
                      comparison->least_total_percent, comparison->most_total_percent);
    buffer_add(out, comparison->is_paired ? ", in pairs" : "");
    return buffer_text(out);
}

const char *sensitivity_heading(const struct comparison *comparison)
{
    return comparison->is_paired
               ? "The most that any cost can have grown, as a share of the baseline:"
               : "The smallest growth that these runs would have shown, as a share of the "
                 "baseline:";
}

const char *say_moved(struct buffer *out, const struct change *change)
{
    out->size = 0;
    buffer_printf(out, "%.1f of these points only moved %s other functions",
                  fabs(change->moved_percent), change->moved_percent > 0 ? "here from" : "to");
    return change->moved_percent != 0 ? buffer_text(out) : NULL;
}

const char *say_sensitivity(struct buffer *out, const struct comparison *comparison,
                            const struct sensitivity *sensitivity)
{
    out->size = 0;
    if (sensitivity->growth_percent < MOST_SHOWN_PERCENT)
        buffer_printf(out, "%.1f%% in ", sensitivity->growth_percent);
    else
        buffer_printf(out, "none in ");
    if (comparison->is_paired)
        return buffer_text(out);
    if (sensitivity->name)
        buffer_printf(out, "the largest, which takes %.0f%%: ", sensitivity->share_percent);
    else if (sensitivity->share_percent > 0)
        buffer_printf(out, "a function that takes %.0f%%", sensitivity->share_percent);
    else
        buffer_printf(out, "a new function");
    return buffer_text(out);
}

const char *say_samples_needed(struct buffer *out, uint64_t samples)
{
    out->size = 0;
    buffer_printf(
        out, "Each run needs about %" PRIu64 " samples: record for longer, or sample more often.",
        samples);
    return buffer_text(out);
}

const char *say_advice(struct buffer *out, const struct comparison *comparison, size_t index)
{
    unsigned doubts =
        comparison_verdict(comparison) == VERDICT_INCONCLUSIVE ? comparison->doubts : 0;
    bool is_apart = !comparison->is_paired;
    const struct {
        bool applies;
        const char *sentence;
    } advice[] = {
        {doubts & DOUBT_FEW_SAMPLES, say_samples_needed(out, comparison->samples_needed)},
        {doubts & DOUBT_UNRELATED, "Check that all runs are of one program and have symbols; "
                                   "`--rewrite` can match names that differ."},
        {doubts & DOUBT_FEW_RUNS, "Threads and JITs make runs of the same code differ, so it takes "
                                  "more of them: record five a side, or more."},
        {doubts & (DOUBT_MOVE | DOUBT_TOTAL), "More runs would settle it, and so would pairs from "
                                              "`--before`, `--after` and `--together`."},
        {doubts & DOUBT_LENGTHS,
         "Its share grew, but in shorter runs. Give both sides the same work."},
        {doubts & DOUBT_PAIRS,
         "More pairs would settle it: raise `--max-time`, or `--min-growth`."},
        {is_apart && comparison->is_alike,
         "Nearly all functions changed alike, as they do on a faster or slower machine. Pairs from "
         "`--before` and `--after` tell that from a change in the work."},
        {is_apart && total_fails(comparison) && comparison->is_alike,
         "If the recordings simply differ in length, add `--max-total-growth off`."},
        {is_apart && !doubts &&
             MIN(comparison->runs[BEFORE], comparison->runs[AFTER]) < ADVISED_RUNS,
         "Three or more runs a side show smaller changes."},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (advice[i].applies && !index--)
            return advice[i].sentence;
    return NULL;
}
