#include "cli/advice.h"

#include <inttypes.h>
#include <math.h>

#include "analyze/near_names.h"

#define LISTED_SHARES 8
#define LISTED_FUNCTIONS 3
#define LISTED_NAME_BYTES 60
#define FEW_SAMPLES 100

static void append_name(struct buffer *text, const char *name)
{
    size_t size = strlen(name), shown = MIN(size, LISTED_NAME_BYTES);
    while (shown && (name[shown] & 0xc0) == 0x80)
        shown--;
    buffer_printf(text, "%.*s%s", (int)shown, name, shown < size ? "..." : "");
}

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

void append_near_names(struct buffer *text, const struct view *view, const char *symbol)
{
    const char *names[MOST_NEAR_NAMES];
    size_t count = near_names(view, symbol, names);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(text, "%s'", !i ? "; did you mean " : i + 1 < count ? ", " : " or ");
        append_name(text, names[i]);
        buffer_printf(text, "'%s", i + 1 < count ? "" : "?");
    }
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
        if (!incidents->count || !input->samples_seen)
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
                  "with a lower -F or a larger -m",
                  count, count == 1 ? "" : "s", buffer_text(&place));
    else if (count)
        notes_add(notes, "warning: %" PRIu64 " line%s not understood (%s)", count,
                  count == 1 ? " was" : "s were", buffer_text(&place));
    buffer_release(&place);
}

void advise_on_reading(struct notes *notes, const struct profile *profile)
{
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct notes *own = &profile->inputs.items[i].notes;
        for (size_t k = 0; k < own->lines.count; k++)
            notes_add(notes, "%s", own->lines.items[k]);
    }
    warn_of_incidents(notes, profile, false);
    warn_of_incidents(notes, profile, true);
}

/* Returns whether every input has the names that a check of health needs. */
static bool warn_of_fields(struct notes *notes, const struct profile *profile)
{
    const struct input *empty = NULL, *no_symbols = NULL, *no_chains = NULL;
    for (size_t i = profile->inputs.count; i-- > 0;) {
        const struct input *input = &profile->inputs.items[i];
        if (!input->samples_seen)
            empty = input;
        if (input->samples_kept && !(input->fields & FIELD_SYM))
            no_symbols = input;
        if (input->samples_kept && !(input->fields & FIELD_CALLCHAIN))
            no_chains = input;
    }
    if (empty)
        notes_add(notes, "warning: %s has no samples", empty->path);
    if (no_symbols)
        notes_add(notes,
                  "warning: %s has no symbols; add the field%s, as in `perf script -F comm,ip,sym`",
                  no_symbols->path, no_symbols->fields & FIELD_IP ? " sym" : "s ip and sym");
    if (no_chains)
        notes_add(notes,
                  "warning: %s has no call chains, so no function has a caller; record with `perf "
                  "record -g`",
                  no_chains->path);
    return !no_symbols;
}

static void note_other_events(struct notes *notes, const struct profile *profile)
{
    share_list events = overview_events(profile);
    size_t others = 0;
    for (size_t i = 0; i < events.count; i++)
        if (events.items[i].name != profile->event)
            events.items[others++] = events.items[i];
    events.count = others;
    struct buffer text = {0};
    buffer_printf(
        &text, "note: showing %s; --event chooses from the rest: ", span_of(profile->event).data);
    append_shares(&text, events, 0);
    if (others)
        add_note(notes, &text);
    buffer_release(&text);
}

static void note_other_commands(struct notes *notes, const struct profile *profile)
{
    uint64_t all = 0, kept = 0;
    for (size_t i = 0; i < profile->census.count; i++) {
        const struct census_row *row = &profile->census.items[i];
        all += row->of_event ? row->samples : 0;
        kept += row->of_event && row->of_command ? row->samples : 0;
    }
    if (kept == all)
        return;
    struct buffer text = {0};
    buffer_printf(&text, "note: --exe keeps %.1f%% of the samples, and leaves out ",
                  percent_of(kept, all));
    append_shares(&text, overview_commands_seen(profile, true), all);
    add_note(notes, &text);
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

static void note_symbol(struct notes *notes, const struct view *view,
                        const struct symbol_count *count)
{
    struct buffer text = {0};
    size_t functions = count->functions.count;
    if (!count->amount.samples && !view->baseline_shown.samples) {
        buffer_printf(&text, "note: no function matches '%s'", count->symbol);
        append_near_names(&text, view, count->symbol);
    } else if (functions > 1) {
        buffer_printf(&text, "note: '%s' matches %zu functions: ", count->symbol, functions);
        for (size_t i = 0; i < MIN(functions, LISTED_FUNCTIONS); i++) {
            append_name(&text, function_name(view, count->functions.items[i].function));
            buffer_printf(&text, " (%.1f%%)%s",
                          percent_of(count->functions.items[i].weight, view->all.weight),
                          i + 1 < functions ? ", " : "");
        }
        buffer_printf(&text, "%s; -E '^%s$' matches just one",
                      functions > LISTED_FUNCTIONS ? "..." : "", exact_name(view, count));
    }
    if (text.size)
        add_note(notes, &text);
}

static void warn_of_few_samples(struct notes *notes, const struct view *view)
{
    /* The 95% interval of a share near one half. */
    uint64_t samples = view->shown.samples;
    if (samples && samples < FEW_SAMPLES)
        notes_add(notes,
                  "warning: these percentages rest on only %" PRIu64
                  " sample%s and may be %.0f points off; "
                  "record for longer, or with a higher -F",
                  samples, samples == 1 ? "" : "s", 98 / sqrt((double)samples));
}

void advise_on_result(struct notes *notes, const struct result *result, const struct plan *plan,
                      const struct options *options)
{
    const struct view *view = result->view;
    bool has_symbols = warn_of_fields(notes, view->profile);
    for (size_t i = 0; has_symbols && !plan->report->counts_frames && i < FAULT_KINDS; i++) {
        const struct finding *finding = &result->health->findings[i];
        if (finding->is_serious)
            notes_add(notes, "warning: %.0f%% of samples %s; %s", finding->percent,
                      finding->symptom, finding->cure);
    }
    if (!options->read.filter.event)
        note_other_events(notes, view->profile);
    note_other_commands(notes, view->profile);
    if (view->weighing.by_period && view->weighing.periods_vary &&
        options->write.weight == WEIGHT_DEFAULT)
        notes_add(notes, "note: periods vary, so percentages are weighted by period; --weight "
                         "samples counts each sample as 1");
    for (size_t i = 0; i < view->symbols.count; i++)
        note_symbol(notes, view, &view->symbols.items[i]);
    for (size_t i = 0; i < view->budgets.count; i++)
        note_symbol(notes, view, &view->budgets.items[i]);
    if (plan->format->shows_percentages && !plan->report->streams && !result->comparison)
        warn_of_few_samples(notes, view);
}
