/* The `pprof` format, which is also how a profile is saved.
 * Messages that follow one another merge, so each entry is packed as a profile of its own. */
#include "profile/pprof.h"

#include <inttypes.h>
#include <libdeflate.h>

#include "analyze/distinct_stacks.h"
#include "analyze/overview.h"
#include "write/writers.h"

#define MOST_LABELS 3
#define FASTEST_LEVEL 1

struct pprof_writer {
    const struct view *view;
    struct buffer samples, tables;
    struct interner strings, mappings, functions, locations;
    uint32_t *frame_ranks;
    uint64_t *plain_locations; /* by frame id, of a frame with nothing inlined in it */
    ARRAY(uint64_t) location_ids;
    struct labels *labels; /* by owner */
};

struct labels {
    bool is_made;
    size_t count;
    Pprof__Label values[MOST_LABELS], *pointers[MOST_LABELS];
};

static void pack(struct buffer *out, const Pprof__Profile *part)
{
    out->size += pprof__profile__pack(
        part, (uint8_t *)buffer_reserve(out, pprof__profile__get_packed_size(part)));
}

static int64_t string_index(struct pprof_writer *writer, const char *text)
{
    bool added;
    struct span bytes = span_of(text);
    uint32_t index = interner_put(&writer->strings, bytes.data, bytes.size, &added)->value;
    if (added) {
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_strings = 1;
        part.strings = &(ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
        pack(&writer->tables, &part);
    }
    return index;
}

static uint64_t mapping_id(struct pprof_writer *writer, const char *dso)
{
    if (!dso)
        return 0;
    bool added;
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = 1 + interner_put(&writer->mappings, (const void *)&dso, sizeof dso, &added)->value;
    if (added) {
        mapping.file = string_index(writer, dso);
        mapping.has_functions = true;
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_mappings = 1;
        part.mappings = &(Pprof__Mapping *){&mapping};
        pack(&writer->tables, &part);
    }
    return mapping.id;
}

static uint64_t function_id_of(struct pprof_writer *writer, frame_id id)
{
    const struct frame *frame = &writer->view->profile->frames.items[id];
    const char *key[] = {function_name(writer->view, writer->view->function_of.items[id]),
                         frame->mangled, frame->file};
    bool added;
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.id =
        1 + interner_put(&writer->functions, (const void *)key, sizeof key, &added)->value;
    if (added) {
        function.name = string_index(writer, key[0]);
        function.system_name = string_index(writer, frame->mangled);
        function.file = string_index(writer, frame->file);
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_functions = 1;
        part.functions = &(Pprof__Function *){&function};
        pack(&writer->tables, &part);
    }
    return function.id;
}

/* `frames` are those inlined in the last one, and that one. */
static uint64_t location_id(struct pprof_writer *writer, const frame_id *frames, size_t count)
{
    uint32_t *ranks = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        ranks[i] = writer->frame_ranks[frames[i]];
    bool added;
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = 1 + interner_put(&writer->locations, ranks, count * sizeof *ranks, &added)->value;
    free(ranks);
    if (!added)
        return location.id;

    const struct frame *all = writer->view->profile->frames.items, *host = &all[frames[count - 1]];
    Pprof__Line *lines = NEW(Pprof__Line, count);
    location.mapping_id = mapping_id(writer, host->dso);
    location.address = !host->dso && (host->flags & FRAME_KERNEL) ? PPROF_KERNEL_BIT : 0;
    location.n_lines = count;
    location.lines = NEW(Pprof__Line *, count);
    for (size_t i = 0; i < count; i++) {
        pprof__line__init(location.lines[i] = &lines[i]);
        lines[i].function_id = function_id_of(writer, frames[i]);
        lines[i].line = all[frames[i]].line;
    }
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_locations = 1;
    part.locations = &(Pprof__Location *){&location};
    pack(&writer->tables, &part);
    free(location.lines);
    free(lines);
    return location.id;
}

static bool is_inlined_in(const struct frame *inner, const struct frame *outer)
{
    return (inner->flags & FRAME_INLINED) && inner->dso == outer->dso &&
           !(outer->flags & FRAME_GROUP);
}

static void find_locations(struct pprof_writer *writer, const struct stack *stack)
{
    const struct frame *all = writer->view->profile->frames.items;
    writer->location_ids.count = 0;
    for (const frame_id *first = stack->frames, *end = first + stack->depth, *last; first < end;
         first = last + 1) {
        uint64_t id = writer->plain_locations[*first];
        for (last = first; !id && last + 1 < end && is_inlined_in(&all[*last], &all[last[1]]);)
            last++;
        id = id ? id : location_id(writer, first, (size_t)(last - first) + 1);
        if (last == first &&
            !(writer->plain_locations[*first] || (all[*first].flags & FRAME_INLINED)))
            writer->plain_locations[*first] = id;
        ARRAY_PUSH(writer->location_ids, id);
    }
}

static void add_label(struct pprof_writer *writer, struct labels *labels, const char *key,
                      const char *text, int32_t number)
{
    if (!text && number == NO_NUMBER)
        return;
    Pprof__Label *label = labels->pointers[labels->count] = &labels->values[labels->count];
    labels->count++;
    pprof__label__init(label);
    label->key = string_index(writer, key);
    label->text = string_index(writer, text);
    label->number = text ? 0 : number;
    /* pprof drops a label that is 0 and has no unit, and the idle task has pid 0. */
    label->unit = !text && !number ? label->key : 0;
}

static void add_sample(struct pprof_writer *writer, const struct stack *stack)
{
    const struct owner *owner = stack_owner(writer->view, stack);
    struct labels *labels = &writer->labels[stack->owner];
    if (!labels->is_made) {
        labels->is_made = true;
        add_label(writer, labels, PPROF_COMM, owner->comm, NO_NUMBER);
        add_label(writer, labels, PPROF_PID, NULL, owner->pid);
        add_label(writer, labels, PPROF_TID, NULL, owner->tid);
    }
    find_locations(writer, stack);

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_location_ids = writer->location_ids.count;
    sample.location_ids = writer->location_ids.items;
    sample.n_values = writer->view->weighing.period_unit ? 2 : 1;
    sample.values = (int64_t[]){(int64_t)stack->samples, (int64_t)stack->period};
    sample.n_labels = labels->count;
    sample.labels = labels->pointers;
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_samples = 1;
    part.samples = &(Pprof__Sample *){&sample};
    pack(&writer->samples, &part);
}

static int64_t comment(struct pprof_writer *writer, const char *prefix, uint64_t number)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s%" PRIu64, prefix, number);
    int64_t index = string_index(writer, buffer_text(&text));
    buffer_release(&text);
    return index;
}

