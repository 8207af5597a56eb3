#include "cli/input_checks.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "cli/advice.h"

struct requirement {
    bool applies;
    enum field field;
    const char *field_name, *asker;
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
                need->asker, need->field_name, input->path,
                need->field == FIELD_CPU ? " from `perf record --sample-cpu`" : "",
                need->field_name);
}

static bool check_fields(const struct profile *profile, const struct plan *plan,
                         const struct options *options, struct error *err)
{
    const struct sample_filter *filter = &options->read.filter;
    const struct select_options *select = &options->select;
    enum granularity granularity = select->rename.granularity;
    const struct requirement needs[] = {
        {filter->event != NULL, FIELD_EVENT, "event", "--event"},
        {filter->commands.count > 0, FIELD_COMM, "comm", "--exe"},
        {filter->pids.count > 0, FIELD_PID, "pid", "--pid"},
        {filter->tids.count > 0, FIELD_TID, "tid", "--tid"},
        {filter->cpus.count > 0, FIELD_CPU, "cpu", "--cpu"},
        {filter->has_time, FIELD_TIME, "time", "--time"},
        {options->write.weight == WEIGHT_PERIOD, FIELD_PERIOD, "period", "--weight period"},
        {select->grouping == GROUP_PID, FIELD_PID, "pid", "--by pid"},
        {select->grouping == GROUP_TID, FIELD_TID, "tid", "--by tid"},
        {select->no_kernel, FIELD_IP, "ip", "--no-kernel"},
        {granularity == BY_DSO, FIELD_DSO, "dso", "--granularity dso"},
        {granularity == BY_LINE || granularity == BY_FILE, FIELD_SRCLINE, "srcline",
         "this --granularity"},
        {(plan->report->required_fields & FIELD_SRCLINE) != 0, FIELD_SRCLINE, "srcline",
         "this report"},
    };
    for (const struct requirement *need = needs; need < needs + COUNT_OF(needs); need++) {
        /* Whether frames have lines depends on the code that was hit, so one input with them will
         * do. */
        const struct input *lacking = NULL;
        bool some_have = false, is_of_frames = need->field >= FIELD_IP;
        for (size_t i = profile->inputs.count; need->applies && i-- > 0;) {
            const struct input *input = &profile->inputs.items[i];
            some_have |= (input->fields & need->field) != 0;
            if ((is_of_frames ? input->samples_kept : input->samples_of_event) &&
                !(input->fields & need->field))
                lacking = input;
        }
        if (lacking && !(some_have && need->field == FIELD_SRCLINE))
            return fail_for_field(lacking, need, err);
    }
    return true;
}

/* Ends the message with the list, which it frees. */
static bool fail_with_list(share_list list, struct error *err)
{
    struct buffer text = {0};
    buffer_append(&text, span_of(err->message));
    append_shares(&text, list, 0);
    error_set(err, "%s", buffer_text(&text));
    buffer_release(&text);
    return false;
}

static bool check_input(const struct profile *profile, const struct input *input, struct error *err)
{
    const struct incidents *unread = &input->unread_lines;
    if (!input->samples_seen && unread->count)
        return fail(err,
                    "%s: line %" PRIu64 ": this is not the output of `perf script`, nor another "
                    "kind of profile: it has no samples",
                    input->path, unread->first_line);
    if (!profile->event && input->samples_of_event < input->samples_seen) {
        error_set(err,
                  "%s starts with samples that name no event, and goes on with some that do; "
                  "choose with --event from: ",
                  input->path);
        return fail_with_list(overview_events(profile), err);
    }
    if (input->samples_seen && !input->samples_of_event) {
        error_set(err, "%s has no samples of the event %s; choose with --event from: ", input->path,
                  profile->event);
        return fail_with_list(overview_events(profile), err);
    }
    return true;
}

static bool fail_for_filters(const struct profile *profile, const struct sample_filter *filter,
                             struct error *err)
{
    bool has_command = false;
    uint64_t first_ns = NO_TIME, last_ns = 0;
    for (size_t i = 0; i < profile->census.count; i++)
        has_command |= profile->census.items[i].of_event && profile->census.items[i].of_command;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        first_ns = MIN(first_ns, profile->inputs.items[i].first_time_ns);
        last_ns = MAX(last_ns, profile->inputs.items[i].last_time_ns);
    }
    if (!has_command) {
        error_set(err, "no samples are left by --exe; the commands are: ");
        return fail_with_list(overview_commands_seen(profile, false), err);
    }
    if (filter->has_time)
        return fail(
            err, "no samples are left by the filters; for --time, the samples go from %.6f to %.6f",
            (double)first_ns / NS_PER_SECOND, (double)last_ns / NS_PER_SECOND);
    return fail(err,
                "no samples are left by --pid, --tid or --cpu; --report info lists the threads");
}

bool check_inputs(const struct profile *profile, const struct plan *plan,
                  const struct options *options, struct error *err)
{
    uint64_t seen = 0, kept = 0;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        if (!check_input(profile, &profile->inputs.items[i], err))
            return false;
        seen |= profile->inputs.items[i].samples_seen;
        kept |= profile->inputs.items[i].samples_kept;
    }
    if (!seen && options->record.command)
        return fail(err, "no samples were recorded: the command ended too soon, or only slept");
    if (!seen)
        return check_forgotten_input(&options->select.symbols, NULL, err) &&
               fail(err, "%s: there are no samples",
                    profile->inputs.count > 1 ? "all inputs" : profile->inputs.items[0].path);
    if (!check_fields(profile, plan, options, err))
        return false;
    if (!kept)
        return fail_for_filters(profile, &options->read.filter, err);
    for (size_t i = 0; plan->baseline_inputs && i < profile->inputs.count; i++)
        if (!profile->inputs.items[i].samples_kept)
            return fail(err, "%s: this run has no samples%s, so it cannot be compared",
                        profile->inputs.items[i].path,
                        profile->inputs.items[i].samples_seen ? " that pass the filters" : "");
    return true;
}

bool check_view(const struct view *view, struct error *err)
{
    if (!view->all.samples || (view->baseline_inputs && !view->baseline_all.samples))
        return fail(err, "no samples are left by --exclude%s",
                    view->all.samples ? " in the baseline" : "");
    if (!view->all.weight && view->profile->stacks.count)
        return fail(err, "every sample's period is 0; add --weight samples to count them");
    return true;
}

bool check_forgotten_input(const string_list *symbols, const struct view *view, struct error *err)
{
    for (size_t i = 0; i < symbols->count; i++) {
        struct stat status;
        if ((!view || !view->symbols.items[i].amount.samples) &&
            stat(symbols->items[i], &status) == 0 && (!view || !S_ISDIR(status.st_mode)))
            return fail(
                err,
                "'%s' is a file, but was taken as a symbol; put -i before each input, and quote a "
                "glob: -i '*.txt'",
                symbols->items[i]);
    }
    return true;
}
