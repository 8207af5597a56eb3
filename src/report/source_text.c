#include "report/source_text.h"

#include <fts.h>

#include "symbols/age.h"
#include "symbols/debuginfod.h"

#define MOST_FILE_BYTES ((size_t)32 << 20)
#define MOST_LINE_BYTES 200

struct source_file {
    int64_t built_ns;     /* the latest time at which it can have been as it was when it ran */
    const char *build_id; /* of a binary that has its code, or NULL */
    bool was_sought;
    struct buffer text;
    ARRAY(struct span) lines;
};

struct source_files {
    const struct view *view;
    const char *directory;
    struct notes *notes;
    struct debuginfod *debuginfod;
    struct interner index; /* made when first needed */
    ARRAY(struct source_file) files;
    struct interner names_below; /* the directory's files by base name, likewise */
    ARRAY(char *) paths_below;
    bool is_scanned;
    struct buffer line;
};

struct source_files *source_files_new(const struct view *view, const char *directory,
                                      bool may_fetch, struct notes *notes)
{
    struct source_files *sources = NEW(struct source_files, 1);
    *sources = (struct source_files){view, directory, notes, may_fetch ? debuginfod_new() : NULL};
    return sources;
}

/* By when the code had run: before its input was written, and by the clock of its samples. The
 * second holds only if they are of this machine. */
struct deadlines {
    int64_t written_ns, sampled_ns;
};

static struct deadlines deadlines_of(const struct column *column)
{
    struct deadlines deadlines = {INT64_MAX, INT64_MAX};
    for (size_t i = column->first_run; i < column->first_run + column->run_count; i++) {
        const struct metric *metric = column->metrics[i];
        if (metric && metric->input->written_ns)
            deadlines.written_ns = MIN(deadlines.written_ns, metric->input->written_ns);
        if (metric && (metric_fields(metric) & FIELD_TIME))
            deadlines.sampled_ns =
                MIN(deadlines.sampled_ns, latest_wall_time_of(metric->counts.last_time_ns));
    }
    return deadlines;
}

/* Text does not tell when its binary was built. But that was no later than the one that is there
 * now, which also suggests that it was recorded here. */
static int64_t built_ns_of(const struct mapping *mapping, struct deadlines deadlines)
{
    struct file_times binary;
    if (mapping && mapping->built_ns)
        return MIN(mapping->built_ns, deadlines.written_ns);
    return mapping && file_times_of(mapping->path, &binary)
               ? MIN(binary.written_ns, MIN(deadlines.written_ns, deadlines.sampled_ns))
               : deadlines.written_ns;
}

/* By frame id. Beside a baseline, source is quoted as it is after the change. */
static bool *find_unquoted_frames(const struct view *view)
{
    bool *is_unquoted = NEW(bool, view->function_of.count);
    if (!first_column(view)->baseline)
        return is_unquoted;
    memset(is_unquoted, true, view->function_of.count);
    for (const struct row *row = view->rows; row < view->rows + view->row_count; row++)
        for (uint32_t level = 0; !row_column(view, row) && level < row_stack(view, row)->depth;
             level++)
            is_unquoted[row_stack(view, row)->frames[level]] = false;
    return is_unquoted;
}

/* A file's time is that of the earliest build that has its code. */
static void list_files(struct source_files *sources)
{
    const struct profile *profile = sources->view->profile;
    struct deadlines deadlines = deadlines_of(first_column(sources->view));
    bool *is_unquoted = find_unquoted_frames(sources->view);
    struct interner pairs = {0};
    for (const struct frame *frame = profile->frames.items;
         frame < profile->frames.items + profile->frames.count; frame++) {
        bool is_new = false;
        if (frame->file && !is_unquoted[frame - profile->frames.items])
            interner_put(&pairs, (const void *[]){frame->file, frame->mapping}, sizeof(void *[2]),
                         &is_new);
        if (!is_new)
            continue;
        uint32_t id =
            interner_put(&sources->index, frame->file, strlen(frame->file), &is_new)->value;
        if (is_new)
            ARRAY_PUSH(sources->files, (struct source_file){INT64_MAX});
        struct source_file *file = &sources->files.items[id];
        file->built_ns = MIN(file->built_ns, built_ns_of(frame->mapping, deadlines));
        if (frame->mapping && compare_strings(frame->mapping->build_id, file->build_id) > 0)
            file->build_id = frame->mapping->build_id;
    }
    interner_release(&pairs);
    free(is_unquoted);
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
    memory_check_errno();
    sources->is_scanned = true;
}

