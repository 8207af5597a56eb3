#include "record/child.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"

#define ENDING_SECONDS 5
#define LOOK_SECONDS 0.01
#define STATUS_NOT_RUN 127 /* as in a shell */

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool child_find_program(const char *name, struct buffer *path, struct error *err)
{
    if (strchr(name, '/')) {
        buffer_add(path, name);
        return is_program(buffer_text(path)) ||
               fail(err, "--run: %s is not a program that can be run", name);
    }
    for (struct span rest = span_of(getenv("PATH")); rest.size; path->size = 0) {
        struct span directory = span_split(&rest, ':');
        directory = directory.size ? directory : span_of(".");
        buffer_printf(path, "%.*s/%s", SPAN_ARGS(directory), name);
        if (is_program(buffer_text(path)))
            return true;
    }
    return fail(err, "--run: %s is not on the PATH%s", name,
                is_program(name) ? "; put ./ before it" : "");
}

/* Our handlers would remove our files, so none may run here. */
static _Noreturn void run_when_told(int gate, const char *path, const char *const *arguments)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction before;
        if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    }
    char byte;
    if (read(gate, &byte, 1) == 1 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) {
        execvp(path, (char *const *)arguments);
        perror(path);
    }
    _exit(STATUS_NOT_RUN);
}

bool child_start(struct child *child, const char *path, const char *const *arguments,
                 struct error *err)
{
    int gate;
    pid_t pid = process_fork(&gate, err);
    if (!pid)
        run_when_told(gate, path, arguments);
    *child = (struct child){pid, gate};
    return pid > 0;
}

void child_release(struct child *child, bool runs)
{
    if (runs)
        send(child->gate, "", 1, MSG_NOSIGNAL);
    close(child->gate);
}

/* One that has ended has no program, also before it is waited for. */
static bool runs(pid_t process)
{
    char path[sizeof "/proc/-2147483648/exe"], byte;
    snprintf(path, sizeof path, "/proc/%d/exe", process);
    return readlink(path, &byte, 1) > 0;
}

void child_stop(const struct child *child)
{
    process_list family = {0};
    ARRAY_PUSH(family, child->pid);
    for (size_t i = 0; i < family.count; i++) {
        process_add_children(family.items[i], &family);
        kill(family.items[i], SIGTERM);
    }
    struct timespec wait = timespec_of(LOOK_SECONDS);
    double deadline = clock_seconds() + ENDING_SECONDS;
    for (size_t i = 0; i < family.count; i++)
        while (runs(family.items[i]) && clock_seconds() < deadline)
            nanosleep(&wait, NULL);
    free(family.items);
}
