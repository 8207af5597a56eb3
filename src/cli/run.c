#include "cli/run.h"

#include "cli/advice.h"
#include "cli/answers.h"
#include "cli/input_checks.h"
#include "cli/leftovers.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/paired.h"
#include "read/read.h"
#include "record/runtimes.h"
#include "record/stop.h"
#include "report/verdict.h"
#include "write/data/samples.h"

struct run {
    struct plan *plan;
    struct output *outputs; /* by target */
    struct document *documents;
    struct recording recording;
    bool keeps_recording; /* it holds samples that have not led to a result */
    bool has_no_pair;     /* the time was up too soon, which is nobody's mistake */
    struct profile *profile;
    struct answers answers;
    budget_list budgets;
    size_t printed_notes;
    struct sample_writer samples; /* has a document where they are written while they are read */
    enum exit_status status;
};

static bool open_outputs(struct run *run, struct error *err)
{
    const struct plan *plan = run->plan;
    for (size_t i = 0; i < plan->targets.count; i++) {
        struct output *output = &run->outputs[i];
        if (!output_open(output, plan, &plan->targets.items[i], err))
            return false;
        for (const struct output *other = run->outputs; other < output; other++)
            if (outputs_collide(output, other))
                return fail(err, "-o names %s twice", output->name);
        run->documents[i] =
            (struct document){&output->writer, output->terminal, plan->kind,
                              plan->targets.items[i].format, .budgets = &run->budgets};
    }
    if (plan->targets.count == 1 && plan->targets.items->make == make_samples &&
        !plan->verdict.budgets.count)
        run->samples.document = run->documents;
    return true;
}

/* Until the first event of the first input has samples, it is not sure to be the default. An error
 * may be due to what is yet to come, and is left for the end. */
static bool write_part(void *context, const struct profile *profile, bool *is_taken,
                       struct error *err)
{
    struct run *run = context;
    const struct query *query = &run->plan->targets.items->query;
    const struct input *first = profile->inputs.items;
    if (!query->events.count && first->metrics.count && !first->metrics.items[0]->counts.seen)
        return true;
    struct answers part = {profile, run->answers.options, run->answers.notes};
    const struct report *report = answers_report(&part, make_samples, query, err);
    *is_taken = report && check_samples(report->view, run->plan, err);
    if (*is_taken)
        sample_writer_add(&run->samples, report, false);
    answers_release(&part);
    return output_check(run->outputs, err);
}

static bool read_paths(struct run *run, size_t first, struct error *err)
{
    struct plan *plan = run->plan;
    atomic_uint_fast64_t bytes_read = 0;
    struct read_options options = plan->read;
    const struct follower follower = {write_part, run};
    options.progress_bytes = &bytes_read;
    options.follower = run->samples.document ? &follower : NULL;
    struct progress *progress =
        options.follower ? NULL : progress_start(&plan->paths, first, &bytes_read);
    bool ok = read_inputs(run->profile, &plan->paths, first, &options, err);
    progress_stop(progress);
    return ok;
}

static void show_recorded(double seconds, uint64_t bytes)
{
    struct buffer line = {0};
    buffer_printf(&line, "recording: %.0f s, %.1f MB; Ctrl-C stops and reports", seconds,
                  (double)bytes / 1e6);
    message_show_progress(buffer_text(&line));
    buffer_release(&line);
}

/* A baseline that cannot be read is found out before the command runs. */
static bool record(struct run *run, struct error *err)
{
    struct plan *plan = run->plan;
    if (!read_paths(run, 0, err) || !check_inputs(run->profile, plan->paths.count, plan, err) ||
        !recording_prepare(&run->recording, &plan->options->record, err))
        return false;
    leftover_add_recording(&run->recording);
    ARRAY_PUSH(plan->paths, run->recording.path.data);
    bool is_attached = plan->options->record.process; /* a command has the terminal to itself */
    run->keeps_recording = recording_make(&run->recording, &plan->options->query.events,
                                          is_attached ? show_recorded : NULL, &plan->notes, err);
    if (is_attached) {
        message_show_progress(NULL);
        plan->read.watched = (struct time_span){(uint64_t)(run->recording.start * NS_PER_SECOND),
                                                (uint64_t)(run->recording.end * NS_PER_SECOND)};
    }
    return run->keeps_recording;
}

static bool record_both(struct run *run, struct error *err)
{
    struct plan *plan = run->plan;
    if (!recording_prepare(&run->recording, &plan->options->record, err))
        return false;
    leftover_add_recording(&run->recording);
    if (!record_pairs(plan, run->recording.directory.data, err))
        return false;
    run->has_no_pair = !plan->paths.count;
    return !run->has_no_pair ||
           fail(err, stop_is_asked() ? "inconclusive: stopped before the first pair"
                                     : "inconclusive: there was no time for a warm-up and one "
                                       "pair; raise --max-time");
}

static bool read_profile(struct run *run, struct error *err)
{
    struct plan *plan = run->plan;
    size_t first = options_record_one(plan->options) ? plan->paths.count : 0;
    run->answers.profile = run->profile =
        profile_new(plan->paths.count + options_record_one(plan->options));
    if ((options_record_one(plan->options) && !record(run, err)) || !read_paths(run, first, err))
        return false;
    run->keeps_recording &= input_samples_seen(&run->profile->inputs.items[first]) > 0;
    if (plan->options->record.command)
        runtimes_add_note(&run->profile->inputs.items[first], plan->options->record.save,
                          &plan->notes);
    advise_on_reading(&plan->notes, run->profile, &plan->read);
    return profile_finish(run->profile, err) &&
           check_inputs(run->profile, plan->paths.count, plan, err);
}

