#include "record/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/process.h"
#include "profile/event.h"

#define DATA_SIZE_OFFSET 48 /* in perf.data's header; it stays 0 until perf finishes */

#define USUAL_BUFFER_BYTES ((size_t)512 << 10)
#define MOST_BUFFER_BYTES ((size_t)16 << 20)
#define ALL_BUFFERS_BYTES ((size_t)1 << 30)
#define PERFS_AT_A_TIME 2 /* for a pair */

#define DWARF_SAMPLES_A_SECOND 8000 /* that perf's one thread can compress */
#define TURNS_A_SECOND 25           /* that it gets on a busy machine, at the least */
#define MOST_DWARF_FREQUENCY 997
#define LEAST_DWARF_FREQUENCY 199

struct arguments {
    string_list words;
    struct arena storage;
};

static void add(struct arguments *arguments, const char *format, ...) PRINTF_LIKE(2);

static void add(struct arguments *arguments, const char *format, ...)
{
    struct buffer word = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&word, format, values);
    va_end(values);
    ARRAY_PUSH(arguments->words, arena_copy(&arguments->storage, buffer_text(&word), word.size));
    buffer_release(&word);
}

/* What `perf record -h` prints, which lists the options that this build of perf has. */
static const char *usage(void)
{
    static struct buffer text;
    int ends[2];
    pid_t child;
    struct error err;
    if (text.data || pipe2(ends, O_CLOEXEC) != 0)
        return buffer_text(&text);
    const char *const words[] = {"perf", "record", "-h", NULL};
    bool is_started = process_start(
        &(struct command){words, PROCESS_INHERIT, ends[1], ends[1], .has_own_group = true}, &child,
        &err);
    close(ends[1]);
    for (ssize_t count; (count = read(ends[0], buffer_reserve(&text, PIPE_BUF), PIPE_BUF)) > 0;)
        text.size += (size_t)count;
    close(ends[0]);
    if (is_started)
        process_wait(child);
    return buffer_text(&text);
}

static void add_if_offered(struct arguments *arguments, const char *option)
{
    if (strstr(usage(), option))
        ARRAY_PUSH(arguments->words, option);
}

/* For each CPU. Others than root may lock only the kernel's own allowance, and their limit. */
static size_t buffer_bytes(void)
{
    struct rlimit locked = {0};
    getrlimit(RLIMIT_MEMLOCK, &locked);
    size_t all = geteuid() == 0 ? ALL_BUFFERS_BYTES : MIN(locked.rlim_cur, ALL_BUFFERS_BYTES);
    size_t cpus = (size_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), bytes = USUAL_BUFFER_BYTES;
    while (bytes < MOST_BUFFER_BYTES && 2 * bytes * cpus * PERFS_AT_A_TIME <= all)
        bytes *= 2;
    return bytes;
}

/* All of the stack that perf can save, compressed. Returns the frequency: no more samples than its
 * one thread can take from all cores, or than a buffer can hold while it waits for its turn. */
static size_t add_dwarf(struct arguments *arguments)
{
    size_t bytes = buffer_bytes();
    add(arguments, "--call-graph=dwarf,%d", MOST_DUMP_BYTES);
    if (bytes > USUAL_BUFFER_BYTES)
        add(arguments, "--mmap-pages=%zuK", bytes >> 10);
    add_if_offered(arguments, "--compression-level");
    size_t most =
        MIN(DWARF_SAMPLES_A_SECOND / parallel_cores(), bytes / MOST_DUMP_BYTES * TURNS_A_SECOND);
    return MIN(MAX(most, LEAST_DWARF_FREQUENCY), MOST_DWARF_FREQUENCY) | 1;
}

/* Each switch gives the stack of a wait, and its records give both ends. Switches can come
 * far more often than a clock's samples, so they save less of the stack. */