/* What `info` and the warnings need to know of the recording. */
static void add_facts(struct pprof_writer *writer)
{
    const struct profile *profile = writer->view->profile;
    struct recording_limits limits = overview_limits(profile);
    const struct {
        const char *prefix;
        uint64_t number;
    } facts[] = {{PPROF_LOST_EVENTS, overview_lost_events(profile)},
                 {PPROF_MAX_STACK, limits.max_stack},
                 {PPROF_DUMP_BYTES, limits.dump_bytes},
                 {PPROF_DUMPS_TOO_SMALL, limits.dumps_too_small}};
    int64_t comments[COUNT_OF(facts)];
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.duration_ns = (int64_t)overview_duration_ns(profile);
    part.comments = comments;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].number)
            comments[part.n_comments++] = comment(writer, facts[i].prefix, facts[i].number);
    pack(&writer->tables, &part);
}

static void add_sample_types(struct pprof_writer *writer)
{
    const struct view *view = writer->view;
    const char *event = view->profile->event, *unit = view->weighing.period_unit;
    bool is_count = !unit || (event ? strcmp(unit, event) == 0 : strcmp(unit, UNIT_EVENTS) == 0);
    Pprof__ValueType samples = PPROF__VALUE_TYPE__INIT, periods = PPROF__VALUE_TYPE__INIT;
    samples.type = string_index(writer, PPROF_SAMPLES);
    samples.unit = string_index(writer, PPROF_UNIT_COUNT);
    periods.type = string_index(writer, event ? event : PPROF_PERIOD);
    periods.unit = is_count ? samples.unit : string_index(writer, unit);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_sample_types = unit ? 2 : 1;
    part.sample_types = (Pprof__ValueType *[]){&samples, &periods};
    part.period_type = &periods;
    part.period = (int64_t)view->weighing.tick;
    part.default_sample_type = view->weighing.by_period ? periods.type : samples.type;
    pack(&writer->tables, &part);
}

