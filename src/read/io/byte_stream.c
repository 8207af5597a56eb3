#include "read/io/byte_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "read/io/decoder.h"

#define PIPE_BYTES (1 << 20) /* the most that Linux allows by default */
#define PACKED_BYTES ((size_t)128 << 10)
#define MOST_LAYERS 8
#define CHARACTER_BYTES 4 /* a decoder may be unable to use less room than this */

/* A stream reads either its descriptor, or another stream through a decoder. */
struct byte_stream {
    int fd;
    bool is_regular, at_end;
    uint64_t start, size_bytes, taken_bytes; /* of a regular file */
    atomic_uint_fast64_t *progress_bytes;

    struct byte_stream *inner;
    const struct decoder *decoder;
    void *decoder_state;
    char *packed;
    struct span unpacked_next; /* the part of `packed` that the decoder has yet to see */
    bool stream_is_whole;

    char head[HEAD_BYTES], spill[CHARACTER_BYTES];
    size_t head_size;
    struct span waiting; /* in head or spill: ready, but not yet read */
};

static bool fail_shrunk(struct error *err)
{
    return fail(err, "the file became shorter while it was being read");
}

static bool read_plain(struct byte_stream *in, char *bytes, size_t size, size_t *got,
                       struct error *err)
{
    for (*got = 0; *got < size && !in->at_end;) {
        ssize_t count = read(in->fd, bytes + *got, size - *got);
        if (count < 0 && errno != EINTR)
            return fail(err, "%s", strerror(errno));
        in->at_end = count == 0;
        *got += (size_t)MAX(count, 0);
    }
    in->taken_bytes += *got;
    *in->progress_bytes += *got;
    return !(in->at_end && in->taken_bytes < in->size_bytes) || fail_shrunk(err);
}

/* Keeps what the decoder has not used, and adds to it. */
// NOLINTBEGIN(misc-no-recursion): through at most MOST_LAYERS
static bool refill(struct byte_stream *in, struct error *err)
{
    size_t kept = in->unpacked_next.size, got;
    memmove(in->packed, in->unpacked_next.data, kept);
    if (!byte_stream_read(in->inner, in->packed + kept, PACKED_BYTES - kept, &got, err))
        return false;
    in->at_end = got < PACKED_BYTES - kept;
    in->taken_bytes += got;
    in->unpacked_next = (struct span){in->packed, kept + got};
    return true;
}

/* Decodes at least one byte into at least CHARACTER_BYTES of room, or none at the end. */
static bool decode(struct byte_stream *in, char *bytes, size_t size, size_t *got, struct error *err)
{
    const struct decoder *decoder = in->decoder;
    for (*got = 0; !*got;) {
        if (in->unpacked_next.size < CHARACTER_BYTES && !refill(in, err))
            return false;
        size_t offered = in->unpacked_next.size;
        if (!offered && in->stream_is_whole)
            return true;

        struct decoder_io io = {in->unpacked_next, in->at_end, bytes, size, NULL};
        enum decoded result = decoder->step(in->decoder_state, &io);
        in->unpacked_next = io.in;
        in->stream_is_whole = result == DECODED_WHOLE;
        *got = size - io.out_size;
        if (result == DECODED_DAMAGE)
            return fail(err, "byte %" PRIu64 ": damaged %s data: %s", in->taken_bytes - io.in.size,
                        decoder->name, io.problem);
        if (result == DECODED_PART && !*got && io.in.size == offered)
            return fail(err, "byte %" PRIu64 ": the %s data ends early; the file is cut",
                        in->taken_bytes, decoder->name);
    }
    return true;
}