static void add_events(struct arguments *arguments, const struct perf_settings *settings)
{
    const string_list *events = settings->events;
    bool has_waits = events_have_waits(events);
    if (has_waits) {
        add(arguments, "--switch-events");
        add(arguments, "--event=cpu-clock");
        add(arguments, "--event=context-switches/period=1%s/",
            settings->uses_dwarf ? ",call-graph=dwarf,stack-size=16384" : "");
    }
    for (size_t i = 0; i < events->count; i++) {
        const char *event = events->items[i];
        if (!has_waits ||
            !(event_has_waits(event) || event_is_clock(event) || event_likeness(event, "cs")))
            add(arguments, "--event=%s", event);
    }
}

/* perf's cache of binaries is for recordings that outlive them, which ours seldom will. A jitdump
 * has the times of the monotonic clock. Watching for BPF programs delays perf's end by a second. */
static struct arguments arguments_for(const struct perf_settings *settings)
{
    static const char *const always[] = {
        "perf", "record", "--quiet", "--no-buildid-cache", "--sample-cpu", "--clockid=mono"};
    struct arguments arguments = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        ARRAY_PUSH(arguments.words, always[i]);
    add_if_offered(&arguments, "--no-bpf-event");
    add_if_offered(&arguments, "--buildid-mmap");
    add(&arguments, "--output=%s", settings->path);
    size_t frequency = settings->uses_dwarf ? add_dwarf(&arguments) : 0;
    if (!settings->uses_dwarf)
        add(&arguments, "--call-graph=fp");
    if (settings->frequency || frequency)
        add(&arguments, "--freq=%zu", settings->frequency ? settings->frequency : frequency);
    add_events(&arguments, settings);
    return arguments;
}

/* Given both a process and a command, perf starts the command once it records the process, and
 * ends with it. So `cat` answers when perf is ready, and ends it however we end. In a group of its
 * own, perf does not die of the terminal's signals with its file unfinished. */
bool perf_attach(struct perf *perf, const struct perf_settings *settings, pid_t process,
                 struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(err, "cannot start perf: %s", strerror(errno));
    *perf = (struct perf){.path = settings->path, .leash = ends[0]};
    struct arguments arguments = arguments_for(settings);
    add(&arguments, "--pid=%d", process);
    add(&arguments, "--");
    add(&arguments, "cat");
    ARRAY_PUSH(arguments.words, NULL);
    bool ok = process_start(&(struct command){arguments.words.items, ends[1], ends[1],
                                              PROCESS_INHERIT, .has_own_group = true},
                            &perf->pid, err);
    if (!ok && errno == ENOENT)
        error_set(err,
                  "recording needs perf, which is not on the PATH; install linux-perf (Debian), "
                  "linux-tools-generic (Ubuntu) or perf (Fedora, Arch)");
    close(ends[1]);
    if (!ok)
        close(ends[0]);
    free(arguments.words.items);
    arena_release(&arguments.storage);
    return ok;
}

bool perf_is_ready(const struct perf *perf)
{
    char byte = '\n';
    return send(perf->leash, &byte, 1, MSG_NOSIGNAL) == 1 && read(perf->leash, &byte, 1) == 1;
}

static bool is_finished(const char *path)
{
    uint64_t data_bytes = 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read =
        fd >= 0 && pread(fd, &data_bytes, sizeof data_bytes, DATA_SIZE_OFFSET) == sizeof data_bytes;
    if (fd >= 0)
        close(fd);
    return is_read && data_bytes;
}

void perf_let_go(struct perf *perf)
{
    close(perf->leash);
}

bool perf_finish(struct perf *perf, struct error *err)
{
    int status = process_wait(perf->pid);
    if (is_finished(perf->path))
        return true;
    unlink(perf->path);
    struct buffer how = {0};
    process_describe_status(status, &how);
    error_set(err,
              "perf could not record, and %s. If it says above that it lacks permission, run `sudo "
              "sysctl kernel.perf_event_paranoid=1`",
              buffer_text(&how));
    buffer_release(&how);
    return false;
}
