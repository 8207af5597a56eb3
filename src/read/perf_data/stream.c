#include "read/perf_data/stream.h"

#include <inttypes.h>
#include <zstd.h>

#include "base/memory.h"
#include "read/io/spool.h"

#define BLOCK_BYTES ((size_t)256 << 10)
#define HEADER_BYTES sizeof(struct perf_event_header)

/* The bytes of a block that are yet to be cut into records. */
struct window {
    struct record_block *block;
    size_t start, end;
};

struct stream {
    struct byte_stream *in;
    const char *name;
    uint64_t start, end;
    bool is_piped, at_end;
    ARRAY(struct record_block *) spare_blocks;
    struct byte_stream *spooled; /* what was left of `in` when its end was awaited */
    atomic_uint_fast64_t spooled_bytes_read;

    struct window plain, unpacked;
    ZSTD_DCtx *zstd;
    struct record packed_record; /* in the plain window's block, */
    ZSTD_inBuffer packed;        /* and what is left of it */
    bool has_more_unpacked;
};

void block_recycle(struct record_block *block)
{
    ARRAY_PUSH(block->stream->spare_blocks, block);
}

static uint64_t offset_of(struct record plain)
{
    return plain.block->offset + (uint64_t)(plain.bytes - plain.block->bytes);
}

/* Makes room for at least one whole record, by moving what is left to a new block. */
static void renew(struct stream *stream, struct window *window)
{
    struct record_block *old = window->block, *block;
    if (old && BLOCK_BYTES - window->start > MAX_RECORD_BYTES && window->end < BLOCK_BYTES)
        return;
    if (stream->spare_blocks.count) {
        block = stream->spare_blocks.items[--stream->spare_blocks.count];
    } else {
        block = NEW(struct record_block, 1);
        block->bytes = memory_alloc(BLOCK_BYTES, 1);
    }
    *block = (struct record_block){1, stream, old ? old->offset + window->start : stream->start,
                                   window == &stream->unpacked, block->bytes};
    size_t left = window->end - window->start;
    if (old) {
        memcpy(block->bytes, old->bytes + window->start, left);
        block_release(old);
    }
    *window = (struct window){block, 0, left};
    if (block->was_packed)
        block->offset = offset_of(stream->packed_record);
}

struct stream *stream_new(struct byte_stream *in, const char *name, uint64_t start, uint64_t end,
                          struct span taken)
{
    struct stream *stream = NEW(struct stream, 1);
    *stream = (struct stream){in, name, start, end, .is_piped = end == UINT64_MAX};
    renew(stream, &stream->plain);
    memcpy(stream->plain.block->bytes, taken.data, taken.size);
    stream->plain.end = taken.size;
    return stream;
}

bool stream_is_file(const struct stream *stream)
{
    uint64_t size;
    return byte_stream_is_file(stream->in, &size);
}

struct stream *stream_again(const struct stream *stream)
{
    uint64_t size;
    byte_stream_is_file(stream->in, &size);
    struct stream *again =
        stream_new(stream->in, stream->name, stream->start, MIN(stream->end, size), span_of(NULL));
    again->is_piped = stream->is_piped;
    return again;
}

void stream_free(struct stream *stream)
{
    if (!stream)
        return;
    block_release(stream->plain.block);
    if (stream->unpacked.block)
        block_release(stream->unpacked.block);
    for (size_t i = 0; i < stream->spare_blocks.count; i++) {
        free(stream->spare_blocks.items[i]->bytes);
        free(stream->spare_blocks.items[i]);
    }
    free(stream->spare_blocks.items);
    byte_stream_free(stream->spooled);
    ZSTD_freeDCtx(stream->zstd);
    free(stream);
}

bool fail_at_record(struct record record, struct error *err)
{
    const struct record_block *block = record.block;
    if (block->was_packed)
        error_prefix(err, "in the compressed data from byte %" PRIu64, block->offset);
    else
        error_prefix(err, "byte %" PRIu64, offset_of(record));
    return block->stream->name && fail_in(err, "%s", block->stream->name);
}

static struct record front_of(const struct window *window)
{
    return (struct record){window->block->bytes + window->start, window->block};
}

/* The bytes that the next record needs, as far as is known. */
static size_t bytes_needed(const struct window *window)
{
    if (window->end - window->start < HEADER_BYTES ||
        load_u64(front_of(window).bytes) == PERF_MAGIC)
        return HEADER_BYTES;
    return MAX(record_header(front_of(window).bytes).size, HEADER_BYTES);
}

static bool has_record(const struct window *window)
{
    return window->end - window->start >= bytes_needed(window);
}

/* With 2>&1, perf's messages and the command's lie between the records of a pipe. A record starts
 * with a small number, so with NULs, which no text has. Returns whether there was any. */
static bool skip_text(struct stream *stream)
{
    struct window *window = &stream->plain;
    struct span rest = {front_of(window).bytes, window->end - window->start};
    size_t size = stream->is_piped ? strnlen(rest.data, rest.size) : 0;
    if (size < MIN(rest.size, 2) || !size)
        return false;
    /* The last byte before a NUL is the next record's type. */
    const char *newline = span_find_last((struct span){rest.data, size - 1}, '\n');
    if (size == rest.size && stream->at_end && span_ends_with(rest, "\n"))
        newline = span_end(rest) - 1;
    window->start += newline ? (size_t)(newline + 1 - rest.data) : 0;
    return newline;
}

