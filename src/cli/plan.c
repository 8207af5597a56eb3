#include "cli/plan.h"

#include <fnmatch.h>

#include "read/io/paths.h"

static const struct report *report_named(const char *name)
{
    const struct report *report = reports;
    while (report->name && strcmp(report->name, name) != 0)
        report++;
    return report;
}

static const struct format *choose_format(const struct options *options)
{
    if (options->format != NOT_GIVEN)
        return &formats[options->format];
    const char *file = span_basename(span_of(options->output)).data;
    for (const struct format *format = formats; format->name; format++)
        for (size_t i = 0; i < COUNT_OF(format->file_patterns) && format->file_patterns[i]; i++)
            if (fnmatch(format->file_patterns[i], file, FNM_CASEFOLD) == 0)
                return format;
    return formats;
}

static const struct report *choose_report(const struct options *options,
                                          const struct format *format)
{
    if (options->report != NOT_GIVEN)
        return &reports[options->report];
    if (options->baselines.count)
        return report_named("compare");
    return report_named(options->select.symbols.count > 1 && !format->write ? "summary" : "tree");
}

static bool check_report(const struct plan *plan, const struct options *options, struct error *err)
{
    const struct report *report = plan->report;
    const struct format *format = plan->format;
    size_t symbols = options->select.symbols.count;
    bool has_baseline = options->baselines.count > 0;
    if (format->write && report->baseline == BASELINE_REFUSED)
        return fail(err, "--report %s can be written as text, json or csv, but not as %s",
                    report->name, format->name);
    if (format->syntax == SYNTAX_MARKDOWN && !report->markdown)
        return fail(err, "markdown is for the report of a comparison, with --baseline");
    if (symbols > 1 && report->symbols != SYMBOLS_ANY)
        return fail(
            err,
            "%s %s takes one symbol, but got '%s' and '%s'; a pattern can match several: -E 'a|b'",
            format->write ? "the format" : "the report",
            format->write ? format->name : report->name, options->select.symbols.items[0],
            options->select.symbols.items[1]);
    if (!symbols && report->symbols == SYMBOLS_ONE)
        return fail(err, "--report %s needs a symbol", report->name);
    if (!has_baseline && report->baseline == BASELINE_REQUIRED)
        return fail(err, "--report %s needs --baseline, for the runs before the change",
                    report->name);
    if (has_baseline && (report->baseline == BASELINE_REFUSED || !format->takes_baseline))
        return fail(err, "%s cannot show a comparison, so --baseline makes no sense with it",
                    format->takes_baseline ? report->name : format->name);
    return true;
}

static bool check_recording(const struct options *options, struct error *err)
{
    const struct record_options *record = &options->record;
    if (record->command && options->inputs.count)
        return fail(err, "--run makes the input, so -i makes no sense with it");
    if (!record->command && (record->call_graph != NOT_GIVEN || record->frequency))
        return fail(err, "--call-graph and --frequency are for --run, and must come before it");
    return true;
}

static bool expand(struct plan *plan, const string_list *patterns, struct options *options,
                   struct error *err)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!paths_expand(patterns->items[i], &options->strings, &plan->paths, err))
            return false;
    return true;
}

static bool find_inputs(struct plan *plan, struct options *options, struct error *err)
{
    if (!expand(plan, &options->baselines, options, err))
        return false;
    plan->baseline_inputs = plan->paths.count;
    if (!options->inputs.count && !options->record.command)
        ARRAY_PUSH(plan->paths, STDIN_PATH);
    if (!expand(plan, &options->inputs, options, err))
        return false;
    size_t from_stdin = 0;
    for (size_t i = 0; i < plan->paths.count; i++)
        from_stdin += strcmp(plan->paths.items[i], STDIN_PATH) == 0;
    return from_stdin <= 1 || fail(err, "standard input can be read only once");
}

static void complete_options(const struct plan *plan, struct options *options)
{
    struct select_options *select = &options->select;
    enum granularity granularity = select->rename.granularity;
    options->read.needs = plan->report->needs | plan->format->needs |
                          (plan->baseline_inputs ? NEED_RUNS : 0) |
                          (granularity == BY_LINE || granularity == BY_FILE ? NEED_LINES : 0) |
                          (select->grouping == GROUP_COMM ? NEED_COMMS
                           : select->grouping             ? NEED_THREADS
                                                          : 0);
    /* A symbol may match an inlined frame that is then dropped, so only without any can a reader
     * leave them out. */
    options->read.no_inline = select->no_inline && !select->symbols.count &&
                              !select->budgets.count && !select->excludes.count;
    options->write.reverse = select->reverse;
    select->keeps_interrupts = plan->report->baseline == BASELINE_REQUIRED;
    select->rename.compares_runs = plan->baseline_inputs > 0;
    select->use = plan->report->symbols == SYMBOLS_ONE ? SYMBOL_PICKS
                  : plan->report->symbols == SYMBOLS_AT_MOST_ONE && select->symbols.count
                      ? SYMBOL_CUTS
                      : SYMBOLS_COUNTED;
}

bool plan_make(struct plan *plan, struct options *options, struct error *err)
{
    *plan = (struct plan){.format = choose_format(options)};
    plan->report = choose_report(options, plan->format);
    if (!check_recording(options, err) || !check_report(plan, options, err) ||
        !find_inputs(plan, options, err))
        return false;
    complete_options(plan, options);
    return true;
}
