#include "read/pprof/sample_types.h"

#include <math.h>

#include "profile/event.h"

struct sample_type {
    struct span name, unit;
    size_t count; /* for a type of periods: the one that counts its samples */
    bool counts_samples, is_used;
};

static bool read_type(const Pprof__Profile *message, const Pprof__ValueType *value,
                      struct sample_type *type, struct error *err)
{
    *type = (struct sample_type){span_of(""), span_of(""), NO_VALUE};
    if (value && !(pprof_string(message, value->type, &type->name, err) &&
                   pprof_string(message, value->unit, &type->unit, err)))
        return false;
    type->counts_samples =
        span_is(type->name, PPROF_SAMPLES) || span_drop_prefix(&type->name, PPROF_SAMPLES_OF);
    return true;
}

/* Go writes samples/count beside cpu/nanoseconds, and alloc_objects/count before alloc_space/bytes.
 */
static void pair_types(struct sample_type *types, size_t count)
{
    size_t samples = NO_VALUE;
    for (size_t i = count; i-- > 0;)
        samples = span_is(types[i].name, PPROF_SAMPLES) ? i : samples;
    for (size_t i = 0; i < count; i++) {
        const struct sample_type *before = i ? &types[i - 1] : NULL;
        if (types[i].counts_samples)
            continue;
        types[i].count = before && before->counts_samples && span_equal(before->name, types[i].name)
                             ? i - 1
                         : samples != NO_VALUE                               ? samples
                         : span_is(types[i].unit, PPROF_UNIT_COUNT)          ? i
                         : before && span_is(before->unit, PPROF_UNIT_COUNT) ? i - 1
                                                                             : NO_VALUE;
        if (types[i].count != NO_VALUE)
            types[types[i].count].is_used = true;
    }
}

static uint64_t number_in(struct span text)
{
    uint64_t number;
    return span_to_u64(text, &number) ? number : 0;
}

static void read_fields(struct span names, struct metric *metric)
{
    unsigned fields = 0;
    while (names.size) {
        struct span name = span_split(&names, ' ');
        for (unsigned field = 1; field_name(field); field *= 2)
            fields |= span_is(name, field_name(field)) ? field & PPROF_SAVED_FIELDS : 0;
    }
    metric->counts.fields |= fields;
    metric->lacked_fields = PPROF_SAVED_FIELDS & ~fields;
}

static void read_comments(const Pprof__Profile *message, const char *event, struct metric *metric)
{
    metric->max_stack = (uint32_t)number_in(pprof_comment(message, event, PPROF_MAX_STACK));
    metric->dump_bytes = (uint32_t)number_in(pprof_comment(message, event, PPROF_DUMP_BYTES));
    metric->counts.dumps_too_small =
        number_in(pprof_comment(message, event, PPROF_DUMPS_TOO_SMALL));
    metric->counts.dumps_with_gaps =
        number_in(pprof_comment(message, event, PPROF_DUMPS_WITH_GAPS));
    struct span fields = pprof_comment(message, event, PPROF_FIELDS);
    if (fields.data)
        read_fields(fields, metric);
}

/* A heap profile has its objects and then their bytes, both scaled up from samples that were taken
 * about every `period` bytes. */
static void find_heap_values(const Pprof__Profile *message, const struct sample_type *types,
                             size_t index, const struct sample_type *period_type,
                             struct pprof_event *event)
{
    size_t objects = types[index].count;
    if (span_is(period_type->unit, UNIT_BYTES) && message->period > 1 && objects != NO_VALUE &&
        !types[objects].counts_samples && objects + 1 < message->n_sample_types &&
        span_is(types[objects + 1].unit, UNIT_BYTES))
        event->heap_period = (uint64_t)message->period;
}

uint64_t pprof_event_samples(const struct pprof_event *event, const int64_t *values)
{
    int64_t count = event->count != NO_VALUE ? values[event->count] : 0;
    if (!event->heap_period || !count)
        return (uint64_t)count;
    /* The chance that an object of the mean size is sampled, which Go has divided by. */
    double size = (double)values[event->count + 1] / (double)count;
    return (uint64_t)fmax(1, round(-expm1(-size / (double)event->heap_period) * (double)count));
}

