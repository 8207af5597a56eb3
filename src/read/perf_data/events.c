#include "read/perf_data/events.h"

#include <inttypes.h>

#include "base/buffer.h"

#define WORD sizeof(uint64_t)

#define KNOWN_SAMPLE_TYPES (((uint64_t)1 << 25) - 1)
#define KNOWN_READ_FORMATS (((uint64_t)1 << 5) - 1)
#define KNOWN_BRANCH_TYPES (((uint64_t)1 << 20) - 1)
#define KNOWN_FLAGS (((uint64_t)1 << 38) - 1) /* the next two defer callchains */
#define KNOWN_ATTR_BYTES 144
#define FLAGS_AT (offsetof(struct perf_event_attr, read_format) + WORD)

#define READ_LOST (1 << 4)
#define BRANCH_HW_INDEX (1 << 17)
#define BRANCH_COUNTERS (1 << 19)
#define BRANCH_WORDS 3

/* The one-word fields at the start of a sample, and at the end of any other record. */
static const uint64_t sample_start[] = {PERF_SAMPLE_IDENTIFIER,
                                        PERF_SAMPLE_IP,
                                        PERF_SAMPLE_TID,
                                        PERF_SAMPLE_TIME,
                                        PERF_SAMPLE_ADDR,
                                        PERF_SAMPLE_ID,
                                        0};
static const uint64_t record_end[] = {PERF_SAMPLE_IDENTIFIER,
                                      PERF_SAMPLE_CPU,
                                      PERF_SAMPLE_STREAM_ID,
                                      PERF_SAMPLE_ID,
                                      PERF_SAMPLE_TIME,
                                      PERF_SAMPLE_TID,
                                      0};

/* Of the first of the `wanted` fields that the event has, counting from 1; or 0. */
static size_t position(const struct event *event, const uint64_t *order, uint64_t wanted)
{
    if (order == record_end && !event->attr.sample_id_all)
        return 0;
    for (size_t words = 0; *order; order++) {
        words += event_has(event, *order);
        if (event->attr.sample_type & *order & wanted)
            return words;
    }
    return 0;
}

static bool is_too_new(const struct perf_event_attr *attr, struct span bytes)
{
    for (size_t i = KNOWN_ATTR_BYTES; i < bytes.size; i++)
        if (bytes.data[i])
            return true;
    return attr->sample_type & ~KNOWN_SAMPLE_TYPES || attr->read_format & ~KNOWN_READ_FORMATS ||
           attr->branch_sample_type & ~KNOWN_BRANCH_TYPES ||
           load_u64(bytes.data + FLAGS_AT) & ~KNOWN_FLAGS;
}

