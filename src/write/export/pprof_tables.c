#include "write/export/pprof_tables.h"

#include <inttypes.h>

#include "base/utf8.h"

void pack_part(struct buffer *out, const Pprof__Profile *part)
{
    out->size += pprof__profile__pack(
        part, (uint8_t *)buffer_reserve(out, pprof__profile__get_packed_size(part)));
}

/* Protobuf's readers refuse a string that is not UTF-8. Returns whether it was. */
static bool escape_invalid(struct buffer *out, struct span text)
{
    bool is_valid = true;
    for (size_t size; text.size; text = span_after(text, MAX(size, 1))) {
        size = utf8_size(text);
        is_valid &= size > 0;
        if (size && *text.data != '\\')
            buffer_append(out, (struct span){text.data, size});
        else
            buffer_printf(out, "\\x%02x", (unsigned char)*text.data);
    }
    return is_valid;
}

int64_t packed_string(struct packed_tables *tables, const char *text)
{
    bool added;
    struct span bytes = span_of(text);
    uint32_t index = interner_put(&tables->strings, bytes.data, bytes.size, &added)->value;
    if (!added)
        return index;
    struct buffer escaped = {0};
    if (!escape_invalid(&escaped, bytes)) {
        bytes = buffer_span(&escaped);
        buffer_printf(&tables->escaped, "%s%u", tables->escaped.size ? " " : "", index);
    }
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_strings = 1;
    part.strings = &(ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
    pack_part(&tables->bytes, &part);
    buffer_release(&escaped);
    return index;
}

static bool has_extent(const struct mapping *mapping)
{
    return mapping->size && !((mapping->address | mapping->size) >> (PPROF_ADDRESS_BITS - 1));
}

static uint64_t start_of(const struct mapping *mapping, uint64_t id)
{
    return ((id - 1) << PPROF_ADDRESS_BITS) + mapping->address;
}

static uint64_t mapping_id(struct packed_tables *tables, const struct mapping *known)
{
    bool added;
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id =
        1 + interner_put(&tables->mappings, (const void *)&known, sizeof(void *), &added)->value;
    if (!added)
        return mapping.id;
    if (has_extent(known)) {
        mapping.file_offset = known->offset;
        mapping.memory_start = start_of(known, mapping.id);
        mapping.memory_limit = mapping.memory_start + known->size;
    }
    mapping.file = packed_string(tables, known->path);
    mapping.build_id = packed_string(tables, known->build_id);
    mapping.has_functions = true;
    buffer_printf(&tables->built, "%s%" PRId64, mapping.id > 1 ? " " : "", MAX(known->built_ns, 0));
    tables->has_built_times |= known->built_ns > 0;
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_mappings = 1;
    part.mappings = &(Pprof__Mapping *){&mapping};
    pack_part(&tables->bytes, &part);
    return mapping.id;
}

static uint64_t function_id_of(struct packed_tables *tables, const struct frame *frame)
{
    const char *key[] = {frame->name, frame->mangled, frame->file};
    bool added;
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.id =
        1 + interner_put(&tables->functions, (const void *)key, sizeof key, &added)->value;
    if (added) {
        function.name = packed_string(tables, frame->name);
        function.system_name = packed_string(tables, frame->mangled);
        function.file = packed_string(tables, frame->file);
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_functions = 1;
        part.functions = &(Pprof__Function *){&function};
        pack_part(&tables->bytes, &part);
    }
    return function.id;
}

static uint64_t address_of(const struct frame *frame, uint64_t mapping)
{
    if (frame->flags & FRAME_PUT_BACK)
        return PPROF_PUT_BACK_BIT;
    if (frame->flags & (FRAME_GROUP | FRAME_KERNEL | FRAME_JIT))
        return frame->flags & FRAME_GROUP    ? PPROF_GROUP_BIT
               : frame->flags & FRAME_KERNEL ? PPROF_KERNEL_BIT
                                             : PPROF_JIT_BIT;
    return frame->address && mapping && has_extent(frame->mapping) &&
                   frame->address - frame->mapping->offset < frame->mapping->size
               ? start_of(frame->mapping, mapping) + frame->address - frame->mapping->offset
               : 0;
}

/* `ids` are the frames that are inlined in the last one, and that one. */
static uint64_t location_id(struct packed_tables *tables, const frame_id *ids, size_t count)
{
    tables->ranks.count = 0;
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(tables->ranks, tables->listing->frame_ranks[ids[i]]);
    bool added;
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id =
        1 + interner_put(&tables->locations, tables->ranks.items, count * sizeof(uint32_t), &added)
                ->value;
    if (!added)
        return location.id;

    const struct frame *frames = tables->listing->frames, *host = &frames[ids[count - 1]];
    Pprof__Line *lines = NEW(Pprof__Line, count);
    location.mapping_id = host->mapping ? mapping_id(tables, host->mapping) : 0;
    location.address = address_of(host, location.mapping_id);
    location.n_lines = count;
    location.lines = NEW(Pprof__Line *, count);
    for (size_t i = 0; i < count; i++) {
        pprof__line__init(location.lines[i] = &lines[i]);
        lines[i].function_id = function_id_of(tables, &frames[ids[i]]);
        lines[i].line = frames[ids[i]].line;
    }
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_locations = 1;
    part.locations = &(Pprof__Location *){&location};
    pack_part(&tables->bytes, &part);
    free(location.lines);
    free(lines);
    return location.id;
}

static bool is_inlined_in(const struct frame *inner, const struct frame *outer)
{
    return (inner->flags & FRAME_INLINED) && inner->mapping == outer->mapping &&
           !(outer->flags & (FRAME_GROUP | FRAME_PUT_BACK));
}

void packed_locations(struct packed_tables *tables, const struct stack *stack,
                      Pprof__Sample *sample)
{
    const struct frame *all = tables->listing->frames;
    tables->location_ids.count = 0;
    for (const frame_id *first = stack->frames, *end = first + stack->depth, *last; first < end;
         first = last + 1) {
        uint64_t id = tables->plain_locations[*first];
        for (last = first; !id && last + 1 < end && is_inlined_in(&all[*last], &all[last[1]]);)
            last++;
        if (!id) {
            id = location_id(tables, first, (size_t)(last - first) + 1);
            tables->plain_locations[*first] = all[*first].flags & FRAME_INLINED ? 0 : id;
        }
        ARRAY_PUSH(tables->location_ids, id);
    }
    sample->n_location_ids = tables->location_ids.count;
    sample->location_ids = tables->location_ids.items;
}

void packed_tables_init(struct packed_tables *tables, const struct report *report)
{
    *tables = (struct packed_tables){
        report->stacks, .plain_locations = NEW(uint64_t, report->view->function_of.count)};
    packed_string(tables, "");
    if (report->stacks->program)
        mapping_id(tables, report->stacks->program);
}

void packed_tables_release(struct packed_tables *tables)
{
    buffer_release(&tables->bytes);
    buffer_release(&tables->escaped);
    buffer_release(&tables->built);
    interner_release(&tables->strings);
    interner_release(&tables->mappings);
    interner_release(&tables->functions);
    interner_release(&tables->locations);
    free(tables->plain_locations);
    free(tables->location_ids.items);
    free(tables->ranks.items);
}
