#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "cli/leftovers.h"
#include "cli/spared_files.h"

#define MOST_LINKS 40 /* as the kernel follows */

static bool fail_to_write(const struct output *output, struct error *err)
{
    return fail(err, "cannot write %s: %s", output->name, strerror(errno));
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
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
    size_t directory = strlen(output->file) - span_basename(span_of(output->file)).size;
    buffer_printf(&name, "%.*s." PROGRAM "-XXXXXX", (int)directory, output->file);
    output->temporary = (char *)buffer_text(&name);
    if (existing && access(output->file, W_OK) != 0)
        return -1;
    int fd = mkostemp(output->temporary, O_CLOEXEC);
    if (fd < 0)
        return -1;
    leftover_add_file(output->temporary);

    mode_t mask = umask(0), mode = existing ? existing->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
    umask(mask);
    if (existing && fchown(fd, existing->st_uid, existing->st_gid) != 0 &&
        fchown(fd, (uid_t)-1, existing->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG; /* another group must not gain the old one's rights */
    fchmod(fd, mode);
    return fd;
}

static bool open_path(struct output *output, const struct plan *plan, struct error *err)
{
    struct stat file, standard;
    bool exists = stat(output->name, &file) == 0;
    if (exists && !check_not_read(plan, output->name, &file, err))
        return false;
    if (!exists && errno != ENOENT)
        return fail_to_write(output, err);
    output->file = !exists || S_ISREG(file.st_mode) ? follow_links(output->name) : NULL;
    output->replaces_data = exists && output->file && file.st_size;
    if (output->replaces_data && !check_replaceable(output->file, err))
        return false;

    int fd;
    if (output->file)
        fd = open_temporary(output, exists ? &file : NULL);
    else if (exists && fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&file, &standard))
        fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0); /* to share its offset; it may be a socket */
    else
        fd = open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return fail_to_write(output, err);
    output->writer.stream = memory_checked(fdopen(fd, "w"));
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

bool output_open(struct output *output, const struct plan *plan, const struct target *target,
                 struct error *err)
{
    struct stat file;
    output->name = target->path ? target->path : "standard output";
    if (!target->path) {
        output->writer.stream = stdout;
        if (fstat(STDOUT_FILENO, &file) != 0)
            return fail_to_write(output, err);
    }
    if (!(target->path ? open_path(output, plan, err)
                       : check_not_read(plan, output->name, &file, err)))
        return false;
    output->terminal = terminal_of(output->writer.stream, plan->options->color);
    if (output->terminal.is_terminal && target->query.is_for_saving)
        return fail(err, "%s is binary, so it is not written to a terminal; use -o FILE",
                    target->format->name);
    return true;
}

bool outputs_collide(const struct output *a, const struct output *b)
{
    if (!a->file || !b->file)
        return a->writer.stream == b->writer.stream;
    /* Neither need exist yet, but their temporary files do, in the same directories. */
    char *real[] = {realpath(a->temporary, NULL), realpath(b->temporary, NULL)};
    struct span first = span_of(real[0]), second = span_of(real[1]);
    first.size -= span_basename(first).size;
    second.size -= span_basename(second).size;
    bool collide = span_equal(first, second) &&
                   span_equal(span_basename(span_of(a->file)), span_basename(span_of(b->file)));
    free(real[0]);
    free(real[1]);
    return collide;
}

bool output_check(const struct output *output, struct error *err)
{
    if (output->writer.problem)
        return fail(err, "cannot write %s: %s", output->name, output->writer.problem);
    return !ferror(output->writer.stream) || fail_to_write(output, err);
}

bool output_close(struct output *output, const struct plan *plan, struct error *err)
{
    FILE *stream = output->writer.stream;
    fflush(stream);
    if (!output_check(output, err))
        return false;
    output->writer.stream = NULL;
    struct stat file;
    if (stream != stdout && fclose(stream) != 0)
        return fail_to_write(output, err);
    /* The command of --run may have made the file meanwhile. */
    return !output->file || stat(output->file, &file) != 0 ||
           (check_not_read(plan, output->name, &file, err) && check_replaceable(output->file, err));
}

bool output_commit(const struct output *output, struct error *err)
{
    return !output->file || rename(output->temporary, output->file) == 0 ||
           fail_to_write(output, err);
}

void output_release(struct output *output)
{
    if (output->writer.stream && output->writer.stream != stdout)
        fclose(output->writer.stream);
    buffer_release(&output->writer.text);
    free(output->temporary);
    free(output->file);
}
