/* record/record.h: --run: a recording made with `perf record`, in a private temporary directory. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "cli/options.h"

/* All zeros is safe to remove. */
struct recording {
    struct buffer directory, path;
    const char *command;
    int wait_status; /* 0 also where Ctrl-C ended the command */
};

/* Returns once the command has ended. `event` may be NULL. A command that fails still makes a
 * recording. Remove it whether or not this succeeds. */
bool recording_make(struct recording *recording, const struct record_options *options,
                    const char *event, struct error *err);
void recording_remove(struct recording *recording);

/* Fails if the command did, with its status. */
bool recording_check_command(const struct recording *recording, struct error *err);

#endif
