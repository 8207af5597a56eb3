#include "read/perf_data/metadata.h"

#include <inttypes.h>

#include "profile/event.h"

#define OLD_MAGIC "PERFFILE"
#define PIPE_HEADER_BYTES 16
#define FEATURE_BITS 256
#define MAX_HEADER_BYTES ((uint64_t)1 << 30)
#define UPDATE_OF_NAME 2

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_MACHINE = 6,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_TRACE = 18,
    FEATURE_SAMPLE_TIMES = 21,
    FEATURE_DIRECTORY = 24,
    FEATURE_CLOCKS = 29,
    FEATURE_FIRST_OF_SIMPLEPERF = 128,
};

struct section {
    uint64_t offset, size;
};

/* The data is followed by a section for each feature whose bit is set, in order. */
struct file_header {
    uint64_t magic, size, attr_bytes;
    struct section attrs, data, unused;
    uint64_t features[FEATURE_BITS / 64];
};

enum layout metadata_layout(struct span head)
{
    struct cursor cursor = {head};
    uint64_t magic = cursor_u64(&cursor);
    if (magic == PERF_MAGIC)
        return cursor_u64(&cursor) == PIPE_HEADER_BYTES ? LAYOUT_PIPE : LAYOUT_FILE;
    return magic == __builtin_bswap64(PERF_MAGIC) || span_starts_with(head, OLD_MAGIC)
               ? LAYOUT_FOREIGN
               : LAYOUT_NONE;
}

/* size32 text[size], padded with NULs */
static struct span take_string(struct cursor *cursor)
{
    struct cursor padded = {cursor_take(cursor, cursor_u32(cursor), 1)};
    struct span text = cursor_text(&padded);
    cursor->overran |= padded.overran;
    return text;
}

/* pid32 id[20] size8 pad[3] path */
static void take_build_id(struct metadata *metadata, unsigned misc, struct cursor *body)
{
    uint8_t bytes[BUILD_ID_BYTES + sizeof(uint32_t)];
    cursor_u32(body);
    cursor_copy(body, bytes, sizeof bytes);
    struct span path = cursor_text(body);
    struct build_id id =
        build_id_from(bytes, misc & MISC_BUILD_ID_SIZE ? bytes[BUILD_ID_BYTES] : BUILD_ID_BYTES);

    unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == PERF_RECORD_MISC_KERNEL && span_find(span_basename(path), "vmlinux"))
        path = span_of(KERNEL_DSO_NAME);
    bool is_blank_id = build_id_equal(&id, &(struct build_id){0});
    if (!is_blank_id && (mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_USER))
        dsos_set_build_id(metadata->dsos, path, &id);
}

static void take_build_ids(struct metadata *metadata, struct cursor *list)
{
    while (list->rest.size && !list->overran) {
        struct perf_event_header record;
        cursor_copy(list, &record, sizeof record);
        struct cursor body = {cursor_take(list, record.size - sizeof record, 1)};
        take_build_id(metadata, record.misc, &body);
        list->overran |= body.overran;
    }
}

/* count32 attr_size32 { attr id_count32 name ids } * count */
static void take_event_names(struct metadata *metadata, struct cursor *list)
{
    uint32_t count = cursor_u32(list), attr_bytes = cursor_u32(list);
    for (uint32_t i = 0; i < count && !list->overran; i++) {
        cursor_take(list, attr_bytes, 1);
        uint32_t id_count = cursor_u32(list);
        struct span name = take_string(list);
        cursor_take(list, id_count, sizeof(uint64_t));
        if (i < metadata->events.all.count && name.size)
            metadata->events.all.items[i]->name = event_name(metadata->profile, name);
    }
}

/* version32 clock32 wall_ns clock_ns */
static void take_clocks(struct provenance *provenance, struct cursor *contents)
{
    cursor_u64(contents);
    uint64_t wall_ns = cursor_u64(contents), clock_ns = cursor_u64(contents);
    provenance->has_wall_clock = wall_ns < INT64_MAX / 2 && clock_ns < INT64_MAX / 2;
    provenance->wall_clock_lead_ns = (int64_t)(wall_ns - clock_ns);
}

