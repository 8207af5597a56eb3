/* The reader of pprof profiles: this program's own, Go's, and others'. */
#include "query/columns.h"
#include "read/pprof/tables.h"
#include "read/pprof/wire.h"

#define MAX_PPROF_BYTES ((size_t)512 << 20)
#define NO_COLUMN SIZE_MAX

struct pprof_reader {
    struct reading *reading;
    const Pprof__Profile *message;
    struct pprof_tables tables;
    size_t count_column, period_column; /* of a sample's values */
    const char *event;
    const char **comms; /* by string index, when first met */
    ARRAY(frame_id) frames;
};

bool pprof_recognize(struct span head)
{
    return wire_starts_profile(head);
}

/* For an index that has been checked. */
static struct span string_at(const struct pprof_reader *reader, int64_t index)
{
    struct span text = span_of("");
    struct error ignored;
    pprof_string(reader->message, index, &text, &ignored);
    return text;
}

static size_t column_named(const struct pprof_reader *reader, struct span name)
{
    for (size_t i = 0; i < reader->message->n_sample_types; i++)
        if (span_equal(string_at(reader, reader->message->sample_types[i]->type), name))
            return i;
    return NO_COLUMN;
}

static bool check_sample_types(const Pprof__Profile *message, struct error *err)
{
    struct span text;
    for (size_t i = 0; i < message->n_sample_types; i++)
        if (!pprof_string(message, message->sample_types[i]->type, &text, err) ||
            !pprof_string(message, message->sample_types[i]->unit, &text, err))
            return fail_in(err, "sample type %zu", i + 1);
    return message->n_sample_types || fail(err, "the pprof profile has no sample types");
}

static void list_other_types(const struct pprof_reader *reader, struct buffer *list)
{
    for (size_t i = 0; i < reader->message->n_sample_types; i++)
        if (i != reader->period_column && i != reader->count_column)
            buffer_printf(list, "%s%.*s", list->size ? ", " : "",
                          SPAN_ARGS(string_at(reader, reader->message->sample_types[i]->type)));
}

/* The sample type that --event names, or the earlier inputs' event, or the profile's default. */
static bool choose_column(struct pprof_reader *reader, size_t *chosen, struct error *err)
{
    const Pprof__Profile *message = reader->message;
    const char *wanted = reading_saw_event(reader->reading, NULL);
    size_t usual = column_named(reader, string_at(reader, message->default_sample_type));
    usual = usual == NO_COLUMN ? message->n_sample_types - 1 : usual;
    *chosen = wanted ? column_named(reader, span_of(wanted)) : usual;

    /* A profile saved by samples stays so, also where its event is the one that counts. */
    bool is_pair = reader->count_column != NO_COLUMN && message->n_sample_types <= 2;
    if (is_pair && (*chosen == NO_COLUMN ||
                    (usual == reader->count_column && !reader->reading->options->filter.event)))
        *chosen = usual;
    if (*chosen != NO_COLUMN)
        return true;

    struct buffer list = {0};
    list_other_types(reader, &list);
    error_set(err, "it has no sample type %s; choose with --event from: %s", wanted,
              buffer_text(&list));
    buffer_release(&list);
    return false;
}

/* Go writes samples/count beside cpu/nanoseconds, and alloc_objects/count before alloc_space/bytes.
 */
static bool choose_columns(struct pprof_reader *reader, struct error *err)
{
    const Pprof__Profile *message = reader->message;
    struct reading *reading = reader->reading;
    size_t chosen;
    reader->period_column = NO_COLUMN;
    reader->count_column = column_named(reader, span_of(PPROF_SAMPLES));
    if (!choose_column(reader, &chosen, err))
        return false;

    reading->input->weighs_samples = chosen == reader->count_column;
    if (!reading->input->weighs_samples)
        reader->period_column = chosen;
    else if (message->n_sample_types == 2)
        reader->period_column = 1 - chosen;
    const Pprof__ValueType *type = reader->period_column != NO_COLUMN
                                       ? message->sample_types[reader->period_column]
                                       : message->period_type;
    struct span name = string_at(reader, type ? type->type : 0);
    struct span unit = string_at(reader, type ? type->unit : 0);
    if (span_is(span_of(reading->options->filter.event), PPROF_SAMPLES))
        reader->event = reading->profile->event;
    else if (name.size && !span_is(name, PPROF_PERIOD) && !span_is(name, PPROF_SAMPLES))
        reader->event = event_name(reading->profile, name);
    if (unit.size && !span_is(unit, PPROF_UNIT_COUNT))
        reading->input->unit = profile_string(reading->profile, unit);
    reading_saw_event(reading, reader->event);

    struct buffer others = {0};
    list_other_types(reader, &others);
    if (others.size && !reading->options->filter.event)
        notes_add(&reading->input->notes, "note: showing %.*s; --event chooses from the rest: %s",
                  SPAN_ARGS(name), buffer_text(&others));
    buffer_release(&others);

    if (reader->count_column == NO_COLUMN && span_is(unit, PPROF_UNIT_COUNT))
        reader->count_column = chosen;
    else if (reader->count_column == NO_COLUMN && chosen > 0 &&
             span_is(string_at(reader, message->sample_types[chosen - 1]->unit), PPROF_UNIT_COUNT))
        reader->count_column = chosen - 1;
    return true;
}

