#include "read/io/paths.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>

#include "base/buffer.h"

static const char *joined(struct arena *arena, const char *directory, const char *name)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s%s%s", directory, span_ends_with(span_of(directory), "/") ? "" : "/",
                  name);
    const char *copy = arena_copy(arena, path.data, path.size);
    buffer_release(&path);
    return copy;
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 || errno != ENOENT;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* `perf record --threads` writes one recording as data, data.0, data.1, ... */
static const char *recording_in(const char *directory, struct arena *arena)
{
    const char *data = joined(arena, directory, "data");
    return exists(data) && exists(joined(arena, directory, "data.0")) ? data : NULL;
}

static bool add_path(const char *path, struct arena *arena, string_list *paths, struct error *err)
{
    const char *file =
        is_directory(path) ? recording_in(path, arena) : arena_copy(arena, path, strlen(path));
    if (file) {
        ARRAY_PUSH(*paths, file);
        return true;
    }

    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, versionsort);
    if (count < 0)
        return fail(err, "%s: %s", path, strerror(errno));
    size_t before = paths->count;
    for (int i = 0; i < count; i++) {
        const char *entry = joined(arena, path, entries[i]->d_name);
        file = is_directory(entry) ? recording_in(entry, arena) : entry;
        if (file)
            ARRAY_PUSH(*paths, file);
        free(entries[i]);
    }
    free(entries);
    return paths->count > before || fail(err, "%s: the directory holds no files", path);
}

static int compare_naturally(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

bool paths_expand(const char *pattern, struct arena *arena, string_list *paths, struct error *err)
{
    if (strcmp(pattern, STDIN_PATH) == 0) {
        ARRAY_PUSH(*paths, STDIN_PATH);
        return true;
    }
    if (exists(pattern))
        return add_path(pattern, arena, paths, err);

    glob_t matches;
    bool ok = glob(pattern, GLOB_TILDE | GLOB_NOSORT, NULL, &matches) == 0 ||
              fail(err, "%s: %s", pattern,
                   strpbrk(pattern, "*?[") ? "no file matches" : strerror(ENOENT));
    if (ok)
        qsort((void *)matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv,
              compare_naturally);
    for (size_t i = 0; ok && i < matches.gl_pathc; i++)
        ok = add_path(matches.gl_pathv[i], arena, paths, err);
    globfree(&matches);
    return ok;
}

bool is_part_of_recording(const char *path)
{
    struct span name = span_basename(span_of(path));
    struct arena arena = {0};
    const char *directory =
        name.data > path ? arena_copy(&arena, path, (size_t)(name.data - path)) : ".";
    uint64_t number;
    bool is_part = span_drop_prefix(&name, "data.") && span_to_u64(name, &number) &&
                   recording_in(directory, &arena);
    arena_release(&arena);
    return is_part;
}
