#include "read/pprof/tables.h"

#include <inttypes.h>

#include "profile/naming.h"

bool pprof_string(const Pprof__Profile *message, int64_t index, struct span *text,
                  struct error *err)
{
    if (index < 0 || (uint64_t)index >= message->n_strings)
        return fail(err, "string %" PRId64 " is not in the table of %zu", index,
                    message->n_strings);
    const ProtobufCBinaryData *bytes = &message->strings[index];
    *text = bytes->len ? (struct span){(const char *)bytes->data, bytes->len} : span_of("");
    return true;
}

struct span pprof_comment(const Pprof__Profile *message, const char *event, const char *prefix)
{
    for (size_t i = 0; i < message->n_comments; i++) {
        struct span text;
        struct error ignored;
        if (pprof_string(message, message->comments[i], &text, &ignored) &&
            (!event || (span_drop_prefix(&text, event) && span_drop_prefix(&text, ": "))) &&
            span_drop_prefix(&text, prefix))
            return text;
    }
    return (struct span){0};
}

void pprof_unescape_strings(const Pprof__Profile *message)
{
    uint64_t index;
    for (struct span list = pprof_comment(message, NULL, PPROF_ESCAPED);
         span_to_u64(span_split(&list, ' '), &index) && index < message->n_strings;) {
        ProtobufCBinaryData *text = &message->strings[index];
        struct span rest = {(const char *)text->data, text->len};
        for (text->len = 0; rest.size; text->len++) {
            bool is_escape = rest.size >= strlen("\\xNN") && span_drop_prefix(&rest, "\\x");
            text->data[text->len] =
                (uint8_t)(is_escape ? strtoul((char[]){rest.data[0], rest.data[1], 0}, NULL, 16)
                                    : (uint8_t)rest.data[0]);
            rest = span_after(rest, 1 + is_escape);
        }
    }
}

static bool add_id(struct interner *ids, const char *what, uint64_t id, struct error *err)
{
    bool added;
    interner_put(ids, &id, sizeof id, &added);
    return added ||
           fail(err,
                "there are two of %s %" PRIu64 "; if profiles were joined, give each its own -i",
                what, id);
}

static bool find_id(const struct interner *ids, const char *what, uint64_t id, size_t *index,
                    struct error *err)
{
    const struct interned *found = interner_find(ids, &id, sizeof id);
    if (!found)
        return fail(err, "%s %" PRIu64 " is not in the profile", what, id);
    *index = found->value;
    return true;
}

static bool read_line(const struct pprof_tables *tables, const Pprof__Line *line,
                      struct frame_text *text, struct error *err)
{
    const Pprof__Profile *message = tables->message;
    size_t index;
    if (!find_id(&tables->functions, "function", line->function_id, &index, err))
        return false;
    const Pprof__Function *function = message->functions[index];
    text->line = (uint32_t)MIN(MAX(line->line, 0), (int64_t)UINT32_MAX);
    return pprof_string(message, function->name ? function->name : function->system_name,
                        &text->symbol, err) &&
           pprof_string(message, function->system_name, &text->mangled, err) &&
           pprof_string(message, function->file, &text->file, err);
}

static bool read_mapping(const struct pprof_tables *tables, const Pprof__Location *location,
                         const struct reading *reading, struct frame_text *text, struct error *err)
{
    size_t index;
    if (!find_id(&tables->mappings, "mapping", location->mapping_id, &index, err))
        return false;
    const Pprof__Mapping *mapping = tables->message->mappings[index];
    struct span build_id;
    if (!pprof_string(tables->message, mapping->file, &text->dso, err) ||
        !pprof_string(tables->message, mapping->build_id, &build_id, err))
        return false;
    if (reading->options->needs & NEED_LINES)
        text->mapping.built_ns = tables->built_ns[index];
    if (!(reading->options->needs & NEED_ADDRESSES))
        return true;
    text->mapping.build_id = build_id.size ? profile_string(reading->profile, build_id) : NULL;
    if (location->address >= mapping->memory_start && location->address < mapping->memory_limit) {
        text->mapping.offset = mapping->file_offset;
        text->mapping.address = mapping->memory_start % ((uint64_t)1 << PPROF_ADDRESS_BITS);
        text->mapping.size = mapping->memory_limit - mapping->memory_start;
        text->address = location->address - mapping->memory_start + mapping->file_offset;
    }
    return true;
}

