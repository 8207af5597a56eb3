/* record/record.h: a recording made with `perf record`, in a private temporary directory. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "record/options.h"

/* All zeros is safe to release. */
struct recording {
    const struct record_options *options;
    struct buffer directory, path;
    int wait_status; /* 0 also where Ctrl-C ended the command */
};

/* Finds the command, if there is one, and makes the directory, which the caller removes. */
bool recording_prepare(struct recording *recording, const struct record_options *options,
                       struct error *err);
void recording_release(struct recording *recording);

/* Returns once the command has ended. One that fails still makes a recording; on failure there is
 * none. SIGINT stops the command. So do SIGTERM and SIGHUP, which are then raised again. */
bool recording_make(struct recording *recording, const string_list *events, struct error *err);

/* Fails if the command did, with its status. */
bool recording_check_command(const struct recording *recording, struct error *err);

#endif
