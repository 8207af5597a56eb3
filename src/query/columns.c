#include "query/columns.h"

#include <inttypes.h>

#include "profile/event.h"

#define LISTED_EVENTS 8

/* Ends the message with the input's events. */
static bool fail_with_events(const struct input *input, struct error *err)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s; choose with --event from: ", err->message);
    size_t listed = 0;
    for (size_t i = 0; i < input->metrics.count; i++) {
        const struct metric *metric = input->metrics.items[i];
        if (metric->event && metric->counts.seen && listed++ < LISTED_EVENTS)
            buffer_printf(&text, "%s%s (%" PRIu64 " sample%s)", listed > 1 ? ", " : "",
                          metric->event, metric->counts.seen, metric->counts.seen == 1 ? "" : "s");
    }
    if (listed > LISTED_EVENTS)
        buffer_printf(&text, " and %zu more", listed - LISTED_EVENTS);
    error_set(err, "%s", buffer_text(&text));
    buffer_release(&text);
    return false;
}

static const struct metric *first_with_samples(const struct input *input, bool is_named)
{
    for (size_t i = 0; i < input->metrics.count; i++)
        if (input->metrics.items[i]->counts.seen && !!input->metrics.items[i]->event == is_named)
            return input->metrics.items[i];
    return NULL;
}

/* Among events of one name, those of the code that is asked for come first: cycles:u or cycles:k.
 */
static unsigned closeness(const char *wanted, const char *event)
{
    enum likeness likeness = event_likeness(wanted, event);
    return likeness ? 2 * likeness + (event_levels(wanted) == event_levels(event)) : 0;
}

/* Leaves *found NULL for an input with no samples. One that names no event goes with the default.
 */
static bool find_metric(const struct input *input, const char *wanted, bool is_default,
                        const struct metric **found, struct error *err)
{
    const struct metric *unnamed = first_with_samples(input, false);
    *found = NULL;
    if (!first_with_samples(input, true)) {
        *found = unnamed;
        return !unnamed || is_default ||
               fail(err,
                    "--event needs the field event, which %s lacks: give perf.data itself, or the "
                    "output of `perf script -F +event`",
                    input->path);
    }
    unsigned best = 0, ties = 0;
    for (size_t i = 0; i < input->metrics.count; i++) {
        const struct metric *metric = input->metrics.items[i];
        unsigned score = metric->counts.seen ? closeness(wanted, metric->event) : 0;
        ties = score > best ? 0 : ties + (score == best);
        *found = score > best ? metric : *found;
        best = MAX(best, score);
    }
    if (unnamed && is_default)
        error_set(err, "%s has samples that name no event, and others that do", input->path);
    else if (!best && event_has_waits(wanted))
        error_set(
            err,
            "%s does not show %s: record with `--event %s --run`, or with `perf record "
            "--switch-events -e cpu-clock "
            "-e context-switches/period=1/`, whose text needs `perf script --show-switch-events`",
            input->path,
            span_is(span_of(wanted), EVENT_WALL) ? "both waits and time on the CPU" : "waits",
            wanted);
    else if (!best)
        error_set(err, "%s has no samples of the event %s", input->path, wanted);
    else if (ties)
        error_set(err, "%s has several events that could be %s", input->path, wanted);
    return (best && !ties && !(unnamed && is_default)) || fail_with_events(input, err);
}

/* Inputs may leave out the kernel where others do not. A user who names the code gets no other. */
static bool check_levels(struct view *view, const struct column *column, const char *asked,
                         struct error *err)
{
    const struct metric *first = NULL, *other = NULL;
    bool has_levels = !event_levels(asked);
    for (size_t i = view->profile->inputs.count; i-- > 0;) {
        const struct metric *metric = column->metrics[i];
        if (!metric || !metric->event)
            continue;
        first = metric;
        other = event_levels(metric->event) != event_levels(column->event) ? metric : other;
        has_levels |= event_levels(metric->event) == event_levels(asked);
    }
    if (other)
        notes_add(&view->notes, "warning: %s has %s and %s has %s, which sample different code",
                  first->input->path, first->event, other->input->path, other->event);
    if (has_levels || !first)
        return true;
    error_set(err, "%s has no samples of the event %s", first->input->path, asked);
    return fail_with_events(first->input, err);
}

