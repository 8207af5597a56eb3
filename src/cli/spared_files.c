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

enum content { CONTENT_OTHER, CONTENT_RECORDING, CONTENT_PART, CONTENT_PROGRAM };

static enum content content_of(const char *path)
{
    atomic_uint_fast64_t bytes_read = 0;
    struct error err;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct byte_stream *in = fd < 0 ? NULL : byte_stream_new(fd, &bytes_read, &err);
    struct span head = in ? byte_stream_head(in) : span_of("");
    enum content content = perf_data_recognize(head)    ? CONTENT_RECORDING
                           : is_part_of_recording(path) ? CONTENT_PART
                           : span_starts_with(head, ELFMAG) || span_starts_with(head, "#!")
                               ? CONTENT_PROGRAM
                               : CONTENT_OTHER;
    byte_stream_free(in);
    return content;
}

bool check_replaceable(const char *path, struct error *err)
{
    static const char *const names[] = {NULL, "a recording", "part of a recording", "a program"};
    const char *content = names[content_of(path)];
    return !content || fail(err, "%s is %s, so it is left as it is", path, content);
}

bool check_savable(const struct options *options, struct error *err)
{
    const char *path = options->record.save;
    struct stat file;
    if (strcmp(path, STDIN_PATH) == 0 || !*path)
        return fail(err, "--save needs the name of a file");
    for (size_t i = 0; i < options->outputs.count; i++)
        if (strcmp(options->outputs.items[i], path) == 0)
            return fail(err, "--save and -o both name %s", path);
    if (stat(path, &file) != 0)
        return true;
    for (size_t i = 0; i < options->baselines.count; i++)
        if (is_named(options->baselines.items[i], &file))
            return fail(err, "--save: %s is also the baseline, so it is left as it is", path);
    return (S_ISREG(file.st_mode) && (!file.st_size || content_of(path) == CONTENT_RECORDING)) ||
           fail(err, "--save: %s is no recording, so it is left as it is", path);
}
