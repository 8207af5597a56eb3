#include "base/process.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"

#define MOST_LIST_BYTES ((size_t)1 << 24)
#define STATUS_UNKNOWN W_EXITCODE(255, 0)

/* The caller frees the array, which borrows its strings. */
static char **environment_without(const char *name)
{
    ARRAY(char *) kept = {0};
    for (char **variable = environ; *variable; variable++) {
        struct span rest = span_of(*variable);
        if (!name || !span_is(span_split(&rest, '='), name))
            ARRAY_PUSH(kept, *variable);
    }
    ARRAY_PUSH(kept, NULL);
    return kept.items;
}

static void set_attributes(posix_spawnattr_t *attributes, const struct command *command)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGQUIT);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             (command->has_own_group ? POSIX_SPAWN_SETPGROUP : 0));
}

bool process_start(const struct command *command, pid_t *child, struct error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes))
        memory_exhausted();
    set_attributes(&attributes, command);

    const int streams[] = {command->input, command->output, command->errors};
    int problem = 0;
    for (int i = 0; i < (int)COUNT_OF(streams) && !problem; i++)
        if (streams[i] != PROCESS_INHERIT)
            problem = posix_spawn_file_actions_adddup2(&actions, streams[i], i);

    char **environment = environment_without(command->without_variable);
    if (!problem)
        problem = posix_spawnp(child, command->arguments[0], &actions, &attributes,
                               (char *const *)command->arguments, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        error_set(err, "cannot run %s: %s", command->arguments[0], strerror(problem));
    errno = problem;
    return !problem;
}

pid_t process_fork(int *socket, struct error *err)
{
    int ends[2] = {-1, -1};
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0) {
        error_set(err, "cannot start a process: %s", strerror(errno));
        close(ends[1]);
    }
    *socket = ends[pid != 0];
    close(ends[pid == 0]);
    return pid;
}

int process_wait(pid_t child)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return STATUS_UNKNOWN;
    return status;
}

void process_describe_status(int status, struct buffer *out)
{
    if (WIFSIGNALED(status))
        buffer_printf(out, "was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    else
        buffer_printf(out, "exited with status %d", WEXITSTATUS(status));
}

double process_children_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

void process_add_children(pid_t process, process_list *list)
{
    struct buffer text = {0};
    glob_t threads = {0};
    buffer_printf(&text, "/proc/%d/task/*/children", process);
    glob(buffer_text(&text), GLOB_NOSORT, NULL, &threads);
    text.size = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++)
        read_regular(threads.gl_pathv[i], MOST_LIST_BYTES, &text);
    uint64_t child;
    for (struct span rest = buffer_span(&text); span_to_u64(span_split(&rest, ' '), &child);)
        ARRAY_PUSH(*list, (pid_t)child);
    globfree(&threads);
    buffer_release(&text);
}
