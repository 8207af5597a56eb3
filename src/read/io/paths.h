/* read/io/paths.h: from what the user named to the files that it stands for. */
#ifndef READ_IO_PATHS_H
#define READ_IO_PATHS_H

#include "profile/sample.h"

/* Appends a file or "-" as it is, a directory's files, or a glob's matches, in bytewise order.
 * The strings live in `arena`. Fails where that comes to nothing. */
bool paths_expand(const char *pattern, struct arena *arena, string_list *paths, struct error *err);

/* Whether the file is one of those that `perf record --threads` writes into its directory. */
bool is_part_of_recording(const char *path);

#endif
