/* read/io/spool.h: temporary files that have no name, so nobody else can open them and
 * they end with the process. */
#ifndef READ_IO_SPOOL_H
#define READ_IO_SPOOL_H

#include "read/io/byte_stream.h"

/* An empty one under $TMPDIR, or /tmp. Returns its descriptor, or -1. */
int spool_open(struct error *err);

/* One that holds `taken` and the rest of the stream, to be read from its start; or -1. */
int spool_stream(struct span taken, struct byte_stream *in, struct error *err);

#endif