/* `period_type` names the event of samples that have no periods. */
static void add_event(const Pprof__Profile *message, struct reading *reading,
                      const struct sample_type *types, size_t index,
                      const struct sample_type *period_type, pprof_events *events)
{
    const struct sample_type *type = &types[index];
    struct span name = span_is(type->name, PPROF_SAMPLES) ? period_type->name : type->name;
    bool is_named = name.size && !span_is(name, PPROF_PERIOD) && !span_is(name, PPROF_SAMPLES);
    struct pprof_event event = {
        input_list_metric(reading->input, is_named ? event_name(reading->profile, name) : NULL),
        type->counts_samples ? index : type->count, type->counts_samples ? NO_VALUE : index};
    if (reading->input->metrics.count == events->count)
        return; /* a second type of one name would count twice */

    find_heap_values(message, types, index, period_type, &event);
    struct span unit = type->unit;
    uint64_t parts = span_drop_prefix(&unit, UNIT_PARTS) ? number_in(unit) : 0;
    if (parts && power_of_ten(MOST_DECIMALS) % parts == 0)
        event.parts = parts;
    else if (!type->counts_samples && type->unit.size && !span_is(type->unit, PPROF_UNIT_COUNT))
        event.metric->unit = profile_string(reading->profile, type->unit);

    /* A stack's sum of periods need not show what one tick of the clock is. */
    if (!events->count && message->period > 0 && span_is(type->unit, UNIT_NANOSECONDS))
        event.metric->counts.least_period = (uint64_t)message->period;
    read_comments(message, events->count ? span_of(event.metric->event).data : NULL, event.metric);
    ARRAY_PUSH(*events, event);
}

static void list_events(const Pprof__Profile *message, struct reading *reading,
                        const struct sample_type *types, const struct sample_type *period_type,
                        pprof_events *events)
{
    size_t count = message->n_sample_types, usual = count - 1;
    for (size_t i = count; i-- > 0;)
        usual = message->sample_types[i]->type == message->default_sample_type ? i : usual;

    /* A profile that was saved by samples stays so. */
    reading->input->weighs_samples = types[usual].counts_samples;
    for (size_t i = 0; types[usual].counts_samples && i < count; i++)
        usual = types[i].count == usual ? i : usual;
    add_event(message, reading, types, usual, period_type, events);
    for (size_t i = 0; i < count; i++)
        if (i != usual && !(types[i].counts_samples && types[i].is_used))
            add_event(message, reading, types, i, period_type, events);
}

bool pprof_events_find(const Pprof__Profile *message, struct reading *reading, pprof_events *events,
                       struct error *err)
{
    size_t count = message->n_sample_types;
    if (!count || count > PPROF_MAX_SAMPLE_TYPES)
        return fail(err, "the pprof profile has %zu sample types, and must have 1 to %d", count,
                    PPROF_MAX_SAMPLE_TYPES);
    struct sample_type *types = NEW(struct sample_type, count), period_type;
    bool ok = read_type(message, message->period_type, &period_type, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_type(message, message->sample_types[i], &types[i], err) ||
             fail_in(err, "sample type %zu", i + 1);
    if (ok) {
        pair_types(types, count);
        list_events(message, reading, types, &period_type, events);
    }
    struct input *input = reading->input;
    input->duration_ns = (uint64_t)MAX(message->duration_ns, 0);
    input->lost_events.count = number_in(pprof_comment(message, NULL, PPROF_LOST_EVENTS));
    input->has_large_counts = number_in(pprof_comment(message, NULL, PPROF_LARGE_COUNTS));
    struct span pair = pprof_comment(message, NULL, PPROF_PAIR);
    input->pair = pair.size ? profile_string(reading->profile, pair) : NULL;
    input->executions = number_in(pprof_comment(message, NULL, PPROF_EXECUTIONS));
    free(types);
    return ok;
}
