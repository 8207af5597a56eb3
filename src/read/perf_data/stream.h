/* read/perf_data/stream.h: the records of one file or pipe, in the order in which they were
 * written. Compressed records are replaced by those inside them. Not safe for concurrent use, and
 * that includes the counts of references. */
#ifndef READ_PERF_DATA_STREAM_H
#define READ_PERF_DATA_STREAM_H

#include "read/io/byte_stream.h"
#include "read/perf_data/format.h"

/* Records stay where they were read for as long as their block is referred to. */
struct record_block {
    size_t references;
    struct stream *stream;
    uint64_t offset; /* in the input, of the first byte or of the record that it was packed in */
    bool was_packed;
    char *bytes;
};

struct record {
    const char *bytes; /* NULL at the end; the size in its header has been checked */
    struct record_block *block;
};

struct stream;

/* Reads a plain file from `start` to `end`. If `end` is UINT64_MAX, it reads on through
 * byte_stream_read instead, after `taken`, which was at `start`. Errors begin with `name`, unless
 * that is NULL. Borrows the stream and the name. */
struct stream *stream_new(struct byte_stream *in, const char *name, uint64_t start, uint64_t end,
                          struct span taken);

bool stream_is_file(const struct stream *stream);

/* Another stream over the same bytes, from their start. They must be in a file. */
struct stream *stream_again(const struct stream *stream);

/* Every block must have been released. NULL is fine. */
void stream_free(struct stream *stream);

/* The record lasts until the next call, or as long as the caller refers to its block. */
bool stream_next(struct stream *stream, struct record *record, struct error *err);

/* Returns once all has been written. What is left of a pipe is kept in a temporary file. */
bool stream_await_end(struct stream *stream, struct error *err);

/* Whether the compressed data ended inside a record. perf can leave its last bytes unwritten. */
bool stream_lost_tail(const struct stream *stream);

void block_recycle(struct record_block *block);

static inline void block_release(struct record_block *block)
{
    if (--block->references == 0)
        block_recycle(block);
}

/* Puts the record's place before the message, and returns false. */
bool fail_at_record(struct record record, struct error *err);

#endif
