#include "cli/input_checks.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "cli/advice.h"

struct requirement {
    bool applies;
    enum field field;
    const char *asker;
};

static bool fail_for_field(const struct input *input, const struct requirement *need,
                           struct error *err)
{
    if (need->field == FIELD_SRCLINE)
        return fail(err,
                    "%s needs source lines, and %s has none: build with -g, then give perf.data "
                    "itself or the output of `perf script -F +srcline`",
                    need->asker, input->path);
    return fail(err,
                "%s needs the field %s, which %s lacks: give perf.data itself%s, or the output of "
                "`perf script -F +%s`",
                need->asker, field_name(need->field), input->path,
                need->field == FIELD_CPU ? " from `perf record --sample-cpu`" : "",
                field_name(need->field));
}

static bool check_field(const struct column *column, const struct requirement *need,
                        struct error *err)
{
    /* Whether frames have lines depends on the code that was hit, so one run with them will do. */
    if (need->field == FIELD_SRCLINE && column_has_lines(column))
        return true;
    for (size_t i = column->first_run; i < column->first_run + column->run_count; i++) {
        const struct metric *metric = column->metrics[i];
        if (metric && (need->field < FIELD_IP || metric->counts.kept) &&
            !(metric_fields(metric) & need->field))
            return fail_for_field(metric->input, need, err);
    }
    return true;
}

static bool check_fields(const struct view *view, const struct plan *plan, struct error *err)
{
    const struct sample_filter *filter = &plan->read.filter;
    const struct query *query = view->query;
    enum granularity granularity = query->rename.granularity;
    const struct requirement needs[] = {
        {filter->commands.count > 0, FIELD_COMM, "--exe"},
        {filter->pids.count > 0, FIELD_PID, "--pid"},
        {filter->tids.count > 0, FIELD_TID, "--tid"},
        {filter->cpus.count > 0, FIELD_CPU, "--cpu"},
        {filter->has_time, FIELD_TIME, "--time"},
        {plan->kind->make == make_timeline, FIELD_TIME, "this report"},
        {query->weight == WEIGHT_PERIOD, FIELD_PERIOD, "--weight period"},
        {query->grouping == GROUP_PID, FIELD_PID, "--by pid"},
        {query->grouping == GROUP_TID, FIELD_TID, "--by tid"},
        {query->no_kernel, FIELD_IP, "--no-kernel"},
        {granularity == BY_DSO, FIELD_DSO, "--granularity dso"},
        {granularity == BY_LINE || granularity == BY_FILE, FIELD_SRCLINE, "this --granularity"},
        {plan->kind->make == make_lines, FIELD_SRCLINE, "this report"},
    };
    size_t asked = first_column(view)->baseline ? view->columns.count : MAX(query->events.count, 1);
    for (size_t i = 0; i < asked; i++)
        for (const struct requirement *need = needs; need < needs + COUNT_OF(needs); need++)
            if (need->applies && !check_field(&view->columns.items[i], need, err))
                return false;
    return true;
}

static bool fail_for_no_samples(const struct input *input, struct error *err)
{
    return fail(err, "%s: this run has no samples%s, so it cannot be compared", input->path,
                input_samples_seen(input) ? " that pass the filters" : "");
}

bool check_inputs(const struct profile *profile, size_t count, const struct plan *plan,
                  struct error *err)
{
    for (const struct input *input = profile->inputs.items; count--; input++) {
        if (input_samples_seen(input))
            continue;
        if (input->unread_lines.count)
            return fail(err,
                        "%s: line %" PRIu64 ": this is not the output of `perf script`, nor "
                        "another kind of profile: it has no samples",
                        input->path, input->unread_lines.first_line);
        if (plan->verdict.compares_runs)
            return fail_for_no_samples(input, err);
    }
    return true;
}

static bool fail_for_filters(const struct view *view, const struct sample_filter *filter,
                             const struct sample_counts *counts, struct error *err)
{
    share_list wanted = overview_commands_seen(view, true);
    free(wanted.items);
    if (!wanted.count) {
        struct buffer commands = {0};
        append_shares(&commands, overview_commands_seen(view, false), 0);
        error_set(err, "no samples are left by --exe; the commands are: %s",
                  buffer_text(&commands));
        buffer_release(&commands);
        return false;
    }
    if (filter->has_time)
        return fail(err,
                    "no samples are left by the filters; for --time, the samples go from %.6f to "
                    "%.6f, which is +%.6f",
                    (double)counts->first_time_ns / NS_PER_SECOND,
                    (double)counts->last_time_ns / NS_PER_SECOND,
                    (double)(counts->last_time_ns - counts->first_time_ns) / NS_PER_SECOND);
    return fail(err,
                "no samples are left by --pid, --tid or --cpu; --report info lists the threads");
}

bool check_samples(const struct view *view, const struct plan *plan, struct error *err)
{
    const struct profile *profile = view->profile;
    const struct input *empty = NULL;
    struct sample_counts sum = NO_SAMPLES;
    for (size_t i = profile->inputs.count; i-- > 0;) {
        const struct metric *metric = first_column(view)->metrics[i];
        sample_counts_add(&sum, metric ? &metric->counts : &NO_SAMPLES);
        empty = metric && metric->counts.kept ? empty : &profile->inputs.items[i];
    }
    if (!sum.seen && options_record(plan->options))
        return fail(err, "no samples were recorded: the %s ended too soon, or only slept; %s",
                    plan->options->record.process ? "process" : "command",
                    plan->read.wants_waits ? "perf sees nothing of a thread that never wakes"
                                           : "--event wall shows where it waits");
    if (!sum.seen)
        return check_forgotten_input(&view->query->symbols, NULL, err) &&
               fail(err, "%s: there are no samples",
                    profile->inputs.count > 1 ? "all inputs" : profile->inputs.items[0].path);
    if (!check_fields(view, plan, err))
        return false;
    if (!sum.kept)
        return fail_for_filters(view, &plan->read.filter, &sum, err);
    return !empty || !plan->verdict.compares_runs || fail_for_no_samples(empty, err);
}

bool check_amount(struct amount all, const char *whose, struct error *err)
{
    if (!all.samples)
        return fail(err, "no samples are left by --exclude%s", whose);
    return all.weight ||
           fail(err, "every sample's period%s is 0; add --weight samples to count them", whose);
}

bool check_forgotten_input(const string_list *symbols, const struct view *view, struct error *err)
{
    for (size_t i = 0; i < symbols->count; i++) {
        struct stat status;
        if ((!view || !view->symbols.items[i].amounts->samples) &&
            stat(symbols->items[i], &status) == 0 && (!view || !S_ISDIR(status.st_mode)))
            return fail(
                err,
                "'%s' is a file, but was taken as a symbol; put -i before each input, and quote a "
                "glob: -i '*.txt'",
                symbols->items[i]);
    }
    return true;
}
