#include "symbols/jit/jit_files.h"

#include <unistd.h>

#include "symbols/age.h"

#define MOST_PROC_BYTES ((size_t)1 << 20)
#define START_FIELD 20 /* of /proc/PID/stat, counted from the end of the command */

/* Empty if the process has ended. */
static struct span read_proc(int32_t pid, const char *name, struct buffer *text)
{
    struct buffer path = {0};
    buffer_printf(&path, "/proc/%d/%s", pid, name);
    text->size = 0;
    read_regular(buffer_text(&path), MOST_PROC_BYTES, text);
    buffer_release(&path);
    return (struct span){buffer_text(text), text->size};
}

/* 4242 (my shop) S 1 ... STARTED ...: in clock ticks since the boot. Ids are used again, so this
 * may be a later process than the one that was recorded. */
static bool still_runs(const struct provenance *provenance, int32_t pid)
{
    struct buffer text = {0};
    struct span rest = read_proc(pid, "stat", &text);
    const char *command_end = span_find_last(rest, ')');
    rest = span_between(command_end ? command_end : span_end(rest), span_end(rest));
    for (int i = 0; i < START_FIELD; i++)
        span_split(&rest, ' ');
    uint64_t ticks;
    bool runs = span_to_u64(span_split(&rest, ' '), &ticks) &&
                started_in_time(provenance, ticks * (NS_PER_SECOND / sysconf(_SC_CLK_TCK)));
    buffer_release(&text);
    return runs;
}

/* NSpid:\t4242\t1 has the id that the process knows itself by at its end. */
static int32_t own_id(int32_t pid)
{
    struct buffer text = {0};
    struct span status = read_proc(pid, "status", &text);
    const char *start = span_find(status, "\nNSpid:");
    struct span rest = span_between(start ? start + 1 : span_end(status), span_end(status));
    uint64_t id = (uint64_t)pid;
    for (struct span line = span_split(&rest, '\n'); line.size;)
        span_to_u64(span_split(&line, '\t'), &id);
    buffer_release(&text);
    return (int32_t)id;
}

static PRINTF_LIKE(2) bool is_file(struct buffer *path, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    path->size = 0;
    buffer_vprintf(path, format, args);
    va_end(args);
    return file_times_of(buffer_text(path), &(struct file_times){0});
}

bool jit_find_map(const struct provenance *provenance, int32_t pid, struct buffer *path)
{
    return (provenance->symfs && is_file(path, "%s" JIT_MAP_PATH, provenance->symfs, pid)) ||
           (still_runs(provenance, pid) &&
            is_file(path, "/proc/%d/root" JIT_MAP_PATH, pid, own_id(pid))) ||
           is_file(path, JIT_MAP_PATH, pid);
}

bool jit_find_dump(const struct provenance *provenance, const struct identity *dump,
                   struct buffer *path)
{
    return (provenance->symfs && is_file(path, "%s%s", provenance->symfs, dump->path)) ||
           (still_runs(provenance, dump->pid) &&
            is_file(path, "/proc/%d/root%s", dump->pid, dump->path)) ||
           is_file(path, "%s", dump->path);
}
