#include "cli/spared_files.h"

#include <elf.h>
#include <fcntl.h>

#include "read/io/paths.h"

static bool is_named(const char *path, const struct stat *file)
{
    struct stat named;
    return path && path_status(path, &named) == 0 && named.st_dev == file->st_dev &&
           named.st_ino == file->st_ino;
}

bool check_not_read(const struct plan *plan, const char *name, const struct stat *file,
                    struct error *err)
{
    bool is_read = file_was_read(file) || is_named(plan->read.kallsyms, file);
    for (size_t i = 0; i < plan->paths.count; i++)
        is_read |= is_named(plan->paths.items[i], file);
    for (const char *const *word = plan->options->record.command; word && *word; word++)
        is_read |= strcmp(*word, STDIN_PATH) != 0 && is_named(*word, file);
    return !is_read || !S_ISREG(file->st_mode) ||
           fail(err, "%s is also an input, so it is left as it is", name);
}

bool check_replaceable(const char *path, struct error *err)
{
    atomic_uint_fast64_t bytes_read = 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct byte_stream *in = fd < 0 ? NULL : byte_stream_new(fd, &bytes_read, err);
    struct span head = in ? byte_stream_head(in) : span_of("");
    const char *content = perf_data_recognize(head)    ? "a recording"
                          : is_part_of_recording(path) ? "part of a recording"
                          : span_starts_with(head, ELFMAG) || span_starts_with(head, "#!")
                              ? "a program"
                              : NULL;
    byte_stream_free(in);
    return !content || fail(err, "%s is %s, so it is left as it is", path, content);
}
