#include "record/record.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <poll.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "record/child.h"
#include "record/perf.h"
#include "record/runtimes.h"
#include "record/stop.h"
#include "symbols/elf/elf_file.h"

#define LOOK_SECONDS 0.1
#define NOTED_WAITING_SECONDS 0.3 /* less than that may be a busy machine, or our own looking */

static bool find_subject(struct recording *recording, struct error *err)
{
    const struct record_options *options = recording->options;
    if (options->command)
        return child_find_program(options->command[0], &recording->program, err);
    if (!options->process)
        return true;
    buffer_printf(&recording->program, "/proc/%zu", options->process);
    bool exists = access(buffer_text(&recording->program), F_OK) == 0;
    buffer_add(&recording->program, "/exe");
    return exists || fail(err, "--attach: there is no process %zu", options->process);
}

bool recording_prepare(struct recording *recording, const struct record_options *options,
                       struct error *err)
{
    recording->options = options;
    if (!find_subject(recording, err) || !perf_check_permission((pid_t)options->process, err))
        return false;
    if (options->save && !options->before) {
        buffer_printf(&recording->path, "%s", options->save);
        char *copy = memory_checked(strdup(options->save));
        bool ok = access(dirname(copy), W_OK | X_OK) == 0 ||
                  fail(err, "--save: cannot write %s: %s", options->save, strerror(errno));
        free(copy);
        return ok;
    }
    buffer_printf(&recording->directory, "%s/perf-call-graph-XXXXXX", temporary_directory());
    if (!mkdtemp((char *)buffer_text(&recording->directory)))
        return fail(err, "cannot make a directory in %s: %s", temporary_directory(),
                    strerror(errno));
    buffer_printf(&recording->path, "%s/perf.data", recording->directory.data);
    return true;
}

/* Only Go has frame pointers throughout. Most other programs call a C library that has none. */
static bool needs_dwarf(struct recording *recording)
{
    if (recording->options->call_graph != CALL_GRAPH_AUTO)
        return recording->options->call_graph == CALL_GRAPH_DWARF;
    struct elf_file *file = elf_file_open(buffer_text(&recording->program));
    GElf_Shdr header;
    bool is_go = file && elf_file_section(file, ".go.buildinfo", &header);
    elf_file_close(file);
    return !is_go;
}

static bool has_ended(pid_t child)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
}

enum outcome { ENDED_BY_ITSELF, ENDED_ON_REQUEST, ENDED_FOR_ROOM };

/* `child` is 0 for a process that is not ours. The file may take half of the room that there was.
 */
static enum outcome follow(const struct recording *recording, const struct perf *perf, pid_t child,
                           recording_watcher *watch)
{
    double start = clock_seconds(),
           most = recording->options->seconds > 0 ? recording->options->seconds : INFINITY;
    while (!stop_is_asked()) {
        double seconds = clock_seconds() - start;
        struct stat file = {0};
        struct statvfs disk;
        if (seconds >= most)
            break;
        if (stat(perf->path, &file) == 0 && statvfs(perf->path, &disk) == 0 && disk.f_blocks &&
            (uint64_t)file.st_size > (uint64_t)disk.f_bavail * disk.f_frsize)
            return ENDED_FOR_ROOM;
        if (watch)
            watch(seconds, (uint64_t)file.st_size);
        struct timespec wait = timespec_of(fmin(LOOK_SECONDS, most - seconds));
        if (ppoll(&(struct pollfd){perf->leash, POLLIN}, 1, &wait, NULL) > 0 ||
            (child && has_ended(child)))
            return ENDED_BY_ITSELF;
    }
    return ENDED_ON_REQUEST;
}

/* A command whose recording has ended early runs on, until it ends or is to be stopped. */
static int wait_for_command(const struct child *child, bool is_stopped)
{
    struct timespec wait = timespec_of(LOOK_SECONDS / 10);
    while (!is_stopped && !has_ended(child->pid) && !stop_is_asked())
        nanosleep(&wait, NULL);
    is_stopped |= stop_is_asked();
    if (is_stopped)
        child_stop(child);
    int status = process_wait(child->pid);
    return is_stopped ? 0 : status;
}

static bool record_process(struct recording *recording, const string_list *events,
                           struct child *child, recording_watcher *watch, struct notes *notes,
                           struct error *err)
{
    const struct record_options *options = recording->options;
    struct perf_settings settings = {recording->path.data, needs_dwarf(recording),
                                     options->frequency, events};
    struct perf perf;
    bool is_started =
        perf_attach(&perf, &settings, child->pid ? child->pid : (pid_t)options->process, err);
    bool is_ready = is_started && perf_is_ready(&perf);
    double start = clock_seconds();
    if (child->pid)
        child_release(child, is_ready);
    enum outcome outcome =
        is_ready ? follow(recording, &perf, child->pid, watch) : ENDED_ON_REQUEST;
    if (outcome == ENDED_FOR_ROOM)
        notes_add(
            notes,
            "warning: the recording ends after %.0f s, where it had taken half of the free space; "
            "a lower --frequency, or --save on another disk, lasts longer",
            clock_seconds() - start);
    recording->start = start;
    recording->end = clock_seconds();
    double elapsed = recording->end - start;
    if (is_started)
        perf_let_go(&perf);
    bool ok = is_started && perf_finish(&perf, err);
    double before = process_children_seconds();
    if (child->pid)
        recording->wait_status = wait_for_command(child, outcome == ENDED_ON_REQUEST);
    double running = process_children_seconds() - before;
    if (ok && child->pid && !events->count &&
        elapsed - running > fmax(running, NOTED_WAITING_SECONDS))
        notes_add(notes,
                  "note: the command was on a CPU for only %.2f of its %.2f s; --event wall shows "
                  "where it waits",
                  running, elapsed);
    return ok;
}

bool recording_make(struct recording *recording, const string_list *events,
                    recording_watcher *watch, struct notes *notes, struct error *err)
{
    const char *const *command = recording->options->command;
    struct child child = {0};
    if (command)
        runtimes_switch_on();
    stop_watch();
    bool ok = (!command || child_start(&child, buffer_text(&recording->program), command, err)) &&
              record_process(recording, events, &child, watch, notes, err);
    stop_unwatch();
    return ok;
}

void recording_release(struct recording *recording)
{
    buffer_release(&recording->directory);
    buffer_release(&recording->path);
    buffer_release(&recording->program);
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
