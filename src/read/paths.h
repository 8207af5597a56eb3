/* read/paths.h: from what the user named to the files that it stands for. */
#ifndef READ_PATHS_H
#define READ_PATHS_H

#include <sys/stat.h>

#include "profile/sample.h"

#define STDIN_PATH "-"

/* Appends a file or "-" as it is, a directory's files, or a glob's matches, in bytewise order.
 * The strings live in `arena`. Fails where that comes to nothing. */
bool paths_expand(const char *pattern, struct arena *arena, string_list *paths, struct error *err);

/* stat(), where "-" is standard input. */
int path_status(const char *path, struct stat *status);

#endif