static bool make_document(struct run *run, size_t index, struct error *err)
{
    const struct target *target = &run->plan->targets.items[index];
    const struct view *view = answers_view(&run->answers, &target->query, err);
    if (!view || !check_samples(view, run->plan, err))
        return false;
    const struct column *column = first_column(view);
    struct amount all = run->samples.all;
    amount_add(&all, column->all);
    if (!check_amount(all, "", err) ||
        (column->baseline && !check_amount(column->baseline->all, " in the baseline", err)) ||
        !(run->samples.shown.samples || check_forgotten_input(&view->query->symbols, view, err)) ||
        !runs_check_rates(view, run->answers.options, err))
        return false;
    run->documents[index].report = answers_report(&run->answers, target->make, &target->query, err);
    return run->documents[index].report != NULL;
}

/* The verdict is the same whatever is shown, and however. */
static bool judge(struct run *run, struct error *err)
{
    static const enum exit_status statuses[] = {[VERDICT_OK] = EXIT_DONE,
                                                [VERDICT_REGRESSED] = EXIT_REGRESSED,
                                                [VERDICT_INCONCLUSIVE] = EXIT_INCONCLUSIVE};
    const struct query *query = &run->plan->verdict;
    if (plan_judges(run->plan)) {
        const struct report *report =
            answers_report(&run->answers, run->plan->kind->make, query, err);
        if (!report)
            return false;
        run->status = statuses[report_verdict(report)];
    }
    if (!query->budgets.count)
        return true;
    const struct view *view = answers_view(&run->answers, query, err);
    bool ok = view && budgets_measure(view, run->answers.options, &run->budgets, err);
    for (size_t i = 0; ok && i < run->budgets.count; i++) {
        const struct budget_use *use = &run->budgets.items[i];
        if (!use->is_exceeded)
            continue;
        notes_add(&run->plan->notes, "over budget: '%s' takes %.2f%%, and may take %g%%",
                  use->symbol, use->percent, use->limit_percent);
        run->status = EXIT_REGRESSED;
    }
    return ok;
}

static bool write_documents(struct run *run, struct error *err)
{
    const struct plan *plan = run->plan;
    size_t count = plan->targets.count;
    const struct view *view = run->documents->report->view;
    struct amount shown = run->samples.shown;
    amount_add(&shown, first_column(view)->shown);
    advise_on_documents(&run->plan->notes, run->documents, count, shown, plan);
    /* On a terminal, notes are seen if they come last. A pipe may end us before then. */
    if (!run->outputs->terminal.is_terminal)
        message_print_notes(&plan->notes, &run->printed_notes);

    bool is_empty = false;
    for (size_t i = 0; i < count; i++) {
        const struct report *report = run->documents[i].report;
        bool is_blank = !report->view->row_count || report->view->keeps_no_frame;
        is_empty |= report->view->keeps_no_frame || (is_blank && !shown.samples);
        if (report->stacks && is_blank && run->outputs[i].replaces_data)
            return fail(err, "the result is empty, so %s is left as it is", run->outputs[i].name);
    }
    for (size_t i = 0; i < view->symbols.count; i++)
        is_empty |= !view->symbol && !view->symbols.items[i].amounts->samples;

    for (size_t i = 0; i < count; i++) {
        if (run->samples.document)
            sample_writer_add(&run->samples, run->documents[i].report, true);
        else
            document_write(&run->documents[i]);
        if (!output_close(&run->outputs[i], plan, err))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!output_commit(&run->outputs[i], err))
            return false;
    run->keeps_recording &= is_empty;
    return true;
}

static bool run_stages(struct run *run, struct error *err)
{
    /* What can be refused at once comes first, before a long recording or a long read. */
    if (!open_outputs(run, err) || (run->plan->options->record.before && !record_both(run, err)) ||
        !read_profile(run, err))
        return false;
    size_t made = 0;
    do {
        if (!make_document(run, made, err))
            return false;
    } while (++made < run->plan->targets.count);
    return judge(run, err) && write_documents(run, err);
}

enum exit_status run_plan(struct plan *plan)
{
    struct run run = {plan, NEW(struct output, plan->targets.count),
                      NEW(struct document, plan->targets.count)};
    run.answers = (struct answers){NULL, &plan->options->report, &plan->notes};
    struct error err;
    bool ok = run_stages(&run, &err);
    message_print_notes(&plan->notes, &run.printed_notes);
    if (!ok)
        message_print(err.message);
    if (!recording_check_command(&run.recording, &err)) {
        message_print(err.message);
        ok = false;
    }
    leftovers_end(run.keeps_recording);
    if (run.profile && plan->options->record.command)
        runtimes_clean_up(&run.profile->inputs.items[run.profile->inputs.count - 1],
                          run.keeps_recording || plan->options->record.save);

    sample_writer_release(&run.samples);
    for (size_t i = 0; i < plan->targets.count; i++)
        output_release(&run.outputs[i]);
    answers_release(&run.answers);
    profile_free(run.profile);
    recording_release(&run.recording);
    free(run.budgets.items);
    free(run.outputs);
    free(run.documents);
    return ok ? run.status : run.has_no_pair ? EXIT_INCONCLUSIVE : EXIT_TROUBLE;
}
