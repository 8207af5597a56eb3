#include "cli/advice.h"

#include <inttypes.h>
#include <math.h>

#include "analyze/frameless.h"
#include "analyze/health.h"
#include "analyze/near_names.h"
#include "base/escape.h"
#include "profile/event.h"

#define LISTED_SHARES 8
#define LISTED_FUNCTIONS 3
#define SAMPLES_PER_HARMLESS_LOSS 200 /* no share could be off by more than half a point */
#define FEW_SAMPLES 100
#define MIXED_PERCENT 10 /* of samples with a program's functions among its runtime's */

void append_shares(struct buffer *text, share_list list, uint64_t whole)
{
    for (size_t i = 0; i < MIN(list.count, LISTED_SHARES); i++) {
        const struct share *share = &list.items[i];
        buffer_printf(text, "%s%s ", i ? ", " : "", *share->name ? share->name : "''");
        if (whole)
            buffer_printf(text, "(%.1f%%)", percent_of(share->amount.samples, whole));
        else
            buffer_printf(text, "(%" PRIu64 " sample%s)", share->amount.samples,
                          share->amount.samples == 1 ? "" : "s");
    }
    if (list.count > LISTED_SHARES)
        buffer_printf(text, " and %zu more", list.count - LISTED_SHARES);
    free(list.items);
}

/* Adds the text as a note, and releases it. */
static void add_note(struct notes *notes, struct buffer *text)
{
    notes_add(notes, "%s", buffer_text(text));
    buffer_release(text);
}

static void warn_of_incidents(struct notes *notes, const struct profile *profile, bool lost)
{
    uint64_t count = 0;
    struct buffer place = {0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        const struct incidents *incidents = lost ? &input->lost_events : &input->unread_lines;
        if (!incidents->count || !input_samples_seen(input) ||
            (lost && incidents->count < input_samples_seen(input) / SAMPLES_PER_HARMLESS_LOSS))
            continue;
        if (!count && incidents->first_line)
            buffer_printf(&place, "first at line %" PRIu64 " of %s", incidents->first_line,
                          input->path);
        else if (!count)
            buffer_printf(&place, "first in %s", input->path);
        count += incidents->count;
    }
    if (count && lost)
        notes_add(notes,
                  "warning: perf lost %" PRIu64
                  " event%s (%s), so busy moments count for too little; record "
                  "at a lower frequency, or give perf a larger -m",
                  count, count == 1 ? "" : "s", buffer_text(&place));
    else if (count)
        notes_add(notes, "warning: %" PRIu64 " line%s not understood (%s)", count,
                  count == 1 ? " was" : "s were", buffer_text(&place));
    buffer_release(&place);
}

void advise_on_reading(struct notes *notes, const struct profile *profile,
                       const struct read_options *options)
{
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct notes *own = &profile->inputs.items[i].notes;
        for (size_t k = 0; k < own->lines.count; k++)
            notes_add(notes, "%s", own->lines.items[k]);
    }
    warn_of_incidents(notes, profile, false);
    warn_of_incidents(notes, profile, true);

    bool has_recording = false;
    for (size_t i = 0; i < profile->inputs.count; i++)
        has_recording |= span_is(span_of(profile->inputs.items[i].kind), "perf.data");
    if (!has_recording && (options->symfs || options->kallsyms))
        notes_add(notes, "note: %s does nothing, since no input is a perf.data",
                  options->symfs ? "--symfs" : "--kallsyms");
}

/* Returns whether every input has the names that a check of health needs. */
static bool warn_of_fields(struct notes *notes, const struct view *view)
{
    const struct input *empty = NULL;
    const struct metric *no_symbols = NULL, *no_chains = NULL;
    for (size_t i = view->profile->inputs.count; i-- > 0;) {
        const struct metric *metric = first_column(view)->metrics[i];
        unsigned lacked = metric && metric->counts.kept ? ~metric_fields(metric) : 0;
        empty = metric ? empty : &view->profile->inputs.items[i];
        no_symbols = lacked & FIELD_SYM ? metric : no_symbols;
        no_chains = lacked & FIELD_CALLCHAIN ? metric : no_chains;
    }
    if (empty)
        notes_add(notes, "warning: %s has no samples", empty->path);
    if (no_symbols)
        notes_add(notes,
                  "warning: %s has no symbols; add the field%s, as in `perf script -F comm,ip,sym`",
                  no_symbols->input->path,
                  metric_fields(no_symbols) & FIELD_IP ? " sym" : "s ip and sym");
    if (no_chains)
        notes_add(notes,
                  "warning: %s has no call chains, so no function has a caller; record with `perf "
                  "record -g`",
                  no_chains->input->path);
    return !no_symbols;
}

