/* cli/leftovers.h: what must be seen to however the program ends: temporary files go, and a
 * recording that has led to no result is kept and named. */
#ifndef CLI_LEFTOVERS_H
#define CLI_LEFTOVERS_H

#include "record/record.h"

#define MOST_OUTPUTS 64

/* From now on, a signal that ends the program sees to them first. */
void leftovers_watch_signals(void);

/* These borrow their argument until leftovers_end. A file that is gone by then does no harm. */
void leftover_add_file(const char *path);
void leftover_add_recording(const struct recording *recording);

/* Safe in a signal handler. */
void leftovers_end(bool keeps_recording);

#endif
