#include "symbols/dso.h"

#include "profile/naming.h"
#include "symbols/demangle.h"
#include "symbols/elf/binary.h"
#include "symbols/elf/debug_file.h"
#include "symbols/jit/jit_map.h"
#include "symbols/search.h"

#define MAX_WARNINGS 10

/* A JIT may leave a file for each function. So small binaries are closed again, the oldest first.
 */
#define MOST_OPEN_SMALL_BINARIES 512
#define SMALL_BINARY_BYTES ((size_t)64 << 10)

/* Names and rules each have their own lock and their own view of the file, so that unwinding never
 * waits for DWARF to be unpacked. */
struct dso {
    struct dsos *set;
    enum dso_kind kind;
    struct identity identity;
    bool identity_is_final; /* under the set's lock */
    const char *name;       /* as perf prints it */
    char *module;           /* as kallsyms has it */

    pthread_mutex_t own_names_lock, *names_lock;
    bool names_were_sought;
    const char *problem;
    struct mapping mapping;
    struct binary *binary;
    struct jit_map jit_map;
    struct arena storage;
    struct interner place_index; /* to an index in `frame_lists` */
    ARRAY(const struct frame_list *) frame_lists;
    struct interner frame_index; /* struct frame_key to frame_id */
    source_places places;

    pthread_mutex_t rules_lock;
    bool rules_were_sought;
    struct rules *rules;
};

struct dsos {
    struct profile *profile;
    const struct provenance *provenance;
    unsigned needs;
    struct interner index;
    ARRAY(struct dso *) all;

    pthread_mutex_t lock;
    struct interner build_id_index;
    ARRAY(struct build_id) build_ids;
    struct dso *small_binaries[MOST_OPEN_SMALL_BINARIES];
    size_t small_binary_count;

    pthread_mutex_t kernel_lock; /* the names lock of the kernel and all its modules */
    struct kernel_identity kernel;
    struct kallsyms *kallsyms;
};

struct dsos *dsos_new(struct profile *profile, const struct provenance *provenance, unsigned needs)
{
    struct dsos *dsos = NEW(struct dsos, 1);
    *dsos = (struct dsos){profile, provenance, needs};
    pthread_mutex_init(&dsos->lock, NULL);
    pthread_mutex_init(&dsos->kernel_lock, NULL);
    return dsos;
}

/* The frames that have been found stay. */
static void close_binary(struct dso *dso)
{
    binary_free(dso->binary);
    interner_release(&dso->frame_index);
    free(dso->places.items);
    dso->binary = NULL;
    dso->places = (source_places){0};
    dso->names_were_sought = false;
}

static void dso_free(struct dso *dso)
{
    close_binary(dso);
    rules_free(dso->rules);
    jit_map_release(&dso->jit_map);
    arena_release(&dso->storage);
    interner_release(&dso->place_index);
    free(dso->frame_lists.items);
    free(dso->module);
    pthread_mutex_destroy(&dso->own_names_lock);
    pthread_mutex_destroy(&dso->rules_lock);
    free(dso);
}

static void warn_of_problems(const struct dsos *dsos, struct notes *notes)
{
    size_t count = 0;
    for (size_t i = 0; i < dsos->all.count; i++) {
        const struct dso *dso = dsos->all.items[i];
        if (dso->problem && ++count <= MAX_WARNINGS)
            notes_add(notes, "warning: %s %s, so its frames have no names%s", dso->identity.path,
                      dso->problem,
                      dso->kind == DSO_BINARY && dso->identity.path[0] == '/'
                          ? "; --symfs DIR looks for it under DIR"
                          : "");
    }
    if (count > MAX_WARNINGS)
        notes_add(notes, "warning: %zu more files could not give names", count - MAX_WARNINGS);
}

void dsos_finish(struct dsos *dsos, struct notes *notes)
{
    warn_of_problems(dsos, notes);
    for (size_t i = 0; i < dsos->all.count; i++)
        dso_free(dsos->all.items[i]);
    kallsyms_close(dsos->kallsyms, notes);
    free(dsos->all.items);
    free(dsos->build_ids.items);
    interner_release(&dsos->index);
    interner_release(&dsos->build_id_index);
    pthread_mutex_destroy(&dsos->lock);
    pthread_mutex_destroy(&dsos->kernel_lock);
    free(dsos);
}

/* /lib/modules/6.1.0/kernel/sound/snd-pcm.ko.xz is [snd_pcm] */
static char *module_name(const char *path)
{
    struct span name = span_basename(span_of(path));
    const char *extension = span_find(name, ".ko");
    struct buffer module = {0};
    if (extension && path[0] == '/')
        buffer_printf(&module, "[%.*s]", SPAN_ARGS(span_between(name.data, extension)));
    else
        buffer_append(&module, name);
    for (char *dash = (char *)buffer_text(&module); (dash = strchr(dash, '-'));)
        *dash = '_';
    return module.data;
}

struct dso *dsos_get(struct dsos *dsos, enum dso_kind kind, const struct identity *identity)
{
    const char *path = profile_string(dsos->profile, span_of(identity->path));
    uint64_t key[7] = {kind, (uintptr_t)path, identity->inode, identity->generation};
    memcpy(&key[4], identity->build_id.bytes, BUILD_ID_BYTES);
    bool is_new;
    uint32_t index = interner_put(&dsos->index, key, sizeof key, &is_new)->value;
    if (!is_new)
        return dsos->all.items[index];

