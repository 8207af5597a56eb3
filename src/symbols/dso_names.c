/* The frames at a place in a dso. */
#include <inttypes.h>

#include "profile/naming.h"
#include "symbols/demangle.h"
#include "symbols/dso_jit.h"
#include "symbols/dso_state.h"
#include "symbols/elf/debug_file.h"
#include "symbols/search.h"

void dso_close_binary(struct dso *dso)
{
    binary_free(dso->binary);
    interner_release(&dso->frame_index);
    free(dso->places.items);
    dso->binary = NULL;
    dso->places = (source_places){0};
    dso->names_were_sought = false;
}

static void open_kallsyms(struct dsos *dsos)
{
    if (dsos->kallsyms)
        return;
    dsos_complete_build_id(dsos, KERNEL_DSO_NAME, &dsos->kernel.build_id, &(bool){false});
    dsos->kallsyms = kallsyms_open(dsos->provenance, &dsos->kernel);
}

static void make_room_for(struct dso *dso)
{
    struct dsos *dsos = dso->set;
    pthread_mutex_lock(&dsos->lock);
    struct dso **slot =
        &dsos->small_binaries[dsos->small_binary_count++ % MOST_OPEN_SMALL_BINARIES];
    struct dso *oldest = *slot;
    *slot = dso;
    pthread_mutex_unlock(&dsos->lock);
    if (oldest && pthread_mutex_trylock(oldest->names_lock) == 0) {
        dso_close_binary(oldest);
        pthread_mutex_unlock(oldest->names_lock);
    }
}

static void describe_mapping(struct dso *dso, const struct elf_file *file)
{
    struct file_times times;
    dso->mapping.is_missing = dso->problem != NULL;
    if ((dso->set->needs & NEED_LINES) && file && file->path && file_times_of(file->path, &times))
        dso->mapping.built_ns = times.written_ns;
    if (!(dso->set->needs & NEED_ADDRESSES))
        return;
    struct buffer hex = {0};
    build_id_append_hex(file ? &file->build_id : &dso->identity.build_id, 0, &hex);
    dso->mapping.build_id = hex.size ? profile_string(dso->set->profile, buffer_span(&hex)) : NULL;
    buffer_release(&hex);

    struct elf_segment code = {dso->identity.offset, dso->identity.size, dso->identity.offset};
    for (size_t i = 0; file && i < file->segments.count; i++) {
        const struct elf_segment *segment = &file->segments.items[i];
        if (segment->is_code && !code.is_code)
            code = *segment;
        else if (segment->is_code &&
                 segment->address - segment->offset == code.address - code.offset)
            code.size = segment->offset + segment->size - code.offset;
    }
    dso->mapping.offset = code.offset;
    dso->mapping.size = code.size;
    dso->mapping.address = code.address;
}

static void open_binary(struct dso *dso)
{
    const struct dsos *dsos = dso->set;
    struct elf_file *file = search_binary(dsos->provenance, &dso->identity, &dso->problem);
    describe_mapping(dso, file);
    if (!file)
        return;
    /* Even without inlined frames, a function's own line is that of the call that was inlined. */
    unsigned uses = dsos->needs & NEED_LINES     ? DEBUG_SCOPES | DEBUG_LINES
                    : dsos->needs & NEED_INLINED ? DEBUG_SCOPES
                                                 : 0;
    dso->binary = binary_new(file, dsos->provenance, &dso->identity, uses);
    size_t size;
    if (elf_rawfile(file->elf, &size) && size <= SMALL_BINARY_BYTES)
        make_room_for(dso);
}

static void seek_names(struct dso *dso)
{
    struct dsos *dsos = dso->set;
    dso_complete_identity(dso);
    if (dso->kind == DSO_BINARY) {
        open_binary(dso);
    } else if (dso->kind == DSO_JIT) {
        dso_load_jit_names(dso);
    } else if (dso->names_lock == &dsos->kernel_lock) {
        open_kallsyms(dsos);
    }
    if (dso->module && !kallsyms_has_module(dsos->kallsyms, dso->module, &dso->identity.build_id))
        dso->problem = "is not the module that was recorded";
    if (dso->module && !dso->identity.build_id.size)
        dso->name = dso->module;
    dso->names_were_sought = true;
}

/* Most places in a function make the same frame, which is worth demangling only once. */
struct frame_key {
    const char *function, *full_name, *directory, *file;
    uint64_t start; /* of a function that has no name, or 0 */
    uint32_t line;
    bool is_inlined, is_stub, is_high, unused;
};

/* What the frame's name leaves out: a C++ function's arguments, or which of a stripped binary's
 * functions it is, as in [libshop.so+0x1a40]. */
static void append_mangled(const struct dso *dso, const struct frame_key *key, struct buffer *out)
{
    if (key->start)
        buffer_printf(out, "[%s+0x%" PRIx64 "]", span_basename(span_of(dso->name)).data,
                      key->start);
    else if (key->full_name)
        buffer_add(out, key->full_name);
    else if (key->function && dso->kind == DSO_BINARY && is_cpp_symbol(key->function))
        buffer_add(out, key->function);
}

