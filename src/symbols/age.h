/* symbols/age.h: whether a file on disk is still the one that a recording mapped.
 *
 * Recordings made with -z or through a pipe have no build ids. Others have those of the files as
 * they were at the end, which is too late for one that was replaced while perf ran. So the file's
 * times are held against the time of its mapping. The times of the recording's own file only bound
 * that, for copying renews them. */
#ifndef SYMBOLS_AGE_H
#define SYMBOLS_AGE_H

#include "symbols/identity.h"

enum file_age { FILE_UNCHANGED, FILE_CHANGED, FILE_OF_UNKNOWN_AGE };

enum file_age file_age_of(const struct provenance *provenance, const struct identity *identity,
                          const char *path);

/* Whether a process that started so long after this machine's boot can be in the recording. */
bool started_in_time(const struct provenance *provenance, uint64_t since_boot_ns);

/* For a time on perf's own clock, if it is of this machine; in any earlier boot it was before that.
 */
int64_t latest_wall_time_of(uint64_t recorded_ns);

#endif
