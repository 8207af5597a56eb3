/* record/child.h: the command of --run, held back until perf records it. */
#ifndef RECORD_CHILD_H
#define RECORD_CHILD_H

#include <sys/types.h>

#include "base/buffer.h"

struct child {
    pid_t pid;
    int gate;
};

/* Leaves in *path the file that the name stands for, as a shell would find it. */
bool child_find_program(const char *name, struct buffer *path, struct error *err);

/* Its standard output goes to standard error. No other thread may be running. */
bool child_start(struct child *child, const char *path, const char *const *arguments,
                 struct error *err);

/* Lets it run the command, or else end without. */
void child_release(struct child *child, bool runs);

/* Sends SIGTERM to it and to all that it has started, and gives those a moment to end, since a JVM
 * names its code only then. The child itself is still to be waited for. */
void child_stop(const struct child *child);

#endif