static bool has_contents_for_us(uint64_t feature)
{
    return feature == FEATURE_BUILD_IDS || feature == FEATURE_KERNEL_RELEASE ||
           feature == FEATURE_MACHINE || feature == FEATURE_EVENT_NAMES ||
           feature == FEATURE_SAMPLE_TIMES || feature == FEATURE_CLOCKS;
}

static void take_feature(struct metadata *metadata, uint64_t feature, struct cursor *contents)
{
    metadata->has_trace |= feature == FEATURE_TRACE;
    metadata->is_directory |= feature == FEATURE_DIRECTORY;
    if (feature == FEATURE_BUILD_IDS)
        take_build_ids(metadata, contents);
    else if (feature == FEATURE_EVENT_NAMES)
        take_event_names(metadata, contents);
    else if (feature == FEATURE_CLOCKS)
        take_clocks(metadata->provenance, contents);
    else if (feature == FEATURE_SAMPLE_TIMES && cursor_u64(contents)) /* first_ns last_ns */
        metadata->provenance->last_ns = cursor_u64(contents);
    else if (feature == FEATURE_MACHINE)
        metadata->machine = profile_string(metadata->profile, take_string(contents));
    else if (feature == FEATURE_KERNEL_RELEASE)
        metadata->provenance->kernel_release =
            profile_string(metadata->profile, take_string(contents));
}

static bool check_section(struct byte_stream *in, struct section section, const char *what,
                          struct error *err)
{
    uint64_t size;
    byte_stream_is_file(in, &size);
    return (section.offset <= size && section.size <= size - section.offset) ||
           fail(err,
                "byte %" PRIu64 ": %s needs %" PRIu64 " bytes, %" PRIu64
                " remain; the file is cut or damaged",
                section.offset, what, section.size, size - MIN(size, section.offset));
}

/* Replaces what `out` holds. */
static bool read_section(struct byte_stream *in, struct section section, const char *what,
                         struct buffer *out, struct error *err)
{
    out->size = 0;
    if (!check_section(in, section, what, err))
        return false;
    if (section.size > MAX_HEADER_BYTES)
        return fail(err, "byte %" PRIu64 ": %s is over the limit of 1 GiB", section.offset, what);
    return byte_stream_read_at(in, section.offset, buffer_reserve(out, section.size), section.size,
                               &out->size, err);
}

/* Each entry is a perf_event_attr, then the section that holds its ids. */
static bool read_events(struct metadata *metadata, struct byte_stream *in,
                        const struct file_header *file, struct error *err)
{
    if (file->attr_bytes <= sizeof(struct section) || !file->attrs.size ||
        file->attrs.size % file->attr_bytes)
        return fail(err, "byte %zu: the size of the list of events is wrong",
                    offsetof(struct file_header, attr_bytes));
    struct buffer attrs = {0}, ids = {0};
    bool ok = read_section(in, file->attrs, "the list of events", &attrs, err);
    uint64_t id_bytes_left;
    byte_stream_is_file(in, &id_bytes_left);
    for (struct cursor list = {buffer_span(&attrs)}; ok && list.rest.size;) {
        uint64_t offset = file->attrs.offset + attrs.size - list.rest.size;
        struct span attr = cursor_take(&list, file->attr_bytes - sizeof(struct section), 1);
        struct section of_ids;
        cursor_copy(&list, &of_ids, sizeof of_ids);
        ok = read_section(in, of_ids, "a list of ids", &ids, err);
        if (ok && __builtin_sub_overflow(id_bytes_left, ids.size, &id_bytes_left))
            ok = fail(err, "byte %" PRIu64 ": the events' lists of ids overlap", offset);
        if (ok && !events_add(&metadata->events, metadata->profile, attr, buffer_span(&ids), err))
            ok = fail_in(err, "byte %" PRIu64, offset);
    }
    buffer_release(&attrs);
    buffer_release(&ids);
    return ok;
}