static int compare_frames(const void *left, const void *right, void *context)
{
    const struct view *view = context;
    frame_id ids[] = {*(const uint32_t *)left, *(const uint32_t *)right};
    const struct frame *a = &view->profile->frames.items[ids[0]],
                       *b = &view->profile->frames.items[ids[1]];
    int order = compare_strings(function_name(view, view->function_of.items[ids[0]]),
                                function_name(view, view->function_of.items[ids[1]]));
    order = order ? order : compare_strings(a->mangled, b->mangled);
    order = order ? order : compare_strings(a->dso, b->dso);
    order = order ? order : compare_strings(a->file, b->file);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : COMPARE(a->flags, b->flags);
}

static int compare_owners(const void *left, const void *right, void *profile)
{
    const struct owner *owners = ((const struct profile *)profile)->owners.items;
    const struct owner *a = &owners[*(const uint32_t *)left],
                       *b = &owners[*(const uint32_t *)right];
    int order = compare_strings(a->comm, b->comm);
    order = order ? order : COMPARE(a->pid, b->pid);
    return order ? order : COMPARE(a->tid, b->tid);
}

static void write_gzip(FILE *out, struct span bytes)
{
    struct libdeflate_compressor *compressor =
        memory_checked(libdeflate_alloc_compressor(FASTEST_LEVEL));
    size_t room = libdeflate_gzip_compress_bound(compressor, bytes.size);
    char *packed = memory_alloc(room, 1);
    fwrite(packed, 1, libdeflate_gzip_compress(compressor, bytes.data, bytes.size, packed, room),
           out);
    free(packed);
    libdeflate_free_compressor(compressor);
}

void write_pprof(FILE *out, const struct result *result)
{
    const struct view *view = result->view;
    struct pprof_writer writer = {
        view,
        .frame_ranks = rank_items(view->function_of.count, compare_frames, (void *)view),
        .plain_locations = NEW(uint64_t, view->function_of.count),
        .labels = NEW(struct labels, view->profile->owners.count),
    };
    uint32_t *owner_ranks = rank_items(view->profile->owners.count, compare_owners, view->profile);
    stack_list stacks = distinct_stacks(
        view, &(struct stack_ranks){writer.frame_ranks, writer.frame_ranks, owner_ranks});
    string_index(&writer, "");
    add_sample_types(&writer);
    add_facts(&writer);
    for (size_t i = 0; i < stacks.count; i++)
        add_sample(&writer, &stacks.items[i]);
    buffer_append(&writer.tables, buffer_span(&writer.samples));
    write_gzip(out, buffer_span(&writer.tables));

    buffer_release(&writer.samples);
    buffer_release(&writer.tables);
    interner_release(&writer.strings);
    interner_release(&writer.mappings);
    interner_release(&writer.functions);
    interner_release(&writer.locations);
    free(writer.frame_ranks);
    free(writer.plain_locations);
    free(writer.location_ids.items);
    free(writer.labels);
    free(owner_ranks);
    free(stacks.items);
}
