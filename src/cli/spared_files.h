/* cli/spared_files.h: the files that no result may take the place of. */
#ifndef CLI_SPARED_FILES_H
#define CLI_SPARED_FILES_H

#include "cli/plan.h"

/* Fails if the file is one that the plan names as an input, or that has been read since. */
bool check_not_read(const struct plan *plan, const char *name, const struct stat *file,
                    struct error *err);

/* Fails if the regular file holds a recording or a program. */
bool check_replaceable(const char *path, struct error *err);

/* perf renames whatever is at the path of --save, and so replaces an earlier PATH.old. */
bool check_savable(const struct options *options, struct error *err);

#endif