static frame_id put_back(struct reading *reading, frame_id id)
{
    reading->input->fields |= FIELD_PUT_BACK;
    return profile_put_back(reading->profile, id);
}

static bool add_location(struct pprof_tables *tables, const Pprof__Location *location,
                         struct reading *reading, struct error *err)
{
    struct frame_text text = {.high_address = location->address & PPROF_KERNEL_BIT};
    text.is_group = location->address == PPROF_GROUP_BIT;
    text.is_jit = location->address == PPROF_JIT_BIT;
    if (location->mapping_id && !read_mapping(tables, location, reading, &text, err))
        return false;

    for (size_t i = 0; i < MAX(location->n_lines, 1); i++) {
        if (location->n_lines && !read_line(tables, location->lines[i], &text, err))
            return false;
        text.inlined = i + 1 < location->n_lines;
        reading->input->fields |= (text.dso.size ? FIELD_DSO : 0) |
                                  (text.file.size ? FIELD_SRCLINE : 0) |
                                  (text.inlined ? FIELD_INLINED : 0);
        if (!(reading->options->needs & NEED_LINES))
            text.file.size = 0;
        frame_id id = name_frame(reading->profile, &text);
        ARRAY_PUSH(tables->frames,
                   location->address == PPROF_PUT_BACK_BIT ? put_back(reading, id) : id);
    }
    return add_id(&tables->locations, "location", location->id, err);
}

bool pprof_tables_init(struct pprof_tables *tables, const Pprof__Profile *message,
                       struct reading *reading, struct error *err)
{
    *tables =
        (struct pprof_tables){message, .first_frames = NEW(uint32_t, message->n_locations + 1)};
    reading->input->fields |= FIELD_IP | FIELD_SYM | FIELD_CALLCHAIN;
    tables->built_ns = NEW(int64_t, message->n_mappings);
    struct span times = pprof_comment(message, NULL, PPROF_BUILT);
    for (uint64_t i = 0, ns; i < message->n_mappings && span_to_u64(span_split(&times, ' '), &ns);)
        tables->built_ns[i++] = (int64_t)ns;
    for (size_t i = 0; i < message->n_mappings; i++)
        if (!add_id(&tables->mappings, "mapping", message->mappings[i]->id, err))
            return false;
    for (size_t i = 0; i < message->n_functions; i++)
        if (!add_id(&tables->functions, "function", message->functions[i]->id, err))
            return false;
    for (size_t i = 0; i < message->n_locations; i++) {
        if (!add_location(tables, message->locations[i], reading, err))
            return fail_in(err, "location %" PRIu64, message->locations[i]->id);
        tables->first_frames[i + 1] = (uint32_t)tables->frames.count;
    }
    return true;
}

void pprof_tables_release(struct pprof_tables *tables)
{
    interner_release(&tables->mappings);
    interner_release(&tables->functions);
    interner_release(&tables->locations);
    free(tables->first_frames);
    free(tables->built_ns);
    free(tables->frames.items);
}

bool pprof_location(const struct pprof_tables *tables, uint64_t id, const frame_id **frames,
                    size_t *count, struct error *err)
{
    /* Most writers number locations in order. */
    size_t index = id - 1;
    if ((index >= tables->message->n_locations || tables->message->locations[index]->id != id) &&
        !find_id(&tables->locations, "location", id, &index, err))
        return false;
    *frames = tables->frames.items + tables->first_frames[index];
    *count = tables->first_frames[index + 1] - tables->first_frames[index];
    return true;
}
