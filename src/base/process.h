/* base/process.h: run another program, with no shell in between. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"

#define PROCESS_INHERIT (-1)

struct command {
    const char *const *arguments; /* ends in NULL; the first is looked for on the PATH */
    int input, output, errors;    /* descriptors for its standard streams, or PROCESS_INHERIT */
    const char *without_variable; /* left out of its environment; may be NULL */
    bool has_own_group;           /* of processes, which the terminal's signals do not reach */
};

/* The child starts with no signal blocked, and with SIGINT, SIGQUIT and SIGPIPE at their defaults.
 * On failure errno is set too: ENOENT means that there is no such program. */
bool process_start(const struct command *command, pid_t *child, struct error *err);

/* As fork, but each of the two gets its end of a socket that carries messages between them. */
pid_t process_fork(int *socket, struct error *err);

/* Waits for the child to end, and returns its status as waitpid gives it: 0 is success. */
int process_wait(pid_t child);

typedef ARRAY(pid_t) process_list;

/* Adds the children that the process has now. */
void process_add_children(pid_t process, process_list *list);

/* The CPU time of all the children that have been waited for, and of theirs. */
double process_children_seconds(void);

/* Appends "exited with status 3" or "was ended by signal 9 (Killed)". */
void process_describe_status(int status, struct buffer *out);

#endif
