/* record/perf.h: one `perf record`, attached to a process. */
#ifndef RECORD_PERF_H
#define RECORD_PERF_H

#include "record/options.h"

struct perf_settings {
    const char *path; /* of its file */
    bool uses_dwarf;
    size_t frequency;          /* 0 for one that suits the stacks and the machine */
    const string_list *events; /* none for perf's default */
};

struct perf {
    pid_t pid;
    const char *path;
    int leash; /* perf ends when this is closed, and makes it readable if it ends by itself */
};

/* Fails, with the cure, if the system would not let perf record that process; 0 is this one. */
bool perf_check_permission(pid_t process, struct error *err);

/* Starts to record a process, its threads and the children that it will start. */
bool perf_attach(struct perf *perf, const struct perf_settings *settings, pid_t process,
                 struct error *err);

/* Waits until perf is recording. False if it has ended instead. */
bool perf_is_ready(const struct perf *perf);

/* Tells perf to end. */
void perf_let_go(struct perf *perf);

/* Waits for that. Fails if perf has not finished its file, which is then removed. */
bool perf_finish(struct perf *perf, struct error *err);

#endif