static bool cut_record(struct window *window, struct record *record, struct error *err)
{
    *record = front_of(window);
    struct perf_event_header header = record_header(record->bytes);
    window->start += header.size;
    bool is_known = (header.type > 0 && header.type <= RECORD_LAST_OF_KERNEL) ||
                    (header.type >= RECORD_ATTR && header.type <= RECORD_LAST_OF_PERF);
    if (load_u64(record->bytes) == PERF_MAGIC)
        error_set(err, SECOND_RECORDING);
    else if (header.size < HEADER_BYTES)
        error_set(err, "a record has the impossible size %u; the data is damaged", header.size);
    else if (!is_known)
        error_set(err,
                  "a record has the unknown type %u: the data is damaged, or from a newer perf, "
                  "whose `perf script` can be piped in",
                  header.type);
    return (header.size >= HEADER_BYTES && is_known) || fail_at_record(*record, err);
}

static bool read_more(struct stream *stream, struct error *err)
{
    struct window *window = &stream->plain;
    renew(stream, window);
    char *room = window->block->bytes + window->end;
    uint64_t offset = window->block->offset + window->end;
    size_t size = MIN(BLOCK_BYTES - window->end, stream->end - offset), got;
    struct byte_stream *in = stream->spooled ? stream->spooled : stream->in;
    if (stream->end == UINT64_MAX ? !byte_stream_read(in, room, size, &got, err)
                                  : !byte_stream_read_at(in, offset, room, size, &got, err))
        return false;
    window->end += got;
    stream->at_end = !got;
    return true;
}

/* All of a stream's compressed records are pieces of one zstd stream. */
static bool unpack_more(struct stream *stream, struct error *err)
{
    struct window *window = &stream->unpacked;
    renew(stream, window);
    ZSTD_outBuffer room = {window->block->bytes, BLOCK_BYTES, window->end};
    size_t result = ZSTD_decompressStream(stream->zstd, &room, &stream->packed);
    window->end = room.pos;
    stream->has_more_unpacked = stream->packed.pos < stream->packed.size || room.pos == room.size;
    if (!ZSTD_isError(result))
        return true;
    error_set(err, "damaged compressed data: %s", ZSTD_getErrorName(result));
    return fail_at_record(stream->packed_record, err);
}

/* COMPRESSED: bytes.   COMPRESSED2: size64 bytes[size] padding. */
static bool start_unpacking(struct stream *stream, struct record record, struct error *err)
{
    struct cursor body = record_body(record.bytes);
    bool is_padded = record_header(record.bytes).type == RECORD_COMPRESSED2;
    struct span bytes = is_padded ? cursor_take(&body, cursor_u64(&body), 1) : body.rest;
    if (body.overran || record.block->was_packed) {
        error_set(err, "a compressed record is damaged");
        return fail_at_record(record, err);
    }
    if (!stream->zstd)
        stream->zstd = memory_checked(ZSTD_createDCtx());
    stream->packed = (ZSTD_inBuffer){bytes.data, bytes.size, 0};
    stream->packed_record = record;
    stream->has_more_unpacked = bytes.size > 0;
    return true;
}

static bool finish(struct stream *stream, struct record *record, struct error *err)
{
    const struct window *window = &stream->plain;
    *record = (struct record){0};
    if (window->start == window->end)
        return true;
    error_set(err, "a record needs %zu bytes, %zu remain; the data is cut or damaged",
              bytes_needed(window), window->end - window->start);
    return fail_at_record(front_of(window), err);
}

bool stream_next(struct stream *stream, struct record *record, struct error *err)
{
    for (bool ok = true; ok;) {
        bool is_unpacked = has_record(&stream->unpacked);
        if (!is_unpacked && stream->has_more_unpacked) {
            ok = unpack_more(stream, err);
        } else if (!is_unpacked && skip_text(stream)) {
            continue;
        } else if (is_unpacked || has_record(&stream->plain)) {
            if (!cut_record(is_unpacked ? &stream->unpacked : &stream->plain, record, err))
                return false;
            unsigned type = record_header(record->bytes).type;
            if (type != RECORD_COMPRESSED && type != RECORD_COMPRESSED2)
                return true;
            ok = start_unpacking(stream, *record, err);
        } else if (stream->at_end) {
            return finish(stream, record, err);
        } else {
            ok = read_more(stream, err);
        }
    }
    return false;
}

bool stream_await_end(struct stream *stream, struct error *err)
{
    if (stream->at_end || stream->spooled || stream_is_file(stream))
        return true;
    /* The rest may begin with any bytes, which must not be taken for those of a compressed file. */
    uint64_t lead = PERF_MAGIC;
    int fd = spool_stream((struct span){(const char *)&lead, sizeof lead}, stream->in, err);
    stream->spooled = fd < 0 ? NULL : byte_stream_new(fd, &stream->spooled_bytes_read, err);
    return stream->spooled &&
           byte_stream_read(stream->spooled, &lead, sizeof lead, &(size_t){0}, err);
}

bool stream_lost_tail(const struct stream *stream)
{
    return stream->unpacked.start < stream->unpacked.end;
}