static uint64_t number_in_comments(const struct pprof_reader *reader, const char *prefix)
{
    uint64_t number = 0;
    for (size_t i = 0; i < reader->message->n_comments; i++) {
        struct span comment = string_at(reader, reader->message->comments[i]);
        if (span_drop_prefix(&comment, prefix))
            span_to_u64(comment, &number);
    }
    return number;
}

static void read_facts(const struct pprof_reader *reader, struct input *input)
{
    /* A stack's sum of periods need not show what one tick of the clock is. */
    uint64_t tick = (uint64_t)MAX(reader->message->period, 0);
    if (tick && span_is(span_of(input->unit), UNIT_NANOSECONDS))
        period_range_add(&input->periods, (struct period_range){tick, tick, tick, true});
    input->duration_ns = (uint64_t)MAX(reader->message->duration_ns, 0);
    input->lost_events.count = number_in_comments(reader, PPROF_LOST_EVENTS);
    input->max_stack = (uint32_t)number_in_comments(reader, PPROF_MAX_STACK);
    input->dump_bytes = (uint32_t)number_in_comments(reader, PPROF_DUMP_BYTES);
    input->dumps_too_small = number_in_comments(reader, PPROF_DUMPS_TOO_SMALL);
}

static bool read_label(struct pprof_reader *reader, const Pprof__Label *label,
                       struct sample *sample, struct error *err)
{
    struct span key, text;
    if (!pprof_string(reader->message, label->key, &key, err) ||
        !pprof_string(reader->message, label->text, &text, err))
        return false;
    if (span_is(key, PPROF_COMM) && text.size) {
        if (!reader->comms[label->text])
            reader->comms[label->text] = profile_string(reader->reading->profile, text);
        sample->comm = reader->comms[label->text];
    }
    uint64_t number = (uint64_t)label->number;
    if (text.size && !span_to_u64(text, &number))
        return true;
    if (span_is(key, PPROF_PID))
        sample->pid = (int32_t)number;
    else if (span_is(key, PPROF_TID))
        sample->tid = (int32_t)number;
    return true;
}

static bool read_values(const struct pprof_reader *reader, const Pprof__Sample *message,
                        struct sample *sample, struct error *err)
{
    if (message->n_values != reader->message->n_sample_types)
        return fail(err, "a sample has %zu values for %zu sample types", message->n_values,
                    reader->message->n_sample_types);
    sample->has_period = reader->period_column != NO_COLUMN;
    int64_t period = sample->has_period ? message->values[reader->period_column] : 0;
    int64_t count = reader->count_column != NO_COLUMN ? message->values[reader->count_column] : 0;
    if (period < 0 || count < 0)
        return fail(err, "a sample's value is negative, as in a difference of two profiles; give "
                         "the two themselves, one with --baseline");
    sample->period = (uint64_t)period;
    sample->count = count ? (uint64_t)count : period > 0;
    return true;
}

static bool add_sample(struct pprof_reader *reader, const Pprof__Sample *message, struct error *err)
{
    struct collector *collector = reader->reading->threads[0].collector;
    struct sample sample = SAMPLE_INIT;
    sample.event = reader->event;
    if (!message)
        return fail(err, "a sample is damaged");
    if (!read_values(reader, message, &sample, err))
        return false;
    for (size_t i = 0; i < message->n_labels; i++)
        if (!read_label(reader, message->labels[i], &sample, err))
            return false;
    if (!sample.count || !collector_accepts(collector, &sample))
        return true;

    reader->frames.count = 0;
    for (size_t i = 0; i < message->n_location_ids && reader->frames.count <= MAX_STACK_DEPTH;
         i++) {
        const frame_id *frames;
        size_t count;
        if (!pprof_location(&reader->tables, message->location_ids[i], &frames, &count, err))
            return false;
        for (size_t k = 0; k < count; k++)
            ARRAY_PUSH(reader->frames, frames[k]);
    }
    ARRAY_RESERVE(reader->frames, reader->frames.count + 1);
    return collector_add(collector, &sample, reader->frames.items, reader->frames.count, err);
}

static bool add_samples(struct pprof_reader *reader, const span_list *samples, const char *start,
                        struct error *err)
{
    struct arena scratch = {0};
    bool ok = true;
    reader->comms = NEW(const char *, reader->message->n_strings);
    for (size_t i = 0; ok && i < samples->count; i++) {
        ok = add_sample(reader, wire_sample(samples->items[i], &scratch), err) ||
             fail_in(err, "byte %td", samples->items[i].data - start);
        arena_rewind(&scratch);
    }
    arena_release(&scratch);
    return ok;
}

bool pprof_read(struct reading *reading, struct error *err)
{
    struct buffer bytes = {0};
    struct arena arena = {0};
    span_list samples = {0};
    struct pprof_reader reader = {reading};
    if (byte_stream_read_all(reading->in, &bytes, MAX_PPROF_BYTES, err))
        reader.message = wire_split(buffer_span(&bytes), &arena, &samples, err);
    bool ok = reader.message && check_sample_types(reader.message, err) &&
              choose_columns(&reader, err) &&
              pprof_tables_init(&reader.tables, reader.message, reading, err) &&
              add_samples(&reader, &samples, bytes.data, err);
    if (ok)
        read_facts(&reader, reading->input);

    pprof_tables_release(&reader.tables);
    free(reader.comms);
    free(reader.frames.items);
    free(samples.items);
    arena_release(&arena);
    buffer_release(&bytes);
    return ok;
}
