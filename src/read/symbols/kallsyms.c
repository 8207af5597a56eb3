#include "read/symbols/kallsyms.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "read/symbols/hex.h"
#include "read/symbols/symbol_table.h"

#define LIVE_LIST "/proc/kallsyms"
#define CHUNK_BYTES ((size_t)2 << 20)
#define USUAL_SYMBOL_COUNT ((size_t)1 << 17)
#define MAX_FUNCTION_BYTES ((uint32_t)1 << 20)
#define LAST_SYMBOL_BYTES 4096

/* The list has the kernel's code first, then its data and the modules. */
enum part { PART_CODE, PART_REST, PART_COUNT };

struct list {
    int fd;               /* -1 once all is read */
    ARRAY(char *) chunks; /* of its text, in which the names stay */
    char *next, *end;     /* the unparsed part of the last chunk */
    struct symbol_table parts[PART_COUNT];
    bool rest_is_read;
    uint64_t code_end; /* 0 if the list has no _etext */
};

/* A list that perf has saved is quicker to read, but modules may have come and gone since. So it
 * serves the kernel itself, and the running kernel's is opened once a module is hit. */
struct kallsyms {
    const struct kernel_identity *kernel;
    struct list *list; /* NULL if none fits */
    struct list *for_modules;
    bool was_given;           /* by the user */
    bool live_may_fit;        /* and has not been tried */
    const char *path, *fault; /* of the last list that did not fit */
};

static void list_free(struct list *list)
{
    if (!list)
        return;
    if (list->fd >= 0)
        close(list->fd);
    for (size_t i = 0; i < list->chunks.count; i++)
        free(list->chunks.items[i]);
    free(list->chunks.items);
    for (size_t i = 0; i < PART_COUNT; i++)
        symbol_table_release(&list->parts[i]);
    free(list);
}

static void read_more(struct list *list)
{
    size_t kept = (size_t)(list->end - list->next);
    char *limit = list->end ? list->chunks.items[list->chunks.count - 1] + CHUNK_BYTES : NULL;
    if (list->end == limit && kept < CHUNK_BYTES / 2) {
        char *chunk = memory_alloc(CHUNK_BYTES, 1);
        ARRAY_PUSH(list->chunks, chunk);
        list->next = kept ? memcpy(chunk, list->next, kept) : chunk;
        list->end = chunk + kept;
        limit = chunk + CHUNK_BYTES;
    }
    ssize_t count = read(list->fd, list->end, (size_t)(limit - list->end));
    if (count > 0) {
        list->end += count;
    } else {
        close(list->fd);
        list->fd = -1;
    }
}

/* The caller may write over the byte after the line. A last line without a newline is cut. */
static bool next_line(struct list *list, struct span *line)
{
    char *newline;
    while (!list->next || !(newline = memchr(list->next, '\n', (size_t)(list->end - list->next)))) {
        if (list->fd < 0)
            return false;
        read_more(list);
    }
    *line = span_between(list->next, newline);
    list->next = newline + 1;
    return true;
}

/* Ends the name where it lies. The byte before it now says whether a module follows. */
static const char *keep_name(struct span text)
{
    char *name = (char *)text.data;
    name[text.size] = '\0';
    char *tab = name[text.size - 1] == ']' ? strchr(name, '\t') : NULL;
    name[-1] = tab ? '\t' : ' ';
    if (tab)
        *tab = '\0';
    return name;
}

static struct span module_of(const struct symbol *symbol)
{
    return span_of(symbol->name[-1] == '\t' ? strchr(symbol->name, '\0') + 1 : NULL);
}

/* ffffffff81000000 T _text
 * ffffffffc0a01230 t ext4_readdir<TAB>[ext4] */
static bool next_symbol(struct list *list, struct symbol *symbol)
{
    for (struct span line; next_line(list, &line);) {
        uint64_t start;
        if (!take_hex(&line, &start) || line.size < 3 || line.data[2] == '$')
            continue;
        char type = line.data[0], kind = (char)(type | 0x20);
        if (kind != 't' && kind != 'w' && kind != 'd' && kind != 'b')
            continue;
        *symbol = (struct symbol){
            .start = start,
            .name = keep_name(span_after(line, 2)),
            .size = MAX_FUNCTION_BYTES,
            .open_ended = true,
            .binding = type == 'W'    ? BINDING_WEAK
                       : type == kind ? BINDING_LOCAL
                                      : BINDING_GLOBAL,
        };
        return true;
    }
    return false;
}

/* Returns where the list has the anchor, or 0. A wrong address ends the reading at once. */
static uint64_t read_code(struct list *list, const struct kernel_identity *kernel)
{
    struct symbol_table *code = &list->parts[PART_CODE];
    uint64_t anchor_address = 0;
    ARRAY_RESERVE(code->symbols, USUAL_SYMBOL_COUNT);
    for (struct symbol symbol; !list->code_end && next_symbol(list, &symbol);) {
        if (kernel->anchor && !anchor_address && strcmp(symbol.name, kernel->anchor) == 0) {
            anchor_address = symbol.start;
            if (!anchor_address || anchor_address != kernel->anchor_address)
                return anchor_address;
        }
        if (symbol.name[0] == '_' && strcmp(symbol.name, "_etext") == 0) {
            list->code_end = symbol.start;
            symbol.size = LAST_SYMBOL_BYTES;
        }
        ARRAY_PUSH(code->symbols, symbol);
    }
    symbol_table_seal(code);
    return anchor_address;
}