static bool read_feature(struct metadata *metadata, struct byte_stream *in, unsigned feature,
                         struct section entry, struct buffer *bytes, struct error *err)
{
    struct section section;
    if (!read_section(in, entry, "the table of features", bytes, err))
        return false;
    memcpy(&section, bytes->data, sizeof section);
    if (has_contents_for_us(feature) ? !read_section(in, section, "a feature", bytes, err)
                                     : !check_section(in, section, "a feature", err))
        return false;
    metadata->file_end = MAX(metadata->file_end, section.offset + section.size);
    struct cursor contents = {buffer_span(bytes)};
    take_feature(metadata, feature, &contents);
    return !contents.overran ||
           fail(err, "byte %" PRIu64 ": feature %u is damaged", section.offset, feature);
}

static bool read_features(struct metadata *metadata, struct byte_stream *in,
                          const struct file_header *file, struct error *err)
{
    struct buffer bytes = {0};
    struct section entry = {metadata->data_end, sizeof entry};
    bool ok = true;
    for (unsigned feature = 0; ok && feature < FEATURE_BITS; feature++) {
        if (file->features[feature / 64] >> feature % 64 & 1) {
            ok = read_feature(metadata, in, feature, entry, &bytes, err);
            entry.offset += entry.size;
        }
    }
    buffer_release(&bytes);
    return ok;
}

/* `cat a.data b.data` is a valid a.data with bytes after its end. */
static bool check_nothing_follows(const struct metadata *metadata, struct byte_stream *in,
                                  struct error *err)
{
    char bytes[HEAD_BYTES];
    size_t size;
    if (!byte_stream_read_at(in, metadata->file_end, bytes, sizeof bytes, &size, err))
        return false;
    const char *magic = span_find((struct span){bytes, size}, "PERFILE2");
    return !magic || fail(err, "byte %" PRIu64 ": " SECOND_RECORDING,
                          metadata->file_end + (uint64_t)(magic - bytes));
}

bool metadata_read_file(struct metadata *metadata, struct byte_stream *in, struct error *err)
{
    struct file_header file;
    if (!check_section(in, (struct section){0, sizeof file}, "the header", err))
        return false;
    struct cursor head = {byte_stream_head(in)};
    cursor_copy(&head, &file, sizeof file);
    if (file.size < sizeof file)
        return fail(err, "byte %zu: the header's size is wrong",
                    offsetof(struct file_header, size));
    if (!file.data.size)
        return fail(err,
                    "byte %zu: the size of the data is 0: perf record is still running, or was "
                    "killed before it could finish the file",
                    offsetof(struct file_header, data.size));
    if (file.features[FEATURE_FIRST_OF_SIMPLEPERF / 64])
        return fail(err, "this is a recording of Android's simpleperf; pipe in what its "
                         "report_sample.py prints of it");
    metadata->data_start = file.data.offset;
    metadata->file_end = metadata->data_end = file.data.offset + file.data.size;
    return read_events(metadata, in, &file, err) && check_section(in, file.data, "the data", err) &&
           read_features(metadata, in, &file, err) && check_nothing_follows(metadata, in, err);
}

/* type64 id64 text */
static void take_update(struct metadata *metadata, struct cursor *body)
{
    uint64_t type = cursor_u64(body);
    struct event *event = events_find(&metadata->events, cursor_u64(body));
    if (event && type == UPDATE_OF_NAME)
        event->name = event_name(metadata->profile, cursor_text(body));
}

/* attr[attr.size] ids */
static bool take_event(struct metadata *metadata, struct cursor *body, struct error *err)
{
    struct cursor start = *body;
    cursor_u32(&start);
    struct span attr = cursor_take(body, cursor_u32(&start), 1);
    return events_add(&metadata->events, metadata->profile, attr, body->rest, err);
}

static bool apply(struct metadata *metadata, const char *record, struct error *err)
{
    struct perf_event_header head = record_header(record);
    struct cursor body = record_body(record);
    metadata->has_trace |= head.type == RECORD_AUXTRACE_INFO || head.type == RECORD_AUXTRACE;
    if (head.type == RECORD_ATTR)
        return take_event(metadata, &body, err);
    if (head.type == RECORD_FEATURE)
        take_feature(metadata, cursor_u64(&body), &body);
    else if (head.type == RECORD_BUILD_ID)
        take_build_id(metadata, head.misc, &body);
    else if (head.type == RECORD_EVENT_UPDATE)
        take_update(metadata, &body);
    return !body.overran || fail(err, "a record of type %u is damaged", head.type);
}