    struct dso *dso = NEW(struct dso, 1);
    *dso = (struct dso){dsos, kind, *identity, .name = path,
                        .rules_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    dso->identity.path = path;
    dso->module = kind == DSO_MODULE ? module_name(path) : NULL;
    pthread_mutex_init(&dso->own_names_lock, NULL);
    bool uses_kallsyms = kind == DSO_KERNEL || kind == DSO_MODULE || kind == DSO_KERNEL_STRAY;
    dso->names_lock = uses_kallsyms ? &dsos->kernel_lock : &dso->own_names_lock;
    ARRAY_PUSH(dsos->all, dso);
    return dso;
}

void dsos_set_build_id(struct dsos *dsos, struct span path, const struct build_id *id)
{
    pthread_mutex_lock(&dsos->lock);
    bool is_new;
    interner_put(&dsos->build_id_index, path.data, path.size, &is_new);
    if (is_new)
        ARRAY_PUSH(dsos->build_ids, *id);
    pthread_mutex_unlock(&dsos->lock);
}

void dsos_set_kernel(struct dsos *dsos, struct span anchor, uint64_t address,
                     const struct build_id *id)
{
    pthread_mutex_lock(&dsos->kernel_lock);
    if (!dsos->kernel.anchor && !dsos->kallsyms && address)
        dsos->kernel =
            (struct kernel_identity){*id, profile_string(dsos->profile, anchor), address};
    pthread_mutex_unlock(&dsos->kernel_lock);
}

/* Fills in a missing build id from those that the recording lists, once. */
static void complete_build_id(struct dsos *dsos, const char *path, struct build_id *id,
                              bool *is_final)
{
    pthread_mutex_lock(&dsos->lock);
    const struct interned *listed = interner_find(&dsos->build_id_index, path, strlen(path));
    if (!*is_final && !id->size && listed)
        *id = dsos->build_ids.items[listed->value];
    *is_final = true;
    pthread_mutex_unlock(&dsos->lock);
}

static void complete_identity(struct dso *dso)
{
    complete_build_id(dso->set, dso->identity.path, &dso->identity.build_id,
                      &dso->identity_is_final);
}

static void open_kallsyms(struct dsos *dsos)
{
    if (dsos->kallsyms)
        return;
    complete_build_id(dsos, KERNEL_DSO_NAME, &dsos->kernel.build_id, &(bool){false});
    dsos->kallsyms = kallsyms_open(dsos->provenance, &dsos->kernel);
}

static void load_jit_map(struct dso *dso)
{
    const char *symfs = dso->set->provenance->symfs;
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", symfs ? symfs : "", dso->identity.path);
    if (!jit_map_load(&dso->jit_map, buffer_text(&path)) && symfs)
        jit_map_load(&dso->jit_map, dso->identity.path);
    buffer_release(&path);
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
        close_binary(oldest);
        pthread_mutex_unlock(oldest->names_lock);
    }
}

static void describe_mapping(struct dso *dso, const struct elf_file *file)
{
    struct file_times times;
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
    complete_identity(dso);
    if (dso->kind == DSO_BINARY) {
        open_binary(dso);
    } else if (dso->kind == DSO_JIT) {
        load_jit_map(dso);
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
    const char *function, *directory, *file;
    uint32_t line;
    bool is_inlined, is_stub, is_high, unused;
};

static frame_id make_frame(struct dso *dso, const struct frame_key *key)
{
    struct buffer symbol = {0}, file = {0};
    if (key->function && dso->kind == DSO_BINARY)
        demangle_as_perf(key->function, &symbol);
    else
        buffer_append(&symbol, span_of(key->function));
    if (key->is_stub)
        buffer_append(&symbol, span_of("@plt"));
    if (key->file && key->file[0] != '/' && key->directory &&
        !span_starts_with(span_of(key->file), key->directory))
        buffer_printf(&file, "%s/", key->directory);
    buffer_append(&file, span_of(key->file));

    struct frame_text text = {
        .symbol = buffer_span(&symbol),
        .dso = span_of(dso->name),
        .mapping = dso->mapping,
        .file = buffer_span(&file),
        .line = key->line,
        .high_address = key->is_high,
        .inlined = key->is_inlined,
    };
    if (dso->kind == DSO_KERNEL_STRAY && !key->function)
        text.dso.size = 0;
    frame_id id = name_frame(dso->set->profile, &text);
    buffer_release(&symbol);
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
    if (dso->kind == DSO_JIT)
        return jit_map_find(&dso->jit_map, address);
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
    if (dso->binary)
        binary_find(dso->binary, place, is_return, places, &is_stub);
    if (!places->count)
        ARRAY_PUSH(*places, (struct source_place){plain_symbol(dso, place)});

    size_t count = dso->set->needs & NEED_INLINED ? places->count : 1;
    struct frame_list *list = arena_alloc(&dso->storage, sizeof *list + count * sizeof(frame_id));
    *list = (struct frame_list){(uint32_t)count, count > 1 ? FIELD_INLINED : 0};
    for (size_t i = 0; i < count; i++) {
        const struct source_place *at = &places->items[i];
        struct frame_key key = {at->function, at->directory, at->line ? at->file : NULL, at->line,
                                i > 0,        is_stub,       place >= DSO_HIGH_ADDRESS};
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

const struct rule *dso_rule(struct dso *dso, const struct architecture *architecture,
                            uint64_t place)
{
    if (dso->kind != DSO_BINARY)
        return &no_rule;
    pthread_mutex_lock(&dso->rules_lock);
    if (!dso->rules_were_sought) {
        complete_identity(dso);
        const char *problem;
        struct elf_file *file = search_binary(dso->set->provenance, &dso->identity, &problem);
        dso->rules = file ? rules_new(file, dso->set->provenance, &dso->identity) : NULL;
        dso->rules_were_sought = true;
    }
    const struct rule *rule = dso->rules ? rules_find(dso->rules, architecture, place) : &no_rule;
    pthread_mutex_unlock(&dso->rules_lock);
    memory_check_errno();
    return rule;
}
