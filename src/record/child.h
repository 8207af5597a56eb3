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

#endif
