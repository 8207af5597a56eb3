#include "cli/run.h"

#include "cli/advice.h"
#include "cli/gate.h"
#include "cli/input_checks.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "read/read.h"
#include "record/record.h"
#include "write/data/samples.h"

struct run {
    struct plan *plan;
    struct options *options;
    struct output output;
    struct recording recording;
    struct view view;
    struct selector *selector;
    struct health health;
    struct notes notes;
    size_t printed_notes;
    struct result result;
    struct sample_writer *sample_writer; /* for the report that streams */
};

static bool stream_sample(void *context, const struct sample *sample, struct stack *stack,
                          struct error *err)
{
    struct run *run = context;
    const struct input *input =
        &run->view.profile->inputs.items[stack_owner(&run->view, stack)->input];
    run->view.weighing.by_period =
        weighs_period(sample->has_period, input, run->options->write.weight);
    if (!selector_take(run->selector, stack, err))
        return false;
    if (stack->depth)
        sample_writer_add(run->sample_writer, sample, stack, stack_weight(&run->view, stack));
    return output_check(&run->output, err);
}

static bool record_stage(struct run *run, struct error *err)
{
    struct sample_filter *filter = &run->options->read.filter;
    if (!run->options->record.command)
        return true;
    if (!recording_make(&run->recording, &run->options->record, filter->event, err))
        return false;
    filter->event = NULL; /* it is the only one, and perf may have added a modifier to its name */
    ARRAY_PUSH(run->plan->paths, run->recording.path.data);
    return true;
}

static bool read_stage(struct run *run, struct error *err)
{
    atomic_uint_fast64_t bytes_read = 0;
    struct read_options options = run->options->read;
    const struct sample_listener listener = {stream_sample, run};
    options.progress_bytes = &bytes_read;
    if (run->plan->report->streams) {
        run->sample_writer =
            sample_writer_new(run->output.stream, run->plan->format->syntax, &run->result);
        options.listener = &listener;
    }
    struct progress *progress =
        run->sample_writer ? NULL : progress_start(&run->plan->paths, &bytes_read);
    bool ok = read_inputs(run->view.profile, &run->plan->paths, &options, err);
    progress_stop(progress);
    if (ok)
        advise_on_reading(&run->notes, run->view.profile);
    return ok && check_inputs(run->view.profile, run->plan, run->options, err);
}

/* Stacks with inlined frames would neither merge nor compare with the same stacks without. */
static void agree_on_inlining(struct run *run)
{
    const struct input *with = NULL, *without = NULL;
    for (size_t i = run->view.profile->inputs.count; i-- > 0;) {
        const struct input *input = &run->view.profile->inputs.items[i];
        if (input->samples_kept)
            *(input->fields & FIELD_INLINED ? &with : &without) = input;
    }
    if (!with || !without || run->options->select.no_inline || run->sample_writer)
        return;
    run->options->select.no_inline = true;
    notes_add(&run->notes,
              "note: %s has inlined frames and %s has none, so --no-inline applies to all",
              with->path, without->path);
}

static bool select_stage(struct run *run, struct error *err)
{
    struct view *view = &run->view;
    if (!weighing_settle(view->profile, run->options->write.weight, &view->weighing, err))
        return false;
    run->health = health_measure(view->profile, run->plan->report->counts_frames);
    agree_on_inlining(run);
    return selector_run(run->selector, err) && check_view(view, err) &&
           check_forgotten_input(&run->options->select.symbols, view, err);
}

static bool write_stage(struct run *run, struct error *err)
{
    advise_on_result(&run->notes, &run->result, run->plan, run->options);
    /* On a terminal, notes are seen if they come last. A pipe may end us before then. */
    if (!run->options->write.terminal.is_terminal)
        message_print_notes(&run->notes, &run->printed_notes);
    if (run->sample_writer)
        sample_writer_finish(run->sample_writer);
    else
        write_result(run->output.stream, run->plan->format, &run->result);
    return output_commit(&run->output, err);
}

bool run_plan(struct plan *plan, struct options *options, enum exit_status *status,
              struct error *err)
{
    struct run run = {plan, options};
    run.view = (struct view){profile_new(), .threads = options->read.threads,
                             .baseline_inputs = plan->baseline_inputs};
    run.result =
        (struct result){&run.view, &options->write, plan->report, &run.health, .notes = &run.notes};

    /* What can be refused at once comes first, before a long recording or a long read. */
    run.selector = selector_new(&options->select, &run.view, err);
    bool ok = run.selector && output_open(&run.output, plan, options, err) &&
              record_stage(&run, err) && read_stage(&run, err) && select_stage(&run, err) &&
              gate_judge(&options->gate, &run.result, status, err) && write_stage(&run, err);
    message_print_notes(&run.notes, &run.printed_notes);
    if (!ok && run.recording.wait_status)
        message_print(err->message);
    ok = recording_check_command(&run.recording, err) && ok;

    recording_remove(&run.recording);
    output_abandon(&run.output);
    sample_writer_free(run.sample_writer);
    gate_release(&run.result);
    selector_free(run.selector);
    view_release(&run.view);
    profile_free(run.view.profile);
    notes_release(&run.notes);
    return ok;
}