bool metadata_apply(struct metadata *metadata, const char *record, struct error *err)
{
    /* By now other threads read the events' attributes and the provenance. */
    unsigned type = record_header(record).type;
    if (type == RECORD_ATTR || type == RECORD_TRACING_DATA || type == RECORD_AUXTRACE)
        return fail(err, "a record of type %u is out of place; `perf script` may read it", type);
    return type == RECORD_FEATURE || apply(metadata, record, err);
}

/* Appends `size` bytes to metadata->taken. If `may_end`, none at all is fine too. */
static bool take_from_pipe(struct metadata *metadata, struct byte_stream *in, size_t size,
                           bool may_end, struct error *err)
{
    size_t start = metadata->taken.size, got = 1;
    if (start + size > MAX_HEADER_BYTES)
        return fail(err, "the header is over the limit of 1 GiB");
    while (got && metadata->taken.size < start + size) {
        size_t piece = MIN(start + size - metadata->taken.size, MAX_RECORD_BYTES);
        if (!byte_stream_read(in, buffer_reserve(&metadata->taken, piece), piece, &got, err))
            return false;
        metadata->taken.size += got;
    }
    got = metadata->taken.size - start;
    return got == size || (may_end && !got) ||
           fail(err, "a record needs %zu more bytes, %zu remain; the data is cut", size, got);
}

static bool is_data(struct perf_event_header record)
{
    return record.type < RECORD_ATTR || record.type > RECORD_LAST_OF_PERF ||
           record.type == RECORD_FINISHED_ROUND || record.type == RECORD_COMPRESSED ||
           record.type == RECORD_COMPRESSED2 || record.size < sizeof record;
}

static bool read_piped_record(struct metadata *metadata, struct byte_stream *in, bool *at_data,
                              struct error *err)
{
    struct perf_event_header head;
    if (!take_from_pipe(metadata, in, sizeof head, true, err))
        return false;
    *at_data = metadata->taken.size == metadata->data_start ||
               is_data(head = record_header(metadata->taken.data + metadata->data_start));
    if (*at_data)
        return true;
    if (!take_from_pipe(metadata, in, head.size - sizeof head, false, err))
        return false;
    const char *record = metadata->taken.data + metadata->data_start;
    struct cursor body = record_body(record);
    return head.type == RECORD_TRACING_DATA
               ? take_from_pipe(metadata, in, cursor_u32(&body), false, err)
               : apply(metadata, record, err);
}

bool metadata_read_pipe(struct metadata *metadata, struct byte_stream *in, struct error *err)
{
    metadata->data_end = UINT64_MAX;
    bool ok = take_from_pipe(metadata, in, PIPE_HEADER_BYTES, false, err);
    for (bool at_data = false; ok && !at_data && !metadata->has_trace;) {
        metadata->data_start = metadata->taken.size;
        ok = read_piped_record(metadata, in, &at_data, err);
    }
    return ok || fail_in(err, "byte %" PRIu64, metadata->data_start);
}

static const char *obstacle_in(const struct metadata *metadata, const struct event *event)
{
    if (event->is_too_new)
        return "features of a newer perf, such as deferred callchains";
    if (event_has(event, PERF_SAMPLE_BRANCH_STACK) &&
        event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
        return "LBR stacks";
    if (event_has(event, PERF_SAMPLE_RAW) && strcmp(event->name, EVENT_BPF_OFF_CPU) == 0)
        return "off-CPU samples";
    if (event_saves_stacks(event) &&
        !architecture_find(span_of(metadata->machine), PERF_SAMPLE_REGS_ABI_64))
        return "DWARF stacks of a processor other than x86-64 and arm64";
    return NULL;
}

const char *metadata_obstacle(const struct metadata *metadata)
{
    const char *obstacle = metadata->has_trace ? "a hardware trace" : NULL;
    for (size_t i = 0; !obstacle && i < metadata->events.all.count; i++)
        obstacle = obstacle_in(metadata, metadata->events.all.items[i]);
    return obstacle;
}

void metadata_release(struct metadata *metadata)
{
    events_release(&metadata->events);
    buffer_release(&metadata->taken);
}