static void note_runtime(struct notes *notes, const struct query *query,
                         const struct health *health)
{
    if (query->no_runtime && !health->has_own_functions)
        notes_add(notes, "note: --no-runtime finds no functions of Python, JavaScript, Java or the "
                         "like, so every stack is [runtime]");
    else if (!query->no_runtime && health->mixed_percent >= MIXED_PERCENT)
        notes_add(notes, "note: --no-runtime hides the runtime, and shows only the program's own "
                         "functions");
}

static void warn_of_health(struct notes *notes, const struct view *view, bool has_percentages)
{
    struct health health = health_measure(view, false);
    for (const struct finding *finding = health.findings; finding < health.findings + FAULT_KINDS;
         finding++)
        if (finding->is_serious)
            notes_add(notes, "warning: %.0f%% of samples %s; %s", finding->percent,
                      finding->symptom, finding->cure);
    if (has_percentages || view->query->no_runtime)
        note_runtime(notes, view->query, &health);
}

static void note_hidden_caller(struct notes *notes, const struct view *view)
{
    const struct query *query = view->query;
    bool shows_callers = query->reverse || query->use == SYMBOL_PICKS;
    const char *root =
        shows_callers && !query->no_repair && !query->no_runtime ? find_frameless_root(view) : NULL;
    if (!root)
        return;
    struct buffer text = {0};
    buffer_add(&text, "note: ");
    append_brief(&text, root);
    buffer_add(&text,
               " may have no frame of its own, and frame pointers then skip its caller; text "
               "cannot be repaired, so if it was recorded with -g, read the perf.data itself");
    add_note(notes, &text);
}

static void note_event(struct notes *notes, const struct view *view, bool is_named)
{
    const struct column *column = first_column(view);
    share_list events = overview_events(view->profile);
    size_t others = 0;
    for (size_t i = 0; !view->query->events.count && i < events.count; i++)
        if (!overview_shows_event(view, events.items[i].name))
            events.items[others++] = events.items[i];
    events.count = others;
    struct buffer text = {0};
    buffer_printf(&text, "note: showing %s", span_of(column->event).data);
    if (column_needs_naming(column) && column->weighing.unit != column->event)
        buffer_printf(&text, ", in %s", column->weighing.unit);
    buffer_add(&text, others ? "; --event chooses from the rest: " : "");
    append_shares(&text, events, 0);
    if (others || (!is_named && column_needs_naming(column)))
        add_note(notes, &text);
    buffer_release(&text);

    if (column->weighing.periods_vary &&
        span_is(span_of(column->weighing.unit), column->event ? column->event : UNIT_EVENTS) &&
        view->query->weight == WEIGHT_DEFAULT)
        notes_add(notes, "note: periods vary, so percentages are weighted by period; --weight "
                         "samples counts each sample as 1");
}

static void warn_of_waits(struct notes *notes, const struct input *input,
                          const struct sample_filter *filter)
{
    const struct wait_facts *waits = &input->waits;
    if (2 * waits->stackless_ns > waits->all_ns)
        notes_add(notes,
                  "warning: %.0f%% of the time waited has no stack. That needs `perf record -e "
                  "context-switches/period=1/`, "
                  "which others than root get after `sudo sysctl kernel.perf_event_paranoid=1`; a "
                  "wait that began before the recording has none",
                  percent_of(waits->stackless_ns, waits->all_ns));
    if (waits->dropped_ns > waits->all_ns / SAMPLES_PER_HARMLESS_LOSS)
        notes_add(notes,
                  "warning: %.3f s of waits are left out, since records were lost during them",
                  (double)waits->dropped_ns / NS_PER_SECOND);
    if (waits->idle_threads > 1 && 2 * waits->idle_ns > waits->all_ns && !filter->tids.count &&
        !filter->commands.count)
        notes_add(notes,
                  "note: %.0f%% of the time waited is in %zu threads that hardly ran; --tid %s "
                  "keeps only the busy ones",
                  percent_of(waits->idle_ns, waits->all_ns), waits->idle_threads,
                  waits->busy_threads);
}

static uint64_t samples_of(share_list list)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < list.count; i++)
        samples += list.items[i].amount.samples;
    return samples;
}

static void note_other_commands(struct notes *notes, const struct view *view)
{
    share_list wanted = overview_commands_seen(view, true),
               others = overview_commands_seen(view, false);
    uint64_t kept = samples_of(wanted), all = kept + samples_of(others);
    struct buffer text = {0};
    buffer_printf(&text, "note: --exe keeps %.1f%% of the samples, and leaves out ",
                  percent_of(kept, all));
    append_shares(&text, others, all);
    if (kept < all)
        add_note(notes, &text);
    buffer_release(&text);
    free(wanted.items);
}

