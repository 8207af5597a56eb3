#include "read/pprof/wire.h"

#include "base/buffer.h"

#define SAMPLES_FIELD 2
#define LAST_KNOWN_FIELD 15
#define SNIFFED_BYTES 64

struct wire_field {
    uint64_t number;
    struct span whole, payload;
};

static bool read_varint(struct span *rest, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; rest->size && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)rest->data[0];
        *rest = span_after(*rest, 1);
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* A tag (field number and wire type), then a varint, or a length and that many bytes. */
static bool read_field(struct span *rest, struct wire_field *field, struct error *err)
{
    const char *start = rest->data;
    uint64_t tag, value;
    if (!read_varint(rest, &tag) || !read_varint(rest, &value))
        return fail(err, "the pprof data ends inside a field");
    unsigned type = tag & 7;
    if (tag >> 3 == 0 ||
        (type != PROTOBUF_C_WIRE_TYPE_VARINT && type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED))
        return fail(err, "this is no field of a pprof profile");
    uint64_t size = type == PROTOBUF_C_WIRE_TYPE_VARINT ? 0 : value;
    if (size > rest->size)
        return fail(err, "a pprof field needs %llu bytes, %zu remain", (unsigned long long)size,
                    rest->size);
    *field =
        (struct wire_field){tag >> 3, span_between(start, rest->data + size), {rest->data, size}};
    *rest = span_after(*rest, size);
    return true;
}

static void *allocate(void *arena, size_t size)
{
    return arena_alloc(arena, size);
}

static void leave_to_arena(void *arena, void *bytes)
{
    (void)arena;
    (void)bytes;
}

static void *unpack(const ProtobufCMessageDescriptor *type, struct span bytes, struct arena *arena)
{
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.size, (const uint8_t *)bytes.data);
}

/* A run of fields is itself a profile. With `suspicious`, each is tried on its own. */
static bool gather(struct span message, bool suspicious, struct arena *arena, struct buffer *tables,
                   span_list *samples, struct error *err)
{
    for (struct span rest = message; rest.size;) {
        size_t offset = (size_t)(rest.data - message.data);
        struct wire_field field;
        if (!read_field(&rest, &field, err))
            return fail_in(err, "byte %zu", offset);
        if (field.number == SAMPLES_FIELD)
            ARRAY_PUSH(*samples, field.payload);
        else if (suspicious && !unpack(&pprof__profile__descriptor, field.whole, arena))
            return fail(err, "byte %zu: a pprof field is damaged", offset);
        else
            buffer_append(tables, field.whole);
    }
    return true;
}

size_t wire_whole_fields(struct span bytes)
{
    struct wire_field field = {.whole = {bytes.data, 0}};
    struct error ignored;
    for (struct span rest = bytes; rest.size && read_field(&rest, &field, &ignored);)
        ;
    return (size_t)(span_end(field.whole) - bytes.data);
}

bool wire_take_sample(struct span *rest, struct span *sample)
{
    struct wire_field field;
    struct error ignored;
    bool is_sample = read_field(rest, &field, &ignored) && field.number == SAMPLES_FIELD;
    *sample = is_sample ? field.payload : (struct span){0};
    return is_sample;
}

const Pprof__Profile *wire_split(struct span message, struct arena *arena, span_list *samples,
                                 struct error *err)
{
    struct buffer tables = {0};
    const Pprof__Profile *profile = NULL;
    if (gather(message, false, arena, &tables, samples, err)) {
        profile = unpack(&pprof__profile__descriptor, buffer_span(&tables), arena);
        if (!profile && gather(message, true, arena, &tables, samples, err))
            error_set(err, "the pprof tables are damaged");
    }
    buffer_release(&tables);
    return profile;
}

const Pprof__Sample *wire_sample(struct span bytes, struct arena *arena)
{
    return unpack(&pprof__sample__descriptor, bytes, arena);
}

/* The format has no magic number. Text can start with a valid tag, but has no low control bytes. */
bool wire_starts_profile(struct span head)
{
    bool is_binary = false;
    for (size_t i = 0; i < MIN(head.size, SNIFFED_BYTES); i++)
        is_binary |= (uint8_t)head.data[i] < '\t';
    uint8_t tag = head.size ? (uint8_t)head.data[0] : 0;
    unsigned number = tag >> 3, type = tag & 7;
    return is_binary && number >= 1 && number <= LAST_KNOWN_FIELD &&
           (type == PROTOBUF_C_WIRE_TYPE_VARINT || type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
}
