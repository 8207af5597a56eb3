#include "write/text/compare_words.h"

#include <inttypes.h>
#include <math.h>

#include "write/amounts.h"

#define SHOWN_NAMES 6
#define ADVISED_RUNS 3

struct shown_names shown_path(const struct change *change)
{
    size_t count = change->path.count, skipped = count - MIN(count, SHOWN_NAMES);
    if (count < 2)
        return (struct shown_names){0};
    return (struct shown_names){change->path.items + skipped, count - skipped,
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
    return comparison->is_judged        ? "no regression was found"
           : comparison->samples_needed ? "too few samples to judge"
                                        : "the runs have too few busy functions in common";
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
                  comparison->median_samples[side]);
    if (first_column(view)->weighing.by_period ||
        first_column(view)->weighing.seconds_per_weight > 0) {
        buffer_printf(out, " (");
        append_amount(out, first_column(view),
                      side == BEFORE ? comparison->total.before : comparison->total.after);
        buffer_printf(out, ")");
    }
    return buffer_text(out);
}

const char *say_sensitivity(struct buffer *out, const struct sensitivity *sensitivity)
{
    out->size = 0;
    if (isfinite(sensitivity->growth_percent))
        buffer_printf(out, "%.1f%% in ", sensitivity->growth_percent);
    else
        buffer_printf(out, "none in ");
    if (sensitivity->name)
        buffer_printf(out, "the largest, which takes %.0f%%: ", sensitivity->share_percent);
    else if (sensitivity->share_percent > 0)
        buffer_printf(out, "a function that takes %.0f%%", sensitivity->share_percent);
    else
        buffer_printf(out, "a new function");
    return buffer_text(out);
}

const char *say_advice(struct buffer *out, const struct comparison *comparison, size_t index)
{
    out->size = 0;
    if (total_fails(comparison) && !index--)
        return "If the recordings simply differ in length or in sampling frequency, add "
               "`--max-total-growth off`.";
    if (comparison->samples_needed && !index--) {
        buffer_printf(out,
                      "Each run needs about %" PRIu64 " samples, %" PRIu64
                      " more than the shortest has: record for longer, or with a higher `-F`.",
                      comparison->samples_needed,
                      comparison->samples_needed - comparison->shortest_run_samples);
        return buffer_text(out);
    }
    if (!comparison->is_judged && !comparison->samples_needed && !index--)
        return "Check that all runs are of one program and have symbols; `--rewrite` can match "
               "names that differ.";
    if (comparison->is_judged && !index &&
        MIN(comparison->runs[BEFORE], comparison->runs[AFTER]) < ADVISED_RUNS)
        return "Three or more runs a side show smaller changes, with fewer false alarms.";
    return NULL;
}