/* Under the directory: ever shorter ends of the path, then the only file of that name. */
static const char *find_below(struct source_files *sources, const char *path,
                              struct file_times *times)
{
    for (struct span rest = span_of(path); rest.size; span_split(&rest, '/')) {
        sources->line.size = 0;
        buffer_printf(&sources->line, "%s/%s", sources->directory, rest.data);
        if (file_times_of(buffer_text(&sources->line), times))
            return sources->line.data;
    }
    if (!sources->is_scanned)
        scan_directory(sources);
    struct span name = span_basename(span_of(path));
    const struct interned *found = interner_find(&sources->names_below, name.data, name.size);
    path = found ? sources->paths_below.items[found->value] : NULL;
    return path && file_times_of(path, times) ? path : NULL;
}

/* A profile may name anything, so only regular files that hold text are read. */
static void read_lines(const char *path, struct source_file *file)
{
    if (!read_regular(path, MOST_FILE_BYTES, &file->text))
        return;
    struct span rest = buffer_span(&file->text);
    for (bool is_text = !span_find_last(rest, '\0'); is_text && rest.size;)
        ARRAY_PUSH(file->lines, span_trim(span_split(&rest, '\n')));
}

static bool fetch(struct source_files *sources, const char *recorded, struct source_file *file)
{
    char *path =
        debuginfod_fetch(sources->debuginfod, FETCH_SOURCE, span_of(file->build_id).data, recorded);
    debuginfod_warn(sources->debuginfod, sources->notes);
    if (path)
        read_lines(path, file);
    free(path);
    return file->text.size > 0;
}

/* A copy that the user points to was written when it was copied, which says nothing of its lines.
 */
static void load(struct source_files *sources, const char *recorded, struct source_file *file)
{
    struct file_times times, original = {0};
    const char *path = sources->directory ? find_below(sources, recorded, &times) : NULL;
    bool has_original = strcmp(recorded, STDIN_PATH) != 0 && file_times_of(recorded, &original);
    bool is_copy = path && times.inode != original.inode;
    if (!path && has_original) {
        path = recorded;
        times = original;
    }
    bool is_newer = path && times.written_ns > file->built_ns;
    if ((!path || (is_newer && !is_copy)) && fetch(sources, recorded, file))
        return;
    if (is_newer)
        notes_add(sources->notes,
                  is_copy
                      ? "warning: %s is newer than the code that ran, so its lines may have moved"
                      : "warning: %s has changed since the code that ran was built, so it is not "
                        "quoted; --source-dir takes a copy from that time",
                  path);
    if (path && (is_copy || !is_newer))
        read_lines(path, file);
}

const char *source_line(struct source_files *sources, const char *file, uint32_t line)
{
    if (!file || !line)
        return NULL;
    if (!sources->files.count)
        list_files(sources);
    const struct interned *listed = interner_find(&sources->index, file, strlen(file));
    if (!listed)
        return NULL;
    uint32_t id = listed->value;
    if (!sources->files.items[id].was_sought)
        load(sources, file, &sources->files.items[id]);
    sources->files.items[id].was_sought = true;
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

void source_files_free(struct source_files *sources)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        buffer_release(&sources->files.items[i].text);
        free(sources->files.items[i].lines.items);
    }
    for (size_t i = 0; i < sources->paths_below.count; i++)
        free(sources->paths_below.items[i]);
    free(sources->files.items);
    free(sources->paths_below.items);
    debuginfod_free(sources->debuginfod);
    interner_release(&sources->index);
    interner_release(&sources->names_below);
    buffer_release(&sources->line);
    free(sources);
}
