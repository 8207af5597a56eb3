/* read/io/byte_stream.h: an input's bytes, from a file or a pipe, unpacked if they are compressed.
 */
#ifndef READ_IO_BYTE_STREAM_H
#define READ_IO_BYTE_STREAM_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

#define HEAD_BYTES 16384

struct byte_stream;

/* Takes over `fd`, also on failure. Each byte taken from it is added to *progress_bytes. */
struct byte_stream *byte_stream_new(int fd, atomic_uint_fast64_t *progress_bytes,
                                    struct error *err);

/* Closes the descriptor. NULL is fine. */
void byte_stream_free(struct byte_stream *in);

/* About the first HEAD_BYTES, or all if there are fewer. Reading still starts at byte 0. */
struct span byte_stream_head(const struct byte_stream *in);

/* Reads on until `size` bytes are there or the input ends; *got says how many. A compressed stream
 * that is cut or fails its checksum is an error, never an end. */
bool byte_stream_read(struct byte_stream *in, void *bytes, size_t size, size_t *got,
                      struct error *err);

/* Appends all that is left, failing once that is more than `limit_bytes`. */
bool byte_stream_read_all(struct byte_stream *in, struct buffer *all, size_t limit_bytes,
                          struct error *err);

/* Whether this is a plain regular file, which allows the next call; if so, its size when opened. */
bool byte_stream_is_file(const struct byte_stream *in, uint64_t *size_bytes);

/* As byte_stream_read, at any offset and from any thread. It reads no further than the size when
 * opened, and a file that has become shorter is an error. */
bool byte_stream_read_at(struct byte_stream *in, uint64_t offset, void *bytes, size_t size,
                         size_t *got, struct error *err);

#endif