/* For a recording that does not name its events. */
static const char *default_name(struct profile *profile, const struct perf_event_attr *attr)
{
    static const char *const names[][4] = {
        [PERF_TYPE_HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses"},
        [PERF_TYPE_SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches"},
    };
    if (attr->type < COUNT_OF(names) && attr->config < COUNT_OF(names[0]))
        return profile_string(profile, span_of(names[attr->type][attr->config]));
    struct buffer made = {0};
    buffer_printf(&made, "type%" PRIu32 "/0x%" PRIx64, attr->type, (uint64_t)attr->config);
    const char *name = profile_string(profile, buffer_span(&made));
    buffer_release(&made);
    return name;
}

bool events_add(struct events *events, struct profile *profile, struct span attr, struct span ids,
                struct error *err)
{
    if (attr.size < PERF_ATTR_SIZE_VER0)
        return fail(err, "an event's attributes need %d bytes, not %zu", PERF_ATTR_SIZE_VER0,
                    attr.size);
    struct event *event = NEW(struct event, 1);
    ARRAY_PUSH(events->all, event);
    memcpy(&event->attr, attr.data, MIN(attr.size, sizeof event->attr));
    event->name = default_name(profile, &event->attr);
    event->is_too_new = is_too_new(&event->attr, attr);
    event->time_back = position(event, record_end, PERF_SAMPLE_TIME);
    event->time_at = position(event, sample_start, PERF_SAMPLE_TIME);
    for (size_t at = 0; at + WORD <= ids.size; at += WORD)
        interner_put(&events->by_id, ids.data + at, WORD, NULL)->value =
            (uint32_t)events->all.count - 1;

    uint64_t id_fields = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID;
    size_t id_at = position(event, sample_start, id_fields);
    if (events->all.count == 1) {
        events->id_at = id_at;
        events->id_back = position(event, record_end, id_fields);
    }
    return events->all.count == 1 || (id_at && id_at == events->id_at) ||
           fail(err, "the samples of its events cannot be told apart");
}

void events_release(struct events *events)
{
    for (size_t i = 0; i < events->all.count; i++)
        free(events->all.items[i]);
    free(events->all.items);
    interner_release(&events->by_id);
}

struct event *events_find(const struct events *events, uint64_t id)
{
    const struct interned *entry = interner_find(&events->by_id, &id, sizeof id);
    return entry ? events->all.items[entry->value] : NULL;
}

/* Position 0 gives 0. */
static uint64_t word_at(struct cursor *body, size_t at, bool from_end)
{
    body->overran |= at * WORD > body->rest.size;
    if (!at || body->overran)
        return 0;
    return load_u64(from_end ? span_end(body->rest) - at * WORD
                             : body->rest.data + (at - 1) * WORD);
}

bool events_identify(const struct events *events, const char *record, const struct event **event,
                     uint64_t *time_ns, struct error *err)
{
    if (!events->all.count)
        return fail(err, "a record comes before any event is described");
    struct cursor body = record_body(record);
    bool is_sample = record_header(record).type == PERF_RECORD_SAMPLE;
    *event = events->all.items[0];
    if (events->all.count > 1) {
        /* What perf makes up for processes that were running already has the id 0. */
        uint64_t id = word_at(&body, is_sample ? events->id_at : events->id_back, !is_sample);
        const struct event *owner = events_find(events, id);
        if (!owner && id && is_sample)
            return fail(err, "a sample has the id %" PRIu64 ", which no event has", id);
        *event = owner ? owner : *event;
    }
    *time_ns = word_at(&body, is_sample ? (*event)->time_at : (*event)->time_back, !is_sample);
    return !body.overran || fail(err, "a record is too short for its event's fields");
}

void event_parse_ids(const struct event *event, const char *record, struct sample *ids)
{
    struct cursor body = record_body(record);
    uint64_t task = word_at(&body, position(event, record_end, PERF_SAMPLE_TID), true);
    size_t cpu_back = position(event, record_end, PERF_SAMPLE_CPU);
    ids->pid = (int32_t)task;
    ids->tid = (int32_t)(task >> 32);
    ids->cpu = cpu_back ? (int32_t)word_at(&body, cpu_back, true) : NO_NUMBER;
}

static uint64_t take_if(struct cursor *cursor, uint64_t present)
{
    return present ? cursor_u64(cursor) : 0;
}

/* A group:   nr [enabled] [running] { value [id] [lost] } * nr
 * Otherwise: value [enabled] [running] [id] [lost] */
static void take_counters(struct cursor *body, uint64_t format, struct raw_sample *sample)
{
    size_t times =
        !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) + !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
    uint64_t count = 1;
    if (format & PERF_FORMAT_GROUP) {
        count = cursor_u64(body);
        cursor_take(body, times, WORD);
        times = 0;
    }
    sample->counter_id_at = (1 + times) * WORD;
    sample->counter_bytes =
        (1 + times + !!(format & PERF_FORMAT_ID) + !!(format & READ_LOST)) * WORD;
    sample->counters = cursor_take(body, count, sample->counter_bytes);
    if (!(format & PERF_FORMAT_ID))
        sample->counters.size = 0;
}

/* nr [index] { from to flags } * nr [counters * nr] */
static void skip_branches(struct cursor *body, uint64_t type)
{
    uint64_t count = cursor_u64(body);
    take_if(body, type & BRANCH_HW_INDEX);
    cursor_take(body, count, (BRANCH_WORDS + !!(type & BRANCH_COUNTERS)) * WORD);
}

/* size [bytes[size] used] */
static void take_stack(struct cursor *body, struct raw_sample *sample)
{
    sample->stack = cursor_take(body, cursor_u64(body), 1);
    uint64_t used = take_if(body, sample->stack.size);
    body->overran |= used > sample->stack.size;
    sample->stack_is_full = used == sample->stack.size;
    sample->stack.size = MIN(used, sample->stack.size);
}

/* [identifier] [ip] [pid tid] [time] [addr] [id] [stream] [cpu -] [period] [counters]
 * [nr chain[nr]] [size32 raw[size]] [branches] [abi registers] [stack], then more that we skip. */
bool event_parse_sample(const struct event *event, const char *record, struct raw_sample *sample,
                        struct error *err)
{
    const struct perf_event_attr *attr = &event->attr;
    uint64_t type = attr->sample_type;
    struct cursor body = record_body(record);
    *sample = (struct raw_sample){.pid = -1, .tid = -1, .period = attr->sample_period};

    take_if(&body, type & PERF_SAMPLE_IDENTIFIER);
    sample->ip = take_if(&body, type & PERF_SAMPLE_IP);
    if (type & PERF_SAMPLE_TID) {
        sample->pid = (int32_t)cursor_u32(&body);
        sample->tid = (int32_t)cursor_u32(&body);
    }
    sample->time_ns = take_if(&body, type & PERF_SAMPLE_TIME);
    take_if(&body, type & PERF_SAMPLE_ADDR);
    take_if(&body, type & PERF_SAMPLE_ID);
    take_if(&body, type & PERF_SAMPLE_STREAM_ID);
    if (type & PERF_SAMPLE_CPU) {
        sample->cpu = (int32_t)cursor_u32(&body);
        cursor_u32(&body);
    }
    if (type & PERF_SAMPLE_PERIOD)
        sample->period = cursor_u64(&body);
    if (type & PERF_SAMPLE_READ)
        take_counters(&body, attr->read_format, sample);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = cursor_take(&body, cursor_u64(&body), WORD);
    if (type & PERF_SAMPLE_RAW)
        cursor_take(&body, cursor_u32(&body), 1);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(&body, attr->branch_sample_type);
    sample->register_abi = take_if(&body, type & PERF_SAMPLE_REGS_USER);
    if (sample->register_abi)
        sample->registers =
            cursor_take(&body, (uint64_t)__builtin_popcountll(attr->sample_regs_user), WORD);
    if (type & PERF_SAMPLE_STACK_USER)
        take_stack(&body, sample);
    return !body.overran ||
           fail(err, "a sample's fields need more than its %u bytes", record_header(record).size);
}
