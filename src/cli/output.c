#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "cli/leftovers.h"
#include "read/io/paths.h"

#define MOST_LINKS 40 /* as the kernel follows */

static bool fail_to_write(const struct output *output, struct error *err)
{
    return fail(err, "cannot write %s: %s", output->name, strerror(errno));
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool check_not_input(const struct output *output, const struct stat *file,
                            const string_list *paths, struct error *err)
{
    for (size_t i = 0; S_ISREG(file->st_mode) && i < paths->count; i++) {
        struct stat input;
        if (path_status(paths->items[i], &input) == 0 && is_same_file(file, &input))
            return fail(err, "%s is also an input, so it is left as it is", output->name);
    }
    return true;
}

/* The file that a path leads to, which need not exist. NULL if the way passes through /proc, as
 * that of /dev/stdout does: such a path means an open descriptor, not a name to replace. */
static char *follow_links(const char *path)
{
    struct buffer target = {0};
    buffer_append(&target, span_of(path));
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX];
        struct statfs system;
        ssize_t size = readlink(buffer_text(&target), link, sizeof link);
        if (size <= 0)
            break;
        target.size -= span_basename(buffer_span(&target)).size;
        if (statfs(target.size ? buffer_text(&target) : ".", &system) == 0 &&
            system.f_type == PROC_SUPER_MAGIC) {
            buffer_release(&target);
            return NULL;
        }
        target.size = link[0] == '/' ? 0 : target.size;
        buffer_append(&target, (struct span){link, (size_t)size});
    }
    return (char *)buffer_text(&target);
}

/* A new file beside the target, with the owner and mode that the target has or would get. */
static int open_temporary(struct output *output, const struct stat *existing)
{
    struct buffer name = {0};
    size_t directory = strlen(output->target) - span_basename(span_of(output->target)).size;
    buffer_printf(&name, "%.*s." PROGRAM "-XXXXXX", (int)directory, output->target);
    output->temporary = (char *)buffer_text(&name);
    if (existing && access(output->target, W_OK) != 0)
        return -1;
    int fd = mkostemp(output->temporary, O_CLOEXEC);
    if (fd < 0)
        return -1;
    leftover_set(LEFTOVER_OUTPUT, output->temporary);

    mode_t mask = umask(0), mode = existing ? existing->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
    umask(mask);
    if (existing && fchown(fd, existing->st_uid, existing->st_gid) != 0 &&
        fchown(fd, (uid_t)-1, existing->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG; /* another group must not gain the old one's rights */
    fchmod(fd, mode);
    return fd;
}

static bool open_path(struct output *output, const string_list *inputs, struct error *err)
{
    struct stat file, standard;
    bool exists = stat(output->name, &file) == 0;
    if (exists && !check_not_input(output, &file, inputs, err))
        return false;
    if (!exists && errno != ENOENT)
        return fail_to_write(output, err);
    output->target = !exists || S_ISREG(file.st_mode) ? follow_links(output->name) : NULL;

    int fd;
    if (output->target)
        fd = open_temporary(output, exists ? &file : NULL);
    else if (exists && fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&file, &standard))
        fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0); /* to share its offset; it may be a socket */
    else
        fd = open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return fail_to_write(output, err);
    output->stream = memory_checked(fdopen(fd, "w"));
    return true;
}

static struct terminal terminal_of(FILE *stream, enum color_choice color)
{
    struct terminal terminal = {.is_terminal = isatty(fileno(stream))};
    struct winsize size;
    if (terminal.is_terminal && ioctl(fileno(stream), TIOCGWINSZ, &size) == 0)
        terminal.columns = size.ws_col;
    terminal.has_color = color == COLOR_ALWAYS || (color == COLOR_AUTO && terminal.is_terminal &&
                                                   !span_of(getenv("NO_COLOR")).size &&
                                                   !span_is(span_of(getenv("TERM")), "dumb"));
    return terminal;
}

bool output_open(struct output *output, const struct plan *plan, struct options *options,
                 struct error *err)
{
    struct stat file;
    if (options->output && strcmp(options->output, "-") != 0) {
        output->name = options->output;
        if (!open_path(output, &plan->paths, err))
            return false;
    } else {
        *output = (struct output){stdout, "standard output"};
        if (fstat(STDOUT_FILENO, &file) != 0)
            return fail_to_write(output, err);
        if (!check_not_input(output, &file, &plan->paths, err))
            return false;
    }
    options->write.terminal = terminal_of(output->stream, options->color);
    if (options->write.terminal.is_terminal && plan->format->is_binary)
        return fail(err, "%s is binary, so it is not written to a terminal; use -o FILE",
                    plan->format->name);
    return true;
}

bool output_check(const struct output *output, struct error *err)
{
    return !ferror(output->stream) || fail_to_write(output, err);
}

bool output_commit(struct output *output, struct error *err)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_to_write(output, err);
    if (output->stream == stdout)
        return true;
    FILE *stream = output->stream;
    output->stream = NULL;
    if (fclose(stream) != 0 || (output->target && rename(output->temporary, output->target) != 0))
        return fail_to_write(output, err);
    leftover_set(LEFTOVER_OUTPUT, NULL);
    return true;
}

void output_abandon(struct output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    leftover_remove(LEFTOVER_OUTPUT);
    free(output->temporary);
    free(output->target);
}
