/* read/source.h: an input's bytes, from a file or a pipe, unpacked if they are compressed. */
#ifndef READ_SOURCE_H
#define READ_SOURCE_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

#define SOURCE_HEAD_BYTES 16384

struct source;

/* Takes over `fd`, also on failure. Each byte taken from it is added to *progress_bytes. */
struct source *source_new(int fd, atomic_uint_fast64_t *progress_bytes, struct error *err);

/* Closes the descriptor. NULL is fine. */
void source_free(struct source *source);

/* About the first SOURCE_HEAD_BYTES, or all if there are fewer. Reading still starts at byte 0. */
struct span source_head(const struct source *source);

/* Reads on until `size` bytes are there or the input ends; *got says how many. A compressed stream
 * that is cut or fails its checksum is an error, never an end. */
bool source_read(struct source *source, void *bytes, size_t size, size_t *got, struct error *err);

/* Appends all that is left, failing once that is more than `limit_bytes`. */
bool source_read_all(struct source *source, struct buffer *all, size_t limit_bytes,
                     struct error *err);

/* Whether this is a plain regular file, which allows the next call; if so, its size when opened. */
bool source_is_file(const struct source *source, uint64_t *size_bytes);

/* As source_read, at any offset and from any thread. It reads no further than the size when opened,
 * and a file that has become shorter is an error. */
bool source_read_at(struct source *source, uint64_t offset, void *bytes, size_t size, size_t *got,
                    struct error *err);

#endif
