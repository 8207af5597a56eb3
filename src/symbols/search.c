#include "symbols/search.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <link.h>
#include <sys/auxv.h>

#include "symbols/age.h"

#define DEBUG_ROOT "/usr/lib/debug"

const char search_missing[] = "is missing or unreadable";
const char search_replaced[] = "is not the file that was recorded";
const char search_doubtful[] =
    "may have been replaced since this recording, which has no build ids";
const char search_only_on_host[] = "cannot be read under --symfs, and no build id tells whether "
                                   "this machine's file is the one that was recorded";

/* The first candidate that passes is kept. */
struct search {
    const struct provenance *provenance;
    const char *root; /* --symfs, or "" */
    struct build_id build_id;
    const char *section; /* that it must have, or NULL */
    bool has_checksum;
    uint32_t checksum;
    struct buffer path;
    struct elf_file *found;
    bool saw_another, saw_doubtful;
};

static struct search search_for(const struct provenance *provenance, const struct build_id *id,
                                const char *section)
{
    return (struct search){provenance, provenance->symfs ? provenance->symfs : "", *id, section};
}

/* After --symfs come the host's own files, where a build id can tell that they are the same.
 * Returns whether the search goes on there. */
static bool turn_to_host(struct search *search)
{
    if (search->found || !*search->root || !search->build_id.size)
        return false;
    search->root = "";
    return true;
}

static struct elf_file *search_end(struct search *search)
{
    buffer_release(&search->path);
    return search->found;
}

static bool is_right_build(const struct search *search, const struct elf_file *file)
{
    if (search->build_id.size)
        return build_id_equal(&search->build_id, &file->build_id);
    if (!search->has_checksum)
        return true;
    size_t size;
    const char *bytes = elf_rawfile(file->elf, &size);
    return bytes && libdeflate_crc32(0, bytes, size) == search->checksum;
}

static void consider(struct search *search, struct elf_file *file)
{
    if (!file)
        return;
    GElf_Shdr header;
    bool useful = !search->section || elf_file_section(file, search->section, &header);
    if (useful && is_right_build(search, file)) {
        search->found = file;
    } else {
        search->saw_another = true;
        elf_file_close(file);
    }
}

/* Completes search->path, tries it, and empties it. */
static PRINTF_LIKE(2) void try_path(struct search *search, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(&search->path, format, args);
    va_end(args);
    if (!search->found)
        consider(search, elf_file_open(buffer_text(&search->path)));
    search->path.size = 0;
}

/* ~/.debug/.build-id/ab/cdef.../elf, or in old caches that path without its last part. */
static void try_perf_cache(struct search *search, const char *last_part)
{
    if (!search->build_id.size)
        return;
    append_perf_cache(*search->root ? search->root : NULL, &search->path);
    build_id_append_path(&search->build_id, "", &search->path);
    try_path(search, "%s", last_part);
}

static void try_by_build_id(struct search *search)
{
    if (!search->build_id.size)
        return;
    buffer_append(&search->path, span_of(search->root));
    build_id_append_path(&search->build_id, DEBUG_ROOT, &search->path);
    try_path(search, ".debug");
}

static void try_servers(struct search *search, enum fetched_kind kind)
{
    if (search->found)
        return;
    struct buffer hex = {0};
    build_id_append_hex(&search->build_id, 0, &hex);
    char *path = debuginfod_fetch(search->provenance->debuginfod, kind, buffer_text(&hex), NULL);
    if (path)
        try_path(search, "%s", path);
    free(path);
    buffer_release(&hex);
}

/* The kernel gives every process the same image, which ends with its section headers. */
static struct elf_file *own_vdso(void)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the kernel passes it
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return elf_file_from_memory((struct span){(const char *)header, size});
}

static void try_vdso(struct search *search)
{
    if (search->build_id.size || is_running_release(search->provenance))
        consider(search, own_vdso());
    do
        try_perf_cache(search, "/vdso");
    while (turn_to_host(search));
}

static bool drop_if_changed(struct search *search, const struct identity *identity)
{
    enum file_age age = search->found
                            ? file_age_of(search->provenance, identity, search->found->path)
                            : FILE_UNCHANGED;
    if (age == FILE_UNCHANGED)
        return false;
    elf_file_close(search->found);
    search->found = NULL;
    *(age == FILE_CHANGED ? &search->saw_another : &search->saw_doubtful) = true;
    return true;
}

