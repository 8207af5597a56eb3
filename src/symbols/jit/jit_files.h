/* symbols/jit/jit_files.h: where the files are in which a process has named its generated code.
 * A process in a container has its own /tmp and its own id, which /proc tells while it runs. */
#ifndef SYMBOLS_JIT_JIT_FILES_H
#define SYMBOLS_JIT_JIT_FILES_H

#include "symbols/identity.h"

#define JIT_MAP_PATH "/tmp/perf-%d.map"

/* Each leaves the path of a regular file in *path, or returns false. */
bool jit_find_map(const struct provenance *provenance, int32_t pid, struct buffer *path);
bool jit_find_dump(const struct provenance *provenance, const struct identity *dump,
                   struct buffer *path);

#endif
