/* record/runner.h: a process that runs one shell command whenever it is told to.
 *
 * perf attaches to it once for many executions. It also sees to it that nothing of the command is
 * left, running or stopped, however this program ends. */
#ifndef RECORD_RUNNER_H
#define RECORD_RUNNER_H

#include <sys/types.h>

#include "base/error.h"

#define ANY_CORE (-1)

/* All zeros is safe to end. */
struct runner {
    pid_t pid;
    int socket;  /* readable once the command has ended */
    pid_t group; /* of the command's processes, while it runs; otherwise 0 */
};

struct ending {
    int wait_status;
    double cpu_seconds;
};

/* The command reads nothing, and what it writes replaces the file at `log_path` each time.
 * No other thread may be running. */
bool runner_start(struct runner *runner, const char *command, const char *log_path,
                  struct error *err);

bool runner_begin(struct runner *runner, int core, struct error *err);

/* Waits for the command, and ends whatever it has left running. */
bool runner_wait(struct runner *runner, struct ending *ending, struct error *err);

/* Does nothing unless the command runs. */
void runner_signal(const struct runner *runner, int number);

void runner_end(struct runner *runner);

#endif