static void try_on_disk(struct search *search, const struct identity *identity)
{
    try_path(search, "%s%s", search->root, identity->path);
    bool build_id_is_too_late = drop_if_changed(search, identity) && identity->build_id.size;
    if (search->found || build_id_is_too_late)
        return;
    /* A process in a container, if it still runs, shows its own files here. */
    if (!*search->root) {
        try_path(search, "/proc/%d/root%s", identity->pid, identity->path);
        drop_if_changed(search, identity);
    }
    try_perf_cache(search, "/elf");
    try_perf_cache(search, "");
    if (!*search->root)
        try_servers(search, FETCH_BINARY);
}

static bool is_on_disk(struct span path)
{
    return span_starts_with(path, "/") && !span_starts_with(path, "//") &&
           !span_starts_with(path, "/memfd:") && !span_starts_with(path, "/dev/");
}

/* Whether the host has the file, but turn_to_host cannot trust it. */
static bool is_only_on_host(const struct search *search, const char *path)
{
    struct elf_file *file = *search->root && !search->build_id.size ? elf_file_open(path) : NULL;
    bool is_there = file != NULL;
    elf_file_close(file);
    return is_there;
}

struct elf_file *search_binary(const struct provenance *provenance, const struct identity *identity,
                               const char **problem)
{
    struct search search = search_for(provenance, &identity->build_id, NULL);
    struct span path = span_of(identity->path);
    *problem = NULL;
    if (span_is(path, "[vdso]")) {
        try_vdso(&search);
        if (!search.found)
            *problem = "was recorded under another kernel";
    } else if (span_starts_with(path, "/")) {
        try_on_disk(&search, identity);
        /* Another build on the host is to be expected, and says nothing of what is wrong. */
        bool saw_another = search.saw_another;
        if (turn_to_host(&search))
            try_on_disk(&search, identity);
        if (!search.found && search.saw_doubtful)
            *problem = search_doubtful;
        else if (!search.found && saw_another)
            *problem = search_replaced;
        else if (!search.found && is_on_disk(path))
            *problem =
                is_only_on_host(&search, identity->path) ? search_only_on_host : search_missing;
    }
    return search_end(&search);
}

static struct span directory_of(const char *path)
{
    return span_between(path, span_basename(span_of(path)).data);
}

/* Each of these places needs a build id or a checksum to be trusted. */
static void try_by_name(struct search *search, const char *path, const char *link)
{
    struct span directory = directory_of(path), without_usr = span_of(path);
    if (link) {
        try_path(search, "%s%.*s%s", search->root, SPAN_ARGS(directory), link);
        try_path(search, "%s%.*s.debug/%s", search->root, SPAN_ARGS(directory), link);
        try_path(search, "%s" DEBUG_ROOT "%.*s%s", search->root, SPAN_ARGS(directory), link);
    }
    try_path(search, "%s" DEBUG_ROOT "%s.debug", search->root, path);
    try_path(search, "%s" DEBUG_ROOT "%s", search->root, path);
    if (span_drop_prefix(&without_usr, "/usr/lib/"))
        try_path(search, "%s" DEBUG_ROOT "/lib/%s", search->root, without_usr.data);
    try_path(search, "%s%.*s.debug/%s", search->root, SPAN_ARGS(directory), span_end(directory));
}

struct elf_file *search_companion(const struct provenance *provenance,
                                  const struct identity *identity, const struct elf_file *binary,
                                  const char *section)
{
    struct search search = search_for(provenance, &binary->build_id, section);
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &search.checksum);
    search.has_checksum = link != NULL;
    do {
        try_by_build_id(&search);
        if (link || binary->build_id.size)
            try_by_name(&search, identity->path, link);
        try_perf_cache(&search, "/debug");
        try_perf_cache(&search, "/elf");
    } while (turn_to_host(&search));
    try_servers(&search, FETCH_DEBUG_FILE);
    return search_end(&search);
}

struct elf_file *search_supplement(const struct provenance *provenance,
                                   const struct elf_file *debug, const char *link,
                                   const struct build_id *id)
{
    struct search search = search_for(provenance, id, NULL);
    char *real = debug->path ? realpath(debug->path, NULL) : NULL;
    do {
        try_by_build_id(&search);
        if (link[0] == '/')
            try_path(&search, "%s%s", search.root, link);
        else if (real)
            try_path(&search, "%.*s%s", SPAN_ARGS(directory_of(real)), link);
    } while (turn_to_host(&search));
    free(real);
    try_servers(&search, FETCH_DEBUG_FILE);
    return search_end(&search);
}
