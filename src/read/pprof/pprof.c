/* The reader of pprof profiles: this program's own, Go's, and others'. */
#include <inttypes.h>

#include "read/pprof/sample_types.h"
#include "read/pprof/wire.h"

#define PIECE_BYTES ((size_t)128 << 10)

struct pprof_reader {
    struct reading *reading;
    const Pprof__Profile *message;
    struct pprof_tables tables;
    pprof_events events;
    const char **comms; /* by string index, when first met */
    ARRAY(frame_id) frames;
    struct arena scratch;

    struct buffer bytes;
    uint64_t offset; /* of those, in the input */
    bool at_end;
};

bool pprof_recognize(struct span head)
{
    return wire_starts_profile(head);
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
    sample->in_interrupt |= span_is(key, PPROF_IN_INTERRUPT);
    sample->lacks_leaf |= span_is(key, PPROF_CALLEES_CUT);
    return true;
}

static bool read_values(const struct pprof_event *event, const int64_t *values,
                        struct sample *sample, struct error *err)
{
    int64_t period = event->period != NO_VALUE ? values[event->period] : 0;
    int64_t count = event->count != NO_VALUE ? values[event->count] : 0;
    if (period < 0 || count < 0)
        return fail(err, "a sample's value is negative, as in a difference of two profiles; give "
                         "the two themselves, one with --baseline");
    sample->event = event->metric->event;
    sample->has_period = event->period != NO_VALUE && !event->parts;
    sample->period = (uint64_t)period;
    sample->count = count ? pprof_event_samples(event, values) : period > 0;
    if (event->parts) {
        sample->count = ((uint64_t)period + event->parts - 1) / event->parts;
        sample->shortfall = (sample->count * event->parts - (uint64_t)period) *
                            (power_of_ten(MOST_DECIMALS) / event->parts);
    }
    return true;
}

static bool read_frames(struct pprof_reader *reader, const Pprof__Sample *message,
                        struct error *err)
{
    for (size_t i = 0; i < message->n_location_ids && reader->frames.count <= MAX_STACK_DEPTH;
         i++) {
        const frame_id *frames;
        size_t count;
        if (!pprof_location(&reader->tables, message->location_ids[i], &frames, &count, err))
            return false;
        for (size_t k = 0; k < count; k++)
            ARRAY_PUSH(reader->frames, frames[k]);
    }
    return true;
}

static bool add_sample(struct pprof_reader *reader, const Pprof__Sample *message, struct error *err)
{
    struct collector *collector = reader->reading->threads[0].collector;
    struct sample sample = SAMPLE_INIT;
    if (!message)
        return fail(err, "a sample is damaged");
    if (message->n_values != reader->message->n_sample_types)
        return fail(err, "a sample has %zu values for %zu sample types", message->n_values,
                    reader->message->n_sample_types);
    for (size_t i = 0; i < message->n_labels; i++)
        if (!read_label(reader, message->labels[i], &sample, err))
            return false;

    reader->frames.count = 0;
    for (size_t i = 0; i < reader->events.count; i++) {
        const struct pprof_event *event = &reader->events.items[i];
        if (!read_values(event, message->values, &sample, err))
            return false;
        if (!sample.count)
            continue;
        /* A filter would drop the samples that lack its label without a word. */
        event->metric->lacked_fields |=
            (sample.pid == NO_NUMBER ? FIELD_PID : 0) | (sample.tid == NO_NUMBER ? FIELD_TID : 0);
        if (collector_accepts(collector, &sample) &&
            !((reader->frames.count || read_frames(reader, message, err)) &&
              collector_add(collector, &sample, reader->frames.items, reader->frames.count, err)))
            return false;
    }
    return true;
}

static bool add_packed_sample(struct pprof_reader *reader, struct span bytes, struct error *err)
{
    arena_rewind(&reader->scratch);
    return add_sample(reader, wire_sample(bytes, &reader->scratch), err) ||
           fail_in(err, "byte %" PRIu64,
                   reader->offset + (uint64_t)(bytes.data - reader->bytes.data));
}

/* Drops the bytes that were used, reads on as far as the limit, and gives the whole fields. */
static bool read_fields(struct pprof_reader *reader, struct span *fields, struct error *err)
{
    struct buffer *bytes = &reader->bytes;
    reader->offset += fields->size;
    bytes->size -= fields->size;
    if (fields->size)
        memmove(bytes->data, span_end(*fields), bytes->size);
    for (size_t got; !reader->at_end && bytes->size + 2 * PIECE_BYTES <= PPROF_MAX_TABLE_BYTES;) {
        if (!byte_stream_read(reader->reading->in, buffer_reserve(bytes, PIECE_BYTES), PIECE_BYTES,
                              &got, err))
            return false;
        bytes->size += got;
        reader->at_end = got < PIECE_BYTES;
    }
    *fields = buffer_span(bytes);
    fields->size = reader->at_end ? fields->size : wire_whole_fields(*fields);
    return true;
}

static bool fail_for_size(struct error *err)
{
    return fail(err,
                "unpacked, it is larger than the limit of %zu MiB for a pprof profile whose "
                "samples do not come last",
                PPROF_MAX_TABLE_BYTES >> 20);
}

/* A profile that does not fit in memory at once must go on with nothing but samples. */
static bool add_later_samples(struct pprof_reader *reader, struct span fields, struct error *err)
{
    while (!reader->at_end) {
        if (!read_fields(reader, &fields, err))
            return false;
        if (!fields.size && !reader->at_end)
            return fail_for_size(err);
        for (struct span rest = fields, sample; rest.size;)
            if (!(wire_take_sample(&rest, &sample) ? add_packed_sample(reader, sample, err)
                                                   : fail_for_size(err)))
                return false;
    }
    return true;
}

static bool read_profile(struct pprof_reader *reader, struct arena *arena, span_list *samples,
                         struct error *err)
{
    struct span fields = {0};
    if (!read_fields(reader, &fields, err) ||
        !(reader->message = wire_split(fields, arena, samples, err)))
        return false;
    if (!reader->at_end && !(reader->message->n_strings && reader->message->n_locations))
        return fail_for_size(err);
    pprof_unescape_strings(reader->message);
    reader->comms = NEW(const char *, reader->message->n_strings);
    if (!pprof_events_find(reader->message, reader->reading, &reader->events, err) ||
        !pprof_tables_init(&reader->tables, reader->message, reader->reading, err))
        return false;
    for (size_t i = 0; i < samples->count; i++)
        if (!add_packed_sample(reader, samples->items[i], err))
            return false;
    return add_later_samples(reader, fields, err);
}

bool pprof_read(struct reading *reading, struct error *err)
{
    struct arena arena = {0};
    span_list samples = {0};
    struct pprof_reader reader = {reading};
    bool ok = read_profile(&reader, &arena, &samples, err);
    pprof_tables_release(&reader.tables);
    free((void *)reader.comms);
    free(reader.events.items);
    free(reader.frames.items);
    free(samples.items);
    arena_release(&reader.scratch);
    arena_release(&arena);
    buffer_release(&reader.bytes);
    return ok;
}