static frame_id make_frame(struct dso *dso, const struct frame_key *key)
{
    struct buffer symbol = {0}, mangled = {0}, file = {0};
    if (key->function && (dso->kind == DSO_BINARY || dso_is_jitdump(dso)))
        demangle_as_perf(key->function, &symbol);
    else
        buffer_append(&symbol, span_of(key->function));
    append_mangled(dso, key, &mangled);
    if (key->is_stub)
        buffer_append(&symbol, span_of("@plt"));
    if (key->is_stub && mangled.size)
        buffer_append(&mangled, span_of("@plt"));
    if (key->file && key->file[0] != '/' && key->directory &&
        !span_starts_with(span_of(key->file), key->directory))
        buffer_printf(&file, "%s/", key->directory);
    buffer_append(&file, span_of(key->file));

    struct frame_text text = {
        .symbol = buffer_span(&symbol),
        .mangled = buffer_span(&mangled),
        .dso = span_of(dso->name),
        .mapping = dso->mapping,
        .file = buffer_span(&file),
        .line = key->line,
        .high_address = key->is_high,
        .inlined = key->is_inlined,
        .is_jit = dso->kind == DSO_JIT && key->function,
    };
    if (dso->kind == DSO_KERNEL_STRAY && !key->function)
        text.dso.size = 0;
    frame_id id = name_frame(dso->set->profile, &text);
    buffer_release(&symbol);
    buffer_release(&mangled);
    buffer_release(&file);
    return id;
}

static frame_id frame_for(struct dso *dso, const struct frame_key *key)
{
    bool is_new;
    struct interned *entry = interner_put(&dso->frame_index, key, sizeof *key, &is_new);
    if (is_new)
        entry->value = make_frame(dso, key);
    return entry->value;
}

static frame_id at_address(const struct dso *dso, frame_id id, uint64_t address)
{
    struct frame frame = profile_frame_at(dso->set->profile, id);
    frame.address = address;
    return profile_frame(dso->set->profile, &frame);
}

static const char *plain_symbol(struct dso *dso, uint64_t address)
{
    if (dso->kind == DSO_JIT) {
        const char *name = jit_map_find(&dso->jit_map, address);
        dso->has_ambiguous_places |= name == jit_map_ambiguous;
        return name;
    }
    if (dso->kind == DSO_KERNEL_FUNCTION)
        return dso->name;
    if (dso->names_lock == &dso->set->kernel_lock && !dso->problem)
        return kallsyms_find(dso->set->kallsyms, dso->module, address);
    return NULL;
}

static const struct frame_list *look_up(struct dso *dso, uint64_t place, bool is_return)
{
    source_places *places = &dso->places;
    bool is_stub = false;
    places->count = 0;
    uint64_t start = 0;
    if (dso->binary) {
        binary_find(dso->binary, place, is_return, places, &is_stub);
        dso->wants_debug_file |= binary_wants_debug_file(dso->binary, places);
        if (!places->count && (dso->set->needs & NEED_LINES))
            start = binary_function_start(dso->binary, place - is_return);
    }
    if (!places->count)
        ARRAY_PUSH(*places, (struct source_place){plain_symbol(dso, place)});

    size_t count = dso->set->needs & NEED_INLINED ? places->count : 1;
    struct frame_list *list = arena_alloc(&dso->storage, sizeof *list + count * sizeof(frame_id));
    *list = (struct frame_list){(uint32_t)count, count > 1 ? FIELD_INLINED : 0};
    for (size_t i = 0; i < count; i++) {
        const struct source_place *at = &places->items[i];
        struct frame_key key = {
            .function = at->function,
            .full_name = at->full_name,
            .directory = at->directory,
            .file = at->line ? at->file : NULL,
            .start = start,
            .line = at->line,
            .is_inlined = i > 0,
            .is_stub = is_stub,
            .is_high = place >= DSO_HIGH_ADDRESS,
        };
        frame_id id = frame_for(dso, &key);
        list->ids[count - 1 - i] = dso->mapping.size ? at_address(dso, id, place - is_return) : id;
        list->fields |= key.file ? FIELD_SRCLINE : 0;
    }
    return list;
}

const struct frame_list *dso_frames(struct dso *dso, uint64_t place, bool is_return, bool wait)
{
    if ((wait ? pthread_mutex_lock : pthread_mutex_trylock)(dso->names_lock) != 0)
        return NULL;
    bool is_new;
    uint64_t key[] = {place, is_return};
    uint32_t index = interner_put(&dso->place_index, key, sizeof key, &is_new)->value;
    if (is_new) {
        if (!dso->names_were_sought)
            seek_names(dso);
        const struct frame_list *list = look_up(dso, place, is_return);
        ARRAY_PUSH(dso->frame_lists, list);
    }
    const struct frame_list *list = dso->frame_lists.items[index];
    pthread_mutex_unlock(dso->names_lock);
    memory_check_errno();
    return list;
}
