#include "record/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

/* These two, and the functions down to `serve`, belong to the runner's own process. */
static volatile sig_atomic_t running_group, is_dismissed;

static void dismiss(int number)
{
    (void)number;
    is_dismissed = true;
    if (running_group)
        kill(-running_group, SIGKILL);
}

/* Those that left the command's group are our children once their parents are gone. */
static void end_strays(void)
{
    process_list strays = {0};
    for (process_add_children(getpid(), &strays); strays.count;
         process_add_children(getpid(), &strays)) {
        while (strays.count) {
            kill(strays.items[--strays.count], SIGKILL);
            process_wait(strays.items[strays.count]);
        }
    }
    free(strays.items);
}

/* Sends the group, or 0 if the shell cannot start, and later the ending. */
static void execute(int socket, const char *command, const char *log_path)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct command shell = {(const char *const[]){"/bin/sh", "-c", command, NULL}, nothing, log,
                            log, .has_own_group = true};
    struct error err;
    pid_t group = 0;
    double seconds = process_children_seconds();
    running_group = nothing >= 0 && log >= 0 && process_start(&shell, &group, &err) ? group : 0;
    close(nothing);
    close(log);
    send(socket, &group, sizeof group, MSG_NOSIGNAL);
    if (!group)
        return;
    if (is_dismissed)
        kill(-group, SIGKILL);
    struct ending ending = {0};
    ending.wait_status = process_wait(group);
    kill(-group, SIGKILL);
    running_group = 0;
    end_strays();
    ending.cpu_seconds = process_children_seconds() - seconds;
    send(socket, &ending, sizeof ending, MSG_NOSIGNAL);
}

/* The command inherits the runner's cores. */
static _Noreturn void serve(int socket, const char *command, const char *log_path)
{
    cpu_set_t all, one;
    sched_getaffinity(0, sizeof all, &all);
    setpgid(0, 0);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = dismiss}, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int core; !is_dismissed && recv(socket, &core, sizeof core, 0) == sizeof core;) {
        CPU_ZERO(&one);
        CPU_SET((size_t)MAX(core, 0), &one);
        sched_setaffinity(0, sizeof all, core == ANY_CORE ? &all : &one);
        execute(socket, command, log_path);
    }
    _exit(0);
}

bool runner_start(struct runner *runner, const char *command, const char *log_path,
                  struct error *err)
{
    int socket;
    pid_t pid = process_fork(&socket, err);
    if (!pid)
        serve(socket, command, log_path);
    if (pid > 0)
        *runner = (struct runner){pid, socket};
    return pid > 0;
}

bool runner_begin(struct runner *runner, int core, struct error *err)
{
    return (send(runner->socket, &core, sizeof core, MSG_NOSIGNAL) == sizeof core &&
            recv(runner->socket, &runner->group, sizeof runner->group, 0) == sizeof runner->group &&
            runner->group) ||
           fail(err, "cannot start /bin/sh");
}

bool runner_wait(struct runner *runner, struct ending *ending, struct error *err)
{
    bool ok = recv(runner->socket, ending, sizeof *ending, 0) == sizeof *ending;
    if (!ok)
        runner_signal(runner, SIGKILL);
    runner->group = 0;
    return ok || fail(err, "the process that runs the command was ended");
}

void runner_signal(const struct runner *runner, int number)
{
    if (runner->group)
        kill(-runner->group, number);
}

void runner_end(struct runner *runner)
{
    if (!runner->pid)
        return;
    runner_signal(runner, SIGKILL);
    shutdown(runner->socket, SHUT_RDWR);
    process_wait(runner->pid);
    close(runner->socket);
    *runner = (struct runner){0};
}
