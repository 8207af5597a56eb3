#include "symbols/kernel/kallsyms.h"

#include <elf.h>

#include "symbols/kernel/kernel_list.h"

/* A list that perf has saved is quicker to read, but modules may have come and gone since. So it
 * serves the kernel itself, and the running kernel's is opened once a module is hit. */
struct kallsyms {
    const struct kernel_identity *kernel;
    struct kernel_list *list; /* NULL if none fits */
    struct kernel_list *for_modules;
    bool was_given;           /* by the user */
    bool live_may_fit;        /* and has not been tried */
    const char *path, *fault; /* of the last list that did not fit */
};

/* NULL if the list at `path` does not fit, and then *fault says why. */
static struct kernel_list *open_list(const struct kernel_identity *kernel, const char *path,
                                     bool is_verbatim, const char **fault)
{
    struct kernel_list *list = kernel_list_open(path, is_verbatim);
    uint64_t address = list && kernel->anchor ? kernel_list_address(list, kernel->anchor) : 0;
    if (list && address == kernel->anchor_address)
        return list;
    *fault = !list     ? "cannot be read"
             : address ? "is from another boot or kernel than the recording"
                       : "does not show the kernel's address (see kernel.kptr_restrict)";
    kernel_list_close(list);
    return NULL;
}

/* The notes are { Elf64_Nhdr, name, contents }, each part padded to 4 bytes. */
static struct build_id build_id_in_notes(const char *path)
{
    struct buffer notes = {0};
    struct build_id id = {0};
    read_regular(path, SIZE_MAX, &notes);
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
static struct kernel_list *open_saved_list(const struct provenance *provenance,
                                           const struct kernel_identity *kernel)
{
    if (!kernel->build_id.size)
        return NULL;
    struct buffer path = {0};
    append_perf_cache(provenance->symfs, &path);
    buffer_append(&path, span_of("/[kernel.kallsyms]/"));
    build_id_append_hex(&kernel->build_id, 0, &path);
    buffer_append(&path, span_of("/kallsyms"));
    const char *fault;
    struct kernel_list *list = open_list(kernel, buffer_text(&path), true, &fault);
    buffer_release(&path);
    return list;
}

static struct kernel_list *open_live_list(struct kallsyms *kallsyms)
{
    kallsyms->live_may_fit = false;
    return open_list(kallsyms->kernel, LIVE_LIST, true, &kallsyms->fault);
}

struct kallsyms *kallsyms_open(const struct provenance *provenance,
                               const struct kernel_identity *kernel)
{
    struct kallsyms *kallsyms = NEW(struct kallsyms, 1);
    *kallsyms = (struct kallsyms){kernel, .was_given = provenance->kallsyms != NULL,
                                  .path = provenance->kallsyms ? provenance->kallsyms : LIVE_LIST};
    if (kallsyms->was_given) {
        kallsyms->list = open_list(kernel, kallsyms->path, false, &kallsyms->fault);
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
        notes_add(
            notes,
            "warning: %s %s, so kernel frames have no names; %s a copy of the recorded boot's list",
            kallsyms->path, kallsyms->fault,
            kallsyms->was_given ? "it must be" : "--kallsyms FILE takes");
    kernel_list_close(kallsyms->list);
    kernel_list_close(kallsyms->for_modules);
    free(kallsyms);
}

const char *kallsyms_find(struct kallsyms *kallsyms, const char *module, uint64_t address)
{
    if (module && kallsyms->live_may_fit)
        kallsyms->for_modules = open_live_list(kallsyms);
    struct kernel_list *list =
        module && kallsyms->for_modules ? kallsyms->for_modules : kallsyms->list;
    return list ? kernel_list_find(list, module, address) : NULL;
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
