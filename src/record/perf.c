#include "record/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/process.h"

#define DATA_SIZE_OFFSET 48 /* in perf.data's header; it stays 0 until perf finishes */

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

/* perf's cache of binaries is for recordings that outlive them, which ours seldom will. */
static struct arguments arguments_for(const struct perf_settings *settings)
{
    static const char *const always[] = {"perf", "record", "--quiet", "--no-buildid-cache",
                                         "--sample-cpu"};
    struct arguments arguments = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        ARRAY_PUSH(arguments.words, always[i]);
    add(&arguments, "--output=%s", settings->path);
    add(&arguments, "--call-graph=%s", settings->call_graph == CALL_GRAPH_DWARF ? "dwarf" : "fp");
    if (settings->frequency)
        add(&arguments, "--freq=%zu", settings->frequency);
    for (size_t i = 0; i < settings->events->count; i++)
        add(&arguments, "--event=%s", settings->events->items[i]);
    /* Watching for BPF programs makes perf take up to a second to end. */
    if (settings->is_read_at_once) {
        add(&arguments, "--no-buildid");
        add(&arguments, "--no-bpf-event");
    }
    return arguments;
}

/* A terminal that hangs up tells perf too, which would die with its file unfinished. So it starts
 * as under nohup, and hears of that from us. This releases the arguments. */
static bool start(struct perf *perf, struct arguments *arguments, struct command command,
                  struct error *err)
{
    add(arguments, "--");
    for (const char *const *word = command.arguments; *word; word++)
        ARRAY_PUSH(arguments->words, *word);
    ARRAY_PUSH(arguments->words, NULL);
    command.arguments = arguments->words.items;

    struct sigaction before;
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    bool ok = process_start(&command, &perf->pid, err);
    if (!ok && errno == ENOENT)
        error_set(err,
                  "recording needs perf, which is not on the PATH; install linux-perf (Debian), "
                  "linux-tools-generic (Ubuntu) or perf (Fedora, Arch)");
    sigaction(SIGHUP, &before, NULL);
    free(arguments->words.items);
    arena_release(&arguments->storage);
    return ok;
}

bool perf_run(struct perf *perf, const struct perf_settings *settings, const char *const *command,
              struct error *err)
{
    *perf = (struct perf){.path = settings->path};
    struct arguments arguments = arguments_for(settings);
    return start(perf, &arguments,
                 (struct command){command, PROCESS_INHERIT, STDERR_FILENO, PROCESS_INHERIT}, err);
}

/* Given both a process and a command, perf starts the command once it records the process, and
 * ends with it. So `cat` answers when perf is ready, and ends it however we end. */
bool perf_attach(struct perf *perf, const struct perf_settings *settings, pid_t process,
                 struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(err, "cannot start perf: %s", strerror(errno));
    *perf = (struct perf){.path = settings->path, .leash = ends[0]};
    struct arguments arguments = arguments_for(settings);
    add(&arguments, "--pid=%d", process);
    bool ok = start(perf, &arguments,
                    (struct command){(const char *const[]){"cat", NULL}, ends[1], ends[1],
                                     PROCESS_INHERIT, .has_own_group = true},
                    err);
    close(ends[1]);
    if (!ok)
        close(ends[0]);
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

bool perf_finish(struct perf *perf, const char *subject, int *wait_status, struct error *err)
{
    *wait_status = process_wait(perf->pid);
    if (is_finished(perf->path))
        return true;
    unlink(perf->path);
    return fail(err,
                "perf could not start or record %s. If it says above that it lacks permission, "
                "run `sudo sysctl kernel.perf_event_paranoid=1` or, in a container, add "
                "CAP_PERFMON",
                subject);
}
