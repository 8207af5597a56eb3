/* record/record.h: one recording, of a command or of a process that is running. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "base/buffer.h"
#include "record/options.h"

/* All zeros is safe to release. */
struct recording {
    const struct record_options *options;
    struct buffer directory; /* a private and temporary one; empty where --save names the file */
    struct buffer path;
    struct buffer program; /* the file that runs */
    int wait_status;       /* of the command; 0 also where it was stopped */
    double start, end;     /* by clock_seconds */
};

/* Checks what can be checked, and makes the directory, which the caller removes. */
bool recording_prepare(struct recording *recording, const struct record_options *options,
                       struct error *err);
void recording_release(struct recording *recording);

/* Is told every so often how far a recording has come. */
typedef void recording_watcher(double seconds, uint64_t bytes);

/* Returns once the command or the process has ended, the duration is over, or SIGINT has come. The
 * last two end a command, but never a process. So do SIGTERM and SIGHUP, which are then raised
 * again. A command that fails still makes a recording; on failure there is none.
 * `watch` may be NULL. */
bool recording_make(struct recording *recording, const string_list *events,
                    recording_watcher *watch, struct notes *notes, struct error *err);

/* Fails if the command did, with its status. */
bool recording_check_command(const struct recording *recording, struct error *err);

#endif
