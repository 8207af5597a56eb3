/* record/perf.h: one `perf record`. */
#ifndef RECORD_PERF_H
#define RECORD_PERF_H

#include "record/options.h"

struct perf_settings {
    const char *path; /* of its file */
    enum call_graph call_graph;
    size_t frequency;          /* 0 for perf's default */
    const string_list *events; /* none for perf's default */
    bool is_read_at_once;      /* and then removed, so that it needs no build ids */
};

struct perf {
    pid_t pid;
    const char *path;
    int leash; /* of an attached perf, which ends when this is closed */
};

/* Starts the command under perf, which ends with it, and with its status. */
bool perf_run(struct perf *perf, const struct perf_settings *settings, const char *const *command,
              struct error *err);

/* Starts to record a process, its threads and the children that it will start. */
bool perf_attach(struct perf *perf, const struct perf_settings *settings, pid_t process,
                 struct error *err);

/* Waits until an attached perf is recording. False if it has ended instead. */
bool perf_is_ready(const struct perf *perf);

/* Tells an attached perf to end. */
void perf_let_go(struct perf *perf);

/* Waits for perf to end. Fails, naming `subject`, if it has not finished
 * its file, which is then removed. */
bool perf_finish(struct perf *perf, const char *subject, int *wait_status, struct error *err);

#endif
