#include "report/source_text.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_FILE_BYTES ((off_t)32 << 20)
#define MOST_LINE_BYTES 200

struct source_file {
    char *text;
    ARRAY(struct span) lines;
};

/* A profile may name anything, so only regular files that hold text are read. */
static bool load(const char *path, struct source_file *file)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MOST_FILE_BYTES)
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    file->text = memory_alloc((size_t)status.st_size, 1);
    ssize_t size = read(fd, file->text, (size_t)status.st_size);
    close(fd);
    struct span rest = {file->text, (size_t)MAX(size, 0)};
    for (bool is_text = !span_find_last(rest, '\0'); is_text && rest.size;)
        ARRAY_PUSH(file->lines, span_trim(span_split(&rest, '\n')));
    return true;
}

/* A base name that two files share says nothing, and is marked so. */
static void scan_directory(struct source_files *sources)
{
    char *const roots[] = {(char *)sources->directory, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
            continue;
        bool added;
        uint32_t id =
            interner_put(&sources->names_below, entry->fts_name, entry->fts_namelen, &added)->value;
        if (added)
            ARRAY_PUSH(sources->paths_below, memory_checked(strdup(entry->fts_path)));
        else
            sources->paths_below.items[id][0] = '\0';
    }
    if (walk)
        fts_close(walk);
    sources->is_scanned = true;
}

/* Under the directory: ever shorter ends of the path, then the only file of that name. */
static bool load_below(struct source_files *sources, const char *path, struct source_file *file)
{
    for (struct span rest = span_of(path); rest.size; span_split(&rest, '/')) {
        sources->line.size = 0;
        buffer_printf(&sources->line, "%s/%s", sources->directory, rest.data);
        if (load(buffer_text(&sources->line), file))
            return true;
    }
    if (!sources->is_scanned)
        scan_directory(sources);
    struct span name = span_basename(span_of(path));
    const struct interned *found = interner_find(&sources->names_below, name.data, name.size);
    return found && load(sources->paths_below.items[found->value], file);
}

const char *source_line(struct source_files *sources, const char *file, uint32_t line)
{
    if (!file || !line)
        return NULL;
    bool added;
    uint32_t id = interner_put(&sources->index, file, strlen(file), &added)->value;
    if (added) {
        struct source_file loaded = {0};
        if (!sources->directory || !load_below(sources, file, &loaded))
            load(file, &loaded);
        ARRAY_PUSH(sources->files, loaded);
    }
    if (line > sources->files.items[id].lines.count)
        return NULL;
    struct span text = sources->files.items[id].lines.items[line - 1];
    sources->line.size = 0;
    buffer_append(&sources->line, (struct span){text.data, MIN(text.size, MOST_LINE_BYTES)});
    for (size_t i = 0; i < sources->line.size; i++)
        if (sources->line.data[i] == '\t')
            sources->line.data[i] = ' ';
    return text.size ? buffer_text(&sources->line) : NULL;
}

void source_files_release(struct source_files *sources)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        free(sources->files.items[i].text);
        free(sources->files.items[i].lines.items);
    }
    for (size_t i = 0; i < sources->paths_below.count; i++)
        free(sources->paths_below.items[i]);
    free(sources->files.items);
    free(sources->paths_below.items);
    interner_release(&sources->index);
    interner_release(&sources->names_below);
    buffer_release(&sources->line);
}