bool byte_stream_read(struct byte_stream *in, void *bytes, size_t size, size_t *got,
                      struct error *err)
{
    for (*got = 0; *got < size;) {
        char *next = (char *)bytes + *got;
        size_t room = size - *got, count = MIN(room, in->waiting.size);
        if (count) {
            memcpy(next, in->waiting.data, count);
            in->waiting = span_after(in->waiting, count);
        } else if (in->decoder && room < CHARACTER_BYTES) {
            in->waiting.data = in->spill;
            if (!decode(in, in->spill, sizeof in->spill, &in->waiting.size, err))
                return false;
            if (in->waiting.size)
                continue;
        } else if (!(in->decoder ? decode : read_plain)(in, next, room, &count, err)) {
            return false;
        }
        if (!count)
            break;
        *got += count;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

static struct byte_stream *byte_stream_over(struct byte_stream *inner,
                                            const struct decoder *decoder)
{
    struct byte_stream *in = NEW(struct byte_stream, 1);
    in->inner = inner;
    in->decoder = decoder;
    in->decoder_state = decoder->create();
    in->packed = memory_alloc(PACKED_BYTES, 1);
    in->unpacked_next.data = in->packed;
    return in;
}

static bool read_head(struct byte_stream *in, struct error *err)
{
    /* Stop short of the spill, which cannot wait behind the head. */
    for (size_t got = 1; got && sizeof in->head - in->head_size >= CHARACTER_BYTES;
         in->head_size += got)
        if (!(in->decoder ? decode : read_plain)(in, in->head + in->head_size,
                                                 sizeof in->head - in->head_size, &got, err))
            return false;
    in->waiting = byte_stream_head(in);
    return true;
}

struct byte_stream *byte_stream_new(int fd, atomic_uint_fast64_t *progress_bytes, struct error *err)
{
    struct byte_stream *in = NEW(struct byte_stream, 1);
    in->fd = fd;
    in->progress_bytes = progress_bytes;

    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        /* Standard input may be a file that someone has read part of. Files in /proc have no
         * size, and are read as pipes are. */
        off_t start = lseek(fd, 0, SEEK_CUR);
        in->is_regular = start >= 0 && start < status.st_size;
        in->start = (uint64_t)start;
        in->size_bytes = in->is_regular ? (uint64_t)(status.st_size - start) : 0;
    } else {
        fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
    }
    for (size_t layers = 0; read_head(in, err); layers++) {
        const struct decoder *decoder = decoder_for(byte_stream_head(in));
        if (!decoder || layers == MOST_LAYERS)
            return in;
        in = byte_stream_over(in, decoder);
    }
    byte_stream_free(in);
    return NULL;
}

void byte_stream_free(struct byte_stream *in)
{
    while (in) {
        struct byte_stream *inner = in->inner;
        if (inner)
            in->decoder->destroy(in->decoder_state);
        else
            close(in->fd);
        free(in->packed);
        free(in);
        in = inner;
    }
}

struct span byte_stream_head(const struct byte_stream *in)
{
    return (struct span){in->head, in->head_size};
}

bool byte_stream_read_all(struct byte_stream *in, struct buffer *all, size_t limit_bytes,
                          struct error *err)
{
    for (size_t got = 1; got;) {
        if (!byte_stream_read(in, buffer_reserve(all, PACKED_BYTES), PACKED_BYTES, &got, err))
            return false;
        all->size += got;
        if (all->size > limit_bytes)
            return fail(err, "unpacked, it is larger than the limit of %zu MiB", limit_bytes >> 20);
    }
    return true;
}

bool byte_stream_is_file(const struct byte_stream *in, uint64_t *size_bytes)
{
    *size_bytes = in->size_bytes;
    return in->is_regular;
}

bool byte_stream_read_at(struct byte_stream *in, uint64_t offset, void *bytes, size_t size,
                         size_t *got, struct error *err)
{
    size = offset < in->size_bytes ? MIN(size, in->size_bytes - offset) : 0;
    for (*got = 0; *got < size;) {
        ssize_t count =
            pread(in->fd, (char *)bytes + *got, size - *got, (off_t)(in->start + offset + *got));
        if (count < 0 && errno != EINTR)
            return fail(err, "%s", strerror(errno));
        if (count == 0)
            return fail_shrunk(err);
        *got += (size_t)MAX(count, 0);
    }
    *in->progress_bytes += size;
    return true;
}
