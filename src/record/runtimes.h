/* record/runtimes.h: switches on the perf support of Python, Node.js and the JVM.
 * It does so through their environment variables, which pass through shells and build tools. */
#ifndef RECORD_RUNTIMES_H
#define RECORD_RUNTIMES_H

#include "profile/profile.h"

/* Changes this process's environment, for the commands that it will start. No other thread may be
 * running. What the user has set comes last, and so wins. */
void runtimes_switch_on(void);

/* These two are for a recording that was made after that call, and has been read. The first says
 * what was set, if any code was generated. The second removes the files that the runtimes wrote,
 * but not those with names if the recording is to be read again. */
void runtimes_add_note(const struct input *input, bool is_saved, struct notes *notes);
void runtimes_clean_up(const struct input *input, bool keeps_names);

#endif
