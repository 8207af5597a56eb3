/* read/perf_data/fallback.h: read a recording through `perf script`. */
#ifndef READ_PERF_DATA_FALLBACK_H
#define READ_PERF_DATA_FALLBACK_H

#include "read/reader.h"

/* `obstacle` is what the recording has that needs perf. perf reads `path`; if that is NULL, a copy
 * of `taken` and the rest of reading->in. */
bool fallback_read(struct reading *reading, const char *obstacle, const char *path,
                   struct span taken, struct error *err);

#endif