/* Rows know their event by its name alone, so a name must mean one column in every input. */
static bool claim_names(struct view *view, const struct column *column, struct interner *owners,
                        struct error *err)
{
    const struct profile *profile = view->profile;
    struct interner names = {0};
    bool ok = true;
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (column->metrics[i])
            interner_put(&names, (const void *)&column->metrics[i]->event, sizeof(char *), NULL);
    for (size_t i = 0; ok && i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        for (size_t k = 0; ok && k < input->metrics.count; k++) {
            const struct metric *metric = input->metrics.items[k];
            const void *key = (const void *)&metric->event;
            if (!metric->counts.seen || !interner_find(&names, key, sizeof(char *)))
                continue;
            if (metric != column->metrics[i] || interner_find(owners, key, sizeof(char *))) {
                error_set(err, "%s would count %s twice", input->path, span_of(metric->event).data);
                ok = fail_with_events(input, err);
            }
        }
    }
    for (size_t i = 0; ok && i < profile->inputs.count; i++)
        if (column->metrics[i])
            interner_put(owners, (const void *)&column->metrics[i]->event, sizeof(char *), NULL)
                ->value = (uint32_t)view->columns.count;
    interner_release(&names);
    return ok;
}

/* `asked` is NULL for an event that the user did not name. */
static bool add_column(struct view *view, const char *wanted, const char *asked,
                       struct interner *owners, struct error *err)
{
    const struct profile *profile = view->profile;
    const struct query *query = view->query;
    const struct metric **metrics =
        arena_alloc(&view->arena, profile->inputs.count * sizeof(struct metric *));
    struct column column = {wanted, .metrics = metrics, .first_run = query->baseline_runs,
                            .run_count = profile->inputs.count - query->baseline_runs};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        if (!find_metric(&profile->inputs.items[i], wanted, !asked && !view->columns.count,
                         &metrics[i], err))
            return false;
        column.event = column.event || !metrics[i] ? column.event : metrics[i]->event;
    }
    if (!check_levels(view, &column, asked, err) ||
        !weighing_settle(profile, metrics, column.event, query->weight, &column.weighing,
                         &view->notes, err) ||
        !claim_names(view, &column, owners, err))
        return false;
    if (asked && event_names_core(asked))
        notes_add(&view->notes, "note: all kinds of core add up, also for %s; --cpu chooses some",
                  asked);
    ARRAY_PUSH(view->columns, column);
    return true;
}

static void add_other_events(struct view *view, struct interner *owners)
{
    const struct profile *profile = view->profile;
    struct interner tried = {0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        for (size_t k = 0; k < profile->inputs.items[i].metrics.count; k++) {
            const struct metric *metric = profile->inputs.items[i].metrics.items[k];
            const void *key = (const void *)&metric->event;
            bool is_new = false;
            struct error err;
            if (metric->event && metric->counts.kept && !interner_find(owners, key, sizeof(char *)))
                interner_put(&tried, key, sizeof(char *), &is_new);
            if (is_new && !add_column(view, metric->event, NULL, owners, &err))
                notes_add(&view->notes, "warning: %s is not saved, since %.*s", metric->event,
                          (int)strcspn(err.message, ";"), err.message);
        }
    }
    interner_release(&tried);
}

static bool has_event(const struct input *input, const char *event)
{
    for (size_t i = 0; i < input->metrics.count; i++)
        if (input->metrics.items[i]->counts.seen &&
            span_is(span_of(input->metrics.items[i]->event), event))
            return true;
    return false;
}

/* That of the first input that names any. */
static const char *default_event(const struct profile *profile, const struct query *query)
{
    bool takes_wall = query->prefers_wall;
    for (size_t i = 0; i < profile->inputs.count; i++)
        takes_wall = takes_wall && has_event(&profile->inputs.items[i], EVENT_WALL);
    if (takes_wall)
        return EVENT_WALL;
    const struct metric *first = NULL;
    for (size_t i = 0; !first && i < profile->inputs.count; i++)
        first = first_with_samples(&profile->inputs.items[i], true);
    return first ? first->event : NULL;
}

static void add_baselines(struct view *view)
{
    for (size_t i = 0; i < view->event_count; i++) {
        struct column before = view->columns.items[i];
        before.run_count = before.first_run;
        before.first_run = 0;
        ARRAY_PUSH(view->columns, before);
    }
    for (size_t i = 0; i < view->event_count; i++)
        view->columns.items[i].baseline = &view->columns.items[view->event_count + i];
}

bool columns_choose(struct view *view, struct error *err)
{
    const struct profile *profile = view->profile;
    const struct query *query = view->query;
    struct interner owners = {0}; /* an event's name, to its column */
    bool ok =
        query->events.count || add_column(view, default_event(profile, query), NULL, &owners, err);
    for (size_t i = 0; ok && i < query->events.count; i++)
        ok = add_column(view, query->events.items[i], query->events.items[i], &owners, err);
    if (ok && query->is_for_saving)
        add_other_events(view, &owners);
    view->event_count = view->columns.count;
    if (query->baseline_runs)
        add_baselines(view);

    view->column_of = NEW(uint32_t, profile->contexts.count);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        const struct interned *owner =
            interner_find(&owners, (const void *)&context->event, sizeof(char *));
        size_t side = context->run < query->baseline_runs ? view->event_count : 0;
        view->column_of[i] = owner ? owner->value + (uint32_t)side : NO_COLUMN;
    }
    interner_release(&owners);
    return ok;
}
