#include "cli/option_checks.h"

#include "cli/spared_files.h"
#include "profile/event.h"

static const char *name_of(const struct plan *plan, const struct target *target)
{
    return target->format->syntax == SYNTAX_OWN ? target->format->name : plan->kind->name;
}

static bool check_target(const struct plan *plan, const struct target *target, struct error *err)
{
    const string_list *symbols = &plan->options->query.symbols;
    if (target->format->syntax == SYNTAX_MARKDOWN && target->make == make_samples)
        return fail(err,
                    "--report samples can be written as text, json or csv, but not as markdown");
    if (symbols->count > 1 && target->query.use != SYMBOLS_COUNTED)
        return fail(err,
                    "the %s %s takes one symbol, but got '%s' and '%s'; a pattern can match "
                    "several: -E 'a|b'",
                    target->format->syntax == SYNTAX_OWN ? "format" : "report",
                    name_of(plan, target), symbols->items[0], symbols->items[1]);
    return !options_have_baseline(plan->options) || (target->uses & USES_BASELINE) ||
           fail(err, "%s cannot show a comparison, so %s makes no sense with it",
                name_of(plan, target), plan->options->record.before ? "--before" : "--baseline");
}

static bool check_kind(const struct plan *plan, struct error *err)
{
    const struct options *options = plan->options;
    const struct report_kind *kind = plan->kind;
    bool is_shown =
        options->kind == NOT_GIVEN || kind->make == make_tree || kind->make == make_comparison;
    for (size_t i = 0; i < plan->targets.count; i++)
        is_shown |= plan->targets.items[i].format->syntax != SYNTAX_OWN;
    if (!is_shown)
        return fail(err, "--report %s can be written as text, markdown, json or csv, but not as %s",
                    kind->name, plan->targets.items->format->name);
    if (!options->query.symbols.count && kind->symbols == SYMBOLS_ONE)
        return fail(err, "--report %s needs a symbol", kind->name);
    return options_have_baseline(options) || kind->make != make_comparison ||
           fail(err, "--report %s needs --baseline, for the runs before the change", kind->name);
}

static bool check_gate(const struct plan *plan, struct error *err)
{
    const struct options *options = plan->options;
    const struct report_options *limits = &options->report;
    const char *idle = limits->min_growth != NOT_GIVEN ? "--min-growth"
                       : limits->max_total_growth >= 0 || (limits->max_total_growth == LIMIT_OFF &&
                                                           !plan->verdict.compares_runs)
                           ? "--max-total-growth"
                           : NULL;
    idle = options->record.before                              ? "--before"
           : options->bisects && !options->query.budgets.count ? "--bisect"
                                                               : idle;
    if (idle && !plan_judges(plan))
        return fail(err, "%s needs a comparison, which %s", idle,
                    options_have_baseline(options)
                        ? "only --report compare makes"
                        : "needs --baseline, for the runs before the change");
    if (options->query.events.count > MOST_EVENTS)
        return fail(err, "--event can be given at most %d times", MOST_EVENTS);
    return !plan->verdict.compares_runs || options->query.events.count <= 1 ||
           fail(err, "a comparison is of one --event; run it once for each");
}

bool check_recording(const struct options *options, struct error *err)
{
    const struct record_options *record = &options->record;
    const char *maker = record->command ? "--run" : record->process ? "--attach" : "--after";
    if (!record->before != !record->after)
        return fail(err, "--before and --after need each other");
    if (record->before &&
        (options_record_one(options) || options->baselines.count || record->seconds > 0))
        return fail(err, "--before and --after make both sides, so %s makes no sense with them",
                    options_record_one(options) ? maker
                    : record->seconds > 0       ? "--duration"
                                                : "--baseline");
    if (options_record(options) && (options->inputs.count || (record->command && record->process)))
        return fail(err, "%s makes the input, so %s makes no sense with it", maker,
                    options->inputs.count ? "-i" : "--attach");
    if (record->together && events_have_waits(&options->query.events))
        return fail(err, "--together stops each command in turn, so it cannot measure waits");
    if (!record->before && (record->together || record->max_seconds > 0))
        return fail(err, "--together and --max-time are for --before and --after");
    if (!options_record(options) &&
        (record->call_graph || record->frequency || record->seconds > 0 || record->save))
        return fail(err, "--call-graph, --frequency, --duration and --save are for recording, and "
                         "must come before --run");
    return !record->save || record->before || check_savable(options, err);
}

static void note_idle_options(struct plan *plan)
{
    const struct options *options = plan->options;
    const struct query *query = &options->query;
    unsigned used = 0;
    for (size_t i = 0; i < plan->targets.count; i++) {
        const struct target *target = &plan->targets.items[i];
        used |= target->uses;
        if (query->events.count > 1 && !(target->uses & USES_EVENTS))
            notes_add(&plan->notes, "note: %s shows one event, so it takes the first, %s",
                      name_of(plan, target), query->events.items[0]);
    }
    for (const struct option_row *row = option_rows; row->help; row++)
        if (row->use & options->uses & ~used)
            notes_add(&plan->notes, "note: --%s does nothing for %s", row->name,
                      plan->targets.count > 1 ? "these outputs"
                                              : name_of(plan, plan->targets.items));
    if (query->root_last && !query->symbols.count)
        notes_add(&plan->notes, "note: --root-last does nothing without a symbol");
    if ((query->style.is_regex || query->style.ignores_case) &&
        !(query->symbols.count + query->budgets.count + query->excludes.count + query->skips.count +
          query->onlys.count))
        notes_add(&plan->notes, "note: %s does nothing without a symbol",
                  query->style.is_regex ? "--regex" : "--ignore-case");
}

bool check_options(struct plan *plan, struct error *err)
{
    if (!check_kind(plan, err) || !check_gate(plan, err))
        return false;
    for (size_t i = 0; i < plan->targets.count; i++)
        if (!check_target(plan, &plan->targets.items[i], err))
            return false;
    note_idle_options(plan);
    return true;
}