/* The symbol itself, if it is one function's whole name and needs no quoting in a pattern. */
static const char *exact_name(const struct view *view, const struct symbol_count *count)
{
    for (size_t i = 0; !strpbrk(count->symbol, "\\^$.[]|()?*+{}'") && i < count->functions.count;
         i++)
        if (strcmp(function_name(view, count->functions.items[i].function), count->symbol) == 0)
            return count->symbol;
    return "NAME";
}

static void note_no_match(struct notes *notes, const struct view *view, const char *symbol)
{
    struct buffer text = {0};
    buffer_printf(&text, "note: no function matches '%s'", symbol);
    append_near_names(&text, view, symbol);
    add_note(notes, &text);
}

static void note_symbol(struct notes *notes, const struct view *view,
                        const struct symbol_count *count)
{
    struct buffer text = {0};
    size_t functions = count->functions.count;
    uint64_t samples = 0;
    for (size_t i = 0; i < view->columns.count; i++)
        samples |= count->amounts[i].samples;
    if (!samples) {
        note_no_match(notes, view, count->symbol);
    } else if (functions > 1) {
        buffer_printf(&text, "note: '%s' matches %zu functions: ", count->symbol, functions);
        for (size_t i = 0; i < MIN(functions, LISTED_FUNCTIONS); i++) {
            append_brief(&text, function_name(view, count->functions.items[i].function));
            buffer_printf(
                &text, " (%.1f%%)%s",
                percent_of(count->functions.items[i].weight, first_column(view)->all.weight),
                i + 1 < functions ? ", " : "");
        }
        buffer_printf(&text, "%s; -E '^%s$' matches just one",
                      functions > LISTED_FUNCTIONS ? "..." : "", exact_name(view, count));
    }
    if (text.size)
        add_note(notes, &text);
    if (samples && view->event_count > 1 && !count->amounts->samples && view->symbol)
        notes_add(notes,
                  "note: '%s' is in no sample of the first event, which chooses the rows; give "
                  "another --event first",
                  count->symbol);
    if (samples)
        note_twin(notes, view, count->symbol);
}

static void warn_of_few_samples(struct notes *notes, const struct view *view)
{
    /* The 95% interval of a share near one half. */
    uint64_t samples = first_column(view)->shown.samples;
    if (samples && samples < FEW_SAMPLES)
        notes_add(notes,
                  "warning: these percentages rest on only %" PRIu64
                  " sample%s and may be %.0f points off; "
                  "record for longer, or sample more often",
                  samples, samples == 1 ? "" : "s", 98 / sqrt((double)samples));
}

static bool shows_percentages(const struct document *document)
{
    const struct report *report = document->report;
    return report->sections.count || report->flame;
}

void advise_on_documents(struct notes *notes, const struct document *documents, size_t count,
                         struct amount shown, const struct plan *plan)
{
    const struct view *view = documents->report->view;
    bool is_named = true, has_percentages = false;
    for (size_t i = 0; i < count; i++) {
        const struct view *other = documents[i].report->view;
        view = view->query->is_for_saving ? other : view;
        is_named &= document_names_event(&documents[i]);
        has_percentages |= shows_percentages(&documents[i]);
    }
    /* The view of `samples` may be only their last part, and then tells nothing of shares. */
    bool is_whole = plan->kind->make != make_samples;
    if (warn_of_fields(notes, view) && is_whole && plan->kind->make != make_info)
        warn_of_health(notes, view, has_percentages);
    if (is_whole && has_percentages)
        note_hidden_caller(notes, view);
    note_event(notes, view, is_named);
    bool has_waits = event_has_waits(first_column(view)->event);
    if (has_waits)
        warn_of_waits(notes, &view->profile->inputs.items[view->profile->inputs.count - 1],
                      &plan->read.filter);
    if (first_column(view)->event && event_is_switch(first_column(view)->event))
        notes_add(notes, "note: these samples count waits, however long each was; --event off-cpu "
                         "gives their time, if they were recorded with --switch-events");
    note_other_commands(notes, view);
    for (size_t i = 0; (is_whole || !shown.samples) && i < view->symbols.count; i++)
        note_symbol(notes, view, &view->symbols.items[i]);
    for (size_t i = 0; view->keeps_no_frame && i < view->query->onlys.count; i++)
        note_no_match(notes, view, view->query->onlys.items[i]);
    for (size_t i = 0; i < view->budgets.count; i++)
        note_symbol(notes, view, &view->budgets.items[i]);
    if (has_percentages && !plan_judges(plan) && !has_waits)
        warn_of_few_samples(notes, view);
}
