/* read/perf_data/spool.h: temporary files that have no name, so nobody else can open them and
 * they end with the process. */
#ifndef READ_PERF_DATA_SPOOL_H
#define READ_PERF_DATA_SPOOL_H

#include "read/source.h"

/* An empty one under $TMPDIR, or /tmp. Returns its descriptor, or -1. */
int spool_open(struct error *err);

/* One that holds `taken` and the rest of the source, to be read from its start; or -1. */
int spool_source(struct span taken, struct source *source, struct error *err);

#endif
