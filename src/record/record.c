#include "record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"

#define DATA_SIZE_OFFSET 48 /* in perf.data's header; it stays 0 until perf finishes */

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t perf_pid, stopped_by;

/* perf stops the command and finishes its file. */
static void stop_perf(int number)
{
    stopped_by = number;
    if (perf_pid)
        kill(perf_pid, SIGINT);
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Told to be quiet, perf does not say why a command could not start. */
static bool check_program(const char *name, struct error *err)
{
    if (strchr(name, '/'))
        return is_program(name) || fail(err, "--run: %s is not a program that can be run", name);
    struct buffer path = {0};
    bool found = false;
    for (struct span rest = span_of(getenv("PATH")); rest.size && !found; path.size = 0) {
        struct span directory = span_split(&rest, ':');
        buffer_printf(&path, "%.*s%s%s", SPAN_ARGS(directory), directory.size ? "/" : "", name);
        found = is_program(buffer_text(&path));
    }
    buffer_release(&path);
    return found || fail(err, "--run: %s is not on the PATH%s", name,
                         is_program(name) ? "; put ./ before it" : "");
}

bool recording_prepare(struct recording *recording, const struct record_options *options,
                       struct error *err)
{
    recording->options = options;
    if (!check_program(options->command[0], err))
        return false;
    buffer_printf(&recording->directory, "%s/perf-call-graph-XXXXXX", temporary_directory());
    if (!mkdtemp((char *)buffer_text(&recording->directory)))
        return fail(err, "--run: cannot make a directory in %s: %s", temporary_directory(),
                    strerror(errno));
    buffer_printf(&recording->path, "%s/perf.data", recording->directory.data);
    return true;
}

/* A terminal that hangs up tells perf too, which would die with its file unfinished. So it starts
 * as under nohup, and hears of that from us. */
static bool start_perf(const char *const *arguments, pid_t *child, struct error *err)
{
    struct sigaction before;
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    bool ok = process_start(
        &(struct command){arguments, PROCESS_INHERIT, STDERR_FILENO, PROCESS_INHERIT}, child, err);
    if (!ok && errno == ENOENT)
        error_set(err, "--run needs perf, which is not on the PATH; install linux-perf (Debian), "
                       "linux-tools-generic (Ubuntu) or perf (Fedora, Arch)");
    sigaction(SIGHUP, &before, NULL);
    return ok;
}

static bool run_to_the_end(const char *const *arguments, int *wait_status, struct error *err)
{
    struct sigaction before[COUNT_OF(stop_signals)],
        stop = {.sa_handler = stop_perf, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN || stop_signals[i] == SIGINT)
            sigaction(stop_signals[i], &stop, NULL);
    }
    pid_t child;
    bool ok = start_perf(arguments, &child, err);
    if (ok) {
        perf_pid = child;
        if (stopped_by)
            stop_perf(stopped_by);
        *wait_status = process_wait(child);
        perf_pid = 0;
    }
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &before[i], NULL);
    return ok;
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

bool recording_make(struct recording *recording, const string_list *events, struct error *err)
{
    const struct record_options *options = recording->options;
    char frequency[32];
    snprintf(frequency, sizeof frequency, "--freq=%zu", options->frequency);
    /* perf's cache of binaries is for recordings that outlive them, which this one seldom will. */
    const char *const words[] = {"perf",
                                 "record",
                                 "--quiet",
                                 "--no-buildid-cache",
                                 "--sample-cpu",
                                 options->call_graph == CALL_GRAPH_DWARF ? "--call-graph=dwarf"
                                                                         : "--call-graph=fp",
                                 options->frequency ? frequency : NULL,
                                 "--output",
                                 recording->path.data};
    string_list arguments = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            ARRAY_PUSH(arguments, words[i]);
    for (size_t i = 0; i < events->count; i++) {
        ARRAY_PUSH(arguments, "--event");
        ARRAY_PUSH(arguments, events->items[i]);
    }
    ARRAY_PUSH(arguments, "--");
    for (const char *const *word = options->command; *word; word++)
        ARRAY_PUSH(arguments, *word);
    ARRAY_PUSH(arguments, NULL);
    bool ok = run_to_the_end(arguments.items, &recording->wait_status, err);
    free(arguments.items);

    /* Once it has recorded, perf ends as the command did. */
    if (ok && !is_finished(recording->path.data)) {
        unlink(recording->path.data);
        ok = fail(err,
                  "perf could not start or record %s. If it says above that it lacks permission, "
                  "run `sudo sysctl kernel.perf_event_paranoid=1` or, in a container, add "
                  "CAP_PERFMON",
                  options->command[0]);
    }
    if (stopped_by || !ok)
        recording->wait_status = 0;
    if (stopped_by && stopped_by != SIGINT)
        raise(stopped_by);
    return ok;
}

void recording_release(struct recording *recording)
{
    buffer_release(&recording->directory);
    buffer_release(&recording->path);
}

bool recording_check_command(const struct recording *recording, struct error *err)
{
    if (!recording->wait_status)
        return true;
    struct buffer ending = {0};
    process_describe_status(recording->wait_status, &ending);
    error_set(err, "%s %s", recording->options->command[0], buffer_text(&ending));
    buffer_release(&ending);
    return false;
}
