#include "cli/plan.h"

#include "cli/file_names.h"
#include "cli/leftovers.h"
#include "cli/option_checks.h"
#include "profile/event.h"
#include "read/io/paths.h"

/* With one output -f has the last word; with several, it is for those whose names do not tell. */
static bool add_target(struct plan *plan, const char *path, struct error *err)
{
    const struct options *options = plan->options;
    const struct format *format = format_of_name(path);
    if (options->format != NOT_GIVEN && (!format || options->outputs.count == 1))
        format = &formats[options->format];
    format = format ? format : formats;
    ARRAY_PUSH(plan->targets, (struct target){strcmp(path, "-") ? path : NULL, format});
    return check_name(path, format, err);
}

static bool add_targets(struct plan *plan, struct error *err)
{
    const string_list *outputs = &plan->options->outputs;
    if (outputs->count > MOST_OUTPUTS)
        return fail(err, "-o can be given at most %d times", MOST_OUTPUTS);
    for (size_t i = 0; i < outputs->count; i++)
        if (!add_target(plan, outputs->items[i], err))
            return false;
    return outputs->count || add_target(plan, "-", err);
}

static const struct report_kind *choose_kind(const struct options *options)
{
    if (options->kind != NOT_GIVEN)
        return &report_kinds[options->kind];
    report_maker *make = options_have_baseline(options)     ? make_comparison
                         : options->query.symbols.count > 1 ? make_summary
                                                            : make_tree;
    const struct report_kind *kind = report_kinds;
    while (kind->make != make)
        kind++;
    return kind;
}

static bool expand(struct plan *plan, const string_list *patterns, struct error *err)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!paths_expand(patterns->items[i], &plan->strings, &plan->paths, err))
            return false;
    return true;
}

static bool find_inputs(struct plan *plan, struct error *err)
{
    const struct options *options = plan->options;
    if (!expand(plan, &options->baselines, err))
        return false;
    plan->verdict.baseline_runs = plan->paths.count;
    if (!options->inputs.count && !options_record(options))
        ARRAY_PUSH(plan->paths, STDIN_PATH);
    if (!expand(plan, &options->inputs, err))
        return false;
    size_t from_stdin = 0;
    for (size_t i = 0; i < plan->paths.count; i++)
        from_stdin += strcmp(plan->paths.items[i], STDIN_PATH) == 0;
    return from_stdin <= 1 || fail(err, "standard input can be read only once");
}

static enum symbol_use use_of(enum symbol_rule rule, const struct query *query)
{
    return rule == SYMBOLS_ONE                                   ? SYMBOL_PICKS
           : rule == SYMBOLS_AT_MOST_ONE && query->symbols.count ? SYMBOL_CUTS
                                                                 : SYMBOLS_COUNTED;
}

/* The query that the others are made from. */
static struct query first_query(const struct options *options)
{
    struct query query = options->query;
    query.threads = options->read.threads;
    query.agrees_on_inlining = true;
    query.rename.drops_tiers = query.no_runtime;
    if (query.events.count == 1 && strcmp(query.events.items[0], UNIT_SAMPLES) == 0) {
        query.events.count = 0; /* pprof's name for them */
        query.weight = WEIGHT_SAMPLES;
    }
    /* One --event is the recording's default, whatever perf has made of its name. */
    if (options_record(options) && query.events.count == 1 && !options->baselines.count &&
        !events_have_waits(&query.events))
        query.events.count = 0;
    return query;
}

static void complete_target(struct plan *plan, struct target *target)
{
    const struct format *format = target->format;
    bool is_export = format->syntax == SYNTAX_OWN;
    struct query *query = &target->query;
    target->make = is_export ? format->make : plan->kind->make;
    target->uses = is_export ? format->uses : plan->kind->uses;
    *query = plan->verdict;
    query->use = use_of(is_export ? SYMBOLS_AT_MOST_ONE : plan->kind->symbols, query);
    if (query->use == SYMBOL_CUTS && !(target->uses & USES_VERDICT))
        target->uses |= USES_REVERSE;
    query->reverse &= (target->uses & USES_REVERSE) != 0;
    query->is_for_saving = target->make == make_saved_stacks;
    query->rename.splits_unnamed = target->make == make_lines;
    query->prefers_wall = target->make == make_trace;
    query->agrees_on_inlining = target->make != make_samples;
    if (!(target->uses & USES_EVENTS))
        query->events.count = MIN(query->events.count, 1);

    plan->read.needs |= query_needs(query) | (is_export ? format->needs : plan->kind->needs);
    if (plan->read.debuginfod && (plan->read.needs & NEED_LINES))
        plan->read.needs |= NEED_ADDRESSES; /* source is fetched by build id */
    if (query->is_for_saving)
        plan->read.filter.events.count = 0;
}

bool plan_make(struct plan *plan, const struct options *options, struct error *err)
{
    *plan = (struct plan){options, choose_kind(options), .verdict = first_query(options),
                          .read = options->read};
    plan->read.wants_waits = events_have_waits(&plan->verdict.events);
    plan->verdict.compares_runs = options_have_baseline(options) || plan_judges(plan);
    plan->read.filter.events = plan->verdict.events;
    if (!check_recording(options, err) || !add_targets(plan, err) || !find_inputs(plan, err))
        return false;
    for (size_t i = 0; i < plan->targets.count; i++)
        complete_target(plan, &plan->targets.items[i]);
    plan->verdict.use = use_of(plan->kind->symbols, &plan->verdict);
    plan->verdict.reverse = false;
    plan->read.needs |= plan_judges(plan) ? plan->kind->needs : 0;
    return check_options(plan, err) && query_check(&plan->verdict, err);
}

void plan_count_pairs(struct plan *plan)
{
    plan->verdict.baseline_runs = plan->paths.count / 2;
    for (size_t i = 0; i < plan->targets.count; i++)
        plan->targets.items[i].query.baseline_runs = plan->verdict.baseline_runs;
}

void plan_release(struct plan *plan)
{
    free(plan->targets.items);
    free(plan->paths.items);
    notes_release(&plan->notes);
    arena_release(&plan->strings);
}
