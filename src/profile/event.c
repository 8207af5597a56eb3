#include "profile/event.h"

#include "base/buffer.h"

#define MODIFIERS "ukhIGHpPSDWebRX" /* from perf-list(1) */

struct event_parts {
    struct span pmu, stem, terms, modifiers;
};

static bool is_in(struct span word, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_is(word, list[i]))
            return true;
    return false;
}

/* These say how an event is sampled. Any other term says which event it is. */
static bool is_sampling_term(struct span term)
{
    static const char *const terms[] = {
        "period",     "freq",       "branch_type", "time", "call-graph",     "stack-size",
        "no-inherit", "inherit",    "max-stack",   "nr",   "overwrite",      "no-overwrite",
        "percore",    "aux-output", "aux-action",  "cpu",  "aux-sample-size"};
    return !term.size || is_in(span_split(&term, '='), terms, COUNT_OF(terms));
}

/* Moves a final ":ppp" to the modifiers. The name of a tracepoint has other letters. */
static void take_modifiers(struct span *name, struct event_parts *parts)
{
    const char *colon = span_find_last(*name, ':');
    for (const char *at = colon; at && ++at < span_end(*name);)
        if (!strchr(MODIFIERS, *at))
            return;
    if (colon) {
        parts->modifiers = span_between(colon + 1, span_end(*name));
        *name = span_between(name->data, colon);
    }
}

/* STEM[:MODIFIERS], STEM/TERMS/MODIFIERS or PMU/STEM[,TERMS]/MODIFIERS */
static struct event_parts parts_of(struct span name)
{
    struct event_parts parts = {.stem = span_split(&name, '/')};
    parts.terms = span_split(&name, '/');
    span_drop_prefix(&name, ":");
    parts.modifiers = name;
    take_modifiers(&parts.terms, &parts);
    const char *start = NULL, *end = NULL;
    for (struct span rest = parts.terms; rest.size;) {
        struct span term = span_split(&rest, ',');
        if (!is_sampling_term(term)) {
            start = start ? start : term.data;
            end = span_end(term);
        }
    }
    if (start) {
        parts.pmu = parts.stem;
        parts.stem = span_between(start, end);
    }
    take_modifiers(&parts.stem, &parts);
    return parts;
}

/* Intel's cpu_core, cpu_atom and cpu_lowpower; armv8_cortex_a55; apple_firestorm_pmu. */
static bool is_kind_of_core(struct span pmu)
{
    return span_starts_with(pmu, "cpu_") || span_has_shape(pmu, "armv9") ||
           span_starts_with(pmu, "apple_");
}

bool event_names_core(const char *event)
{
    return is_kind_of_core(parts_of(span_of(event)).pmu);
}

const char *event_name(struct profile *profile, struct span recorded)
{
    struct event_parts parts = parts_of(recorded);
    if (!is_kind_of_core(parts.pmu))
        return profile_string(profile, recorded);

    struct buffer name = {0};
    buffer_printf(&name, "%.*s%s%.*s", SPAN_ARGS(parts.stem), parts.modifiers.size ? ":" : "",
                  SPAN_ARGS(parts.modifiers));
    const char *event = profile_string(profile, buffer_span(&name));
    buffer_release(&name);
    return event;
}

static struct span usual_stem(const char *event)
{
    static const char *const aliases[][2] = {
        {"task-clock", "cpu-clock"},         {"cpu-cycles", "cycles"},  {"cpu_cycles", "cycles"},
        {"branch-instructions", "branches"}, {"faults", "page-faults"}, {"cs", "context-switches"},
        {"migrations", "cpu-migrations"}};
    struct span stem = parts_of(span_of(event)).stem;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (span_is(stem, aliases[i][0]))
            return span_of(aliases[i][1]);
    return stem;
}

enum likeness event_likeness(const char *a, const char *b)
{
    if (!a || !b)
        return a == b ? EVENTS_SAME : EVENTS_DIFFER;
    if (strcmp(a, b) == 0)
        return EVENTS_SAME;
    if (span_equal(parts_of(span_of(a)).stem, parts_of(span_of(b)).stem))
        return EVENTS_SAME_STEM;
    return span_equal(usual_stem(a), usual_stem(b)) ? EVENTS_ALIKE : EVENTS_DIFFER;
}

unsigned event_levels(const char *event)
{
    struct span modifiers = parts_of(span_of(event)).modifiers;
    unsigned levels = 0;
    for (unsigned i = 0; i < strlen("ukh"); i++)
        levels |= span_find_last(modifiers, "ukh"[i]) ? 1U << i : 0;
    return levels;
}

bool event_is_clock(const char *event)
{
    return span_is(usual_stem(event), "cpu-clock");
}

bool event_is_timelike(const char *event)
{
    static const char *const stems[] = {"cpu-clock", "cycles", "ref-cycles", "cpu", "wall"};
    return is_in(usual_stem(event), stems, COUNT_OF(stems));
}

bool event_has_waits(const char *event)
{
    return span_is(span_of(event), EVENT_WALL) || span_is(span_of(event), EVENT_OFF_CPU);
}

bool events_have_waits(const string_list *events)
{
    bool have_waits = false;
    for (size_t i = 0; i < events->count; i++)
        have_waits |= event_has_waits(events->items[i]);
    return have_waits;
}

bool event_is_switch(const char *event)
{
    return span_is(usual_stem(event), "context-switches") ||
           span_is(usual_stem(event), "sched:sched_switch");
}