static void read_rest(struct list *list)
{
    for (struct symbol symbol; next_symbol(list, &symbol);)
        ARRAY_PUSH(list->parts[PART_REST].symbols, symbol);
    symbol_table_seal(&list->parts[PART_REST]);
    list->rest_is_read = true;
}

/* NULL if the list at `path` does not fit, and then *fault says why. */
static struct list *open_list(const struct kernel_identity *kernel, const char *path,
                              const char **fault)
{
    struct list *list = NEW(struct list, 1);
    list->fd = open(path, O_RDONLY | O_CLOEXEC);
    bool opened = list->fd >= 0;
    uint64_t anchor_address = read_code(list, kernel);
    if (opened && anchor_address == kernel->anchor_address)
        return list;
    *fault = !opened          ? "cannot be read"
             : anchor_address ? "is from another boot or kernel than the recording"
                              : "does not show the kernel's address (see kernel.kptr_restrict)";
    list_free(list);
    return NULL;
}

/* The notes are { Elf64_Nhdr, name, contents }, each part padded to 4 bytes. */
static struct build_id build_id_in_notes(const char *path)
{
    struct buffer notes = {0};
    struct build_id id = {0};
    read_regular(path, &notes);
    Elf64_Nhdr note;
    for (uint64_t at = 0; !id.size && at + sizeof note <= notes.size;) {
        memcpy(&note, notes.data + at, sizeof note);
        uint64_t name = at + sizeof note, contents = name + (note.n_namesz + 3ULL) / 4 * 4;
        at = contents + (note.n_descsz + 3ULL) / 4 * 4;
        if (at <= notes.size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            memcmp(notes.data + name, "GNU", sizeof "GNU") == 0)
            id = build_id_from(notes.data + contents, note.n_descsz);
    }
    buffer_release(&notes);
    return id;
}

static bool is_running_build(const char *notes_path, const struct build_id *recorded)
{
    struct build_id running = recorded->size ? build_id_in_notes(notes_path) : *recorded;
    return !running.size || build_id_equal(&running, recorded);
}

/* `perf record` saves the list the first time that it meets a kernel. */
static struct list *open_saved_list(const struct provenance *provenance,
                                    const struct kernel_identity *kernel)
{
    if (!kernel->build_id.size)
        return NULL;
    struct buffer path = {0};
    append_perf_cache(provenance, &path);
    buffer_append(&path, span_of("/[kernel.kallsyms]/"));
    build_id_append_hex(&kernel->build_id, 0, &path);
    buffer_append(&path, span_of("/kallsyms"));
    const char *fault;
    struct list *list = open_list(kernel, buffer_text(&path), &fault);
    buffer_release(&path);
    return list;
}

static struct list *open_live_list(struct kallsyms *kallsyms)
{
    kallsyms->live_may_fit = false;
    return open_list(kallsyms->kernel, LIVE_LIST, &kallsyms->fault);
}

struct kallsyms *kallsyms_open(const struct provenance *provenance,
                               const struct kernel_identity *kernel)
{
    struct kallsyms *kallsyms = NEW(struct kallsyms, 1);
    *kallsyms = (struct kallsyms){kernel, .was_given = provenance->kallsyms != NULL,
                                  .path = provenance->kallsyms ? provenance->kallsyms : LIVE_LIST};
    if (kallsyms->was_given) {
        kallsyms->list = open_list(kernel, kallsyms->path, &kallsyms->fault);
    } else if (!kernel->anchor) {
        kallsyms->fault = "cannot be checked, for the recording lacks the kernel's address";
    } else {
        kallsyms->fault = "is from another kernel than the recording";
        kallsyms->live_may_fit = is_running_release(provenance) &&
                                 is_running_build("/sys/kernel/notes", &kernel->build_id);
        kallsyms->list = open_saved_list(provenance, kernel);
        if (!kallsyms->list && kallsyms->live_may_fit)
            kallsyms->list = open_live_list(kallsyms);
    }
    return kallsyms;
}

void kallsyms_close(struct kallsyms *kallsyms, struct notes *notes)
{
    if (!kallsyms)
        return;
    if (!kallsyms->list)
        notes_add(notes,
                  "warning: %s %s, so kernel frames have no names; --kallsyms FILE takes a copy of "
                  "the recorded boot's list",
                  kallsyms->path, kallsyms->fault);
    list_free(kallsyms->list);
    list_free(kallsyms->for_modules);
    free(kallsyms);
}

const char *kallsyms_find(struct kallsyms *kallsyms, const char *module, uint64_t address)
{
    if (module && kallsyms->live_may_fit)
        kallsyms->for_modules = open_live_list(kallsyms);
    struct list *list = module && kallsyms->for_modules ? kallsyms->for_modules : kallsyms->list;
    if (!list)
        return NULL;

    const struct symbol *symbol = NULL;
    if (module || address >= list->code_end) {
        if (!list->rest_is_read)
            read_rest(list);
        symbol = symbol_table_find(&list->parts[PART_REST], address);
    }
    if (!symbol)
        symbol = symbol_table_find(&list->parts[PART_CODE], address);
    return symbol && span_is(module_of(symbol), module) ? symbol->name : NULL;
}

bool kallsyms_has_module(const struct kallsyms *kallsyms, const char *module,
                         const struct build_id *id)
{
    struct span name = span_of(module);
    if (kallsyms->was_given || !span_drop_prefix(&name, "[") || !span_drop_suffix(&name, "]"))
        return true;
    struct buffer path = {0};
    buffer_printf(&path, "/sys/module/%.*s/notes/.note.gnu.build-id", SPAN_ARGS(name));
    bool same = is_running_build(buffer_text(&path), id);
    buffer_release(&path);
    return same;
}
