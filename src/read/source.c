#include "read/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "read/decoder.h"

#define PIPE_BYTES (1 << 20) /* the most that Linux allows by default */
#define PACKED_BYTES ((size_t)128 << 10)
#define MOST_LAYERS 8
#define CHARACTER_BYTES 4 /* a decoder may be unable to use less room than this */

/* A source reads either its descriptor, or another source through a decoder. */
struct source {
    int fd;
    bool is_regular, at_end;
    uint64_t start, size_bytes, taken_bytes; /* of a regular file */
    atomic_uint_fast64_t *progress_bytes;

    struct source *inner;
    const struct decoder *decoder;
    void *decoder_state;
    char *packed;
    struct span unpacked_next; /* the part of `packed` that the decoder has yet to see */
    bool stream_is_whole;

    char head[SOURCE_HEAD_BYTES], spill[CHARACTER_BYTES];
    size_t head_size;
    struct span waiting; /* in head or spill: ready, but not yet read */
};

static bool fail_shrunk(struct error *err)
{
    return fail(err, "the file became shorter while it was being read");
}

static bool read_plain(struct source *source, char *bytes, size_t size, size_t *got,
                       struct error *err)
{
    for (*got = 0; *got < size && !source->at_end;) {
        ssize_t count = read(source->fd, bytes + *got, size - *got);
        if (count < 0 && errno != EINTR)
            return fail(err, "%s", strerror(errno));
        source->at_end = count == 0;
        *got += (size_t)MAX(count, 0);
    }
    source->taken_bytes += *got;
    *source->progress_bytes += *got;
    return !(source->at_end && source->taken_bytes < source->size_bytes) || fail_shrunk(err);
}

/* Keeps what the decoder has not used, and adds to it. */
// NOLINTBEGIN(misc-no-recursion): through at most MOST_LAYERS
static bool refill(struct source *source, struct error *err)
{
    size_t kept = source->unpacked_next.size, got;
    memmove(source->packed, source->unpacked_next.data, kept);
    if (!source_read(source->inner, source->packed + kept, PACKED_BYTES - kept, &got, err))
        return false;
    source->at_end = got < PACKED_BYTES - kept;
    source->taken_bytes += got;
    source->unpacked_next = (struct span){source->packed, kept + got};
    return true;
}

/* Decodes at least one byte into at least CHARACTER_BYTES of room, or none at the end. */
static bool decode(struct source *source, char *bytes, size_t size, size_t *got, struct error *err)
{
    const struct decoder *decoder = source->decoder;
    for (*got = 0; !*got;) {
        if (source->unpacked_next.size < CHARACTER_BYTES && !refill(source, err))
            return false;
        size_t offered = source->unpacked_next.size;
        if (!offered && source->stream_is_whole)
            return true;

        struct decoder_io io = {source->unpacked_next, source->at_end, bytes, size, NULL};
        enum decoded result = decoder->step(source->decoder_state, &io);
        source->unpacked_next = io.in;
        source->stream_is_whole = result == DECODED_WHOLE;
        *got = size - io.out_size;
        if (result == DECODED_DAMAGE)
            return fail(err, "byte %" PRIu64 ": damaged %s data: %s",
                        source->taken_bytes - io.in.size, decoder->name, io.problem);
        if (result == DECODED_PART && !*got && io.in.size == offered)
            return fail(err, "byte %" PRIu64 ": the %s data ends early; the file is cut",
                        source->taken_bytes, decoder->name);
    }
    return true;
}

bool source_read(struct source *source, void *bytes, size_t size, size_t *got, struct error *err)
{
    for (*got = 0; *got < size;) {
        char *next = (char *)bytes + *got;
        size_t room = size - *got, count = MIN(room, source->waiting.size);
        if (count) {
            memcpy(next, source->waiting.data, count);
            source->waiting = span_after(source->waiting, count);
        } else if (source->decoder && room < CHARACTER_BYTES) {
            source->waiting.data = source->spill;
            if (!decode(source, source->spill, sizeof source->spill, &source->waiting.size, err))
                return false;
            if (source->waiting.size)
                continue;
        } else if (!(source->decoder ? decode : read_plain)(source, next, room, &count, err)) {
            return false;
        }
        if (!count)
            break;
        *got += count;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

static struct source *source_over(struct source *inner, const struct decoder *decoder)
{
    struct source *source = NEW(struct source, 1);
    source->inner = inner;
    source->decoder = decoder;
    source->decoder_state = decoder->create();
    source->packed = memory_alloc(PACKED_BYTES, 1);
    source->unpacked_next.data = source->packed;
    return source;
}

static bool read_head(struct source *source, struct error *err)
{
    /* Stop short of the spill, which cannot wait behind the head. */
    for (size_t got = 1; got && sizeof source->head - source->head_size >= CHARACTER_BYTES;
         source->head_size += got)
        if (!(source->decoder ? decode : read_plain)(source, source->head + source->head_size,
                                                     sizeof source->head - source->head_size, &got,
                                                     err))
            return false;
    source->waiting = source_head(source);
    return true;
}

struct source *source_new(int fd, atomic_uint_fast64_t *progress_bytes, struct error *err)
{
    struct source *source = NEW(struct source, 1);
    source->fd = fd;
    source->progress_bytes = progress_bytes;

    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        /* Standard input may be a file that someone has read part of. Files in /proc have no
         * size, and are read as pipes are. */
        off_t start = lseek(fd, 0, SEEK_CUR);
        source->is_regular = start >= 0 && start < status.st_size;
        source->start = (uint64_t)start;
        source->size_bytes = source->is_regular ? (uint64_t)(status.st_size - start) : 0;
    } else {
        fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
    }
    for (size_t layers = 0; read_head(source, err); layers++) {
        const struct decoder *decoder = decoder_for(source_head(source));
        if (!decoder || layers == MOST_LAYERS)
            return source;
        source = source_over(source, decoder);
    }
    source_free(source);
    return NULL;
}

void source_free(struct source *source)
{
    while (source) {
        struct source *inner = source->inner;
        if (inner)
            source->decoder->destroy(source->decoder_state);
        else
            close(source->fd);
        free(source->packed);
        free(source);
        source = inner;
    }
}

struct span source_head(const struct source *source)
{
    return (struct span){source->head, source->head_size};
}

bool source_read_all(struct source *source, struct buffer *all, size_t limit_bytes,
                     struct error *err)
{
    for (size_t got = 1; got;) {
        if (!source_read(source, buffer_reserve(all, PACKED_BYTES), PACKED_BYTES, &got, err))
            return false;
        all->size += got;
        if (all->size > limit_bytes)
            return fail(err, "unpacked, it is larger than the limit of %zu MiB", limit_bytes >> 20);
    }
    return true;
}

bool source_is_file(const struct source *source, uint64_t *size_bytes)
{
    *size_bytes = source->size_bytes;
    return source->is_regular;
}

bool source_read_at(struct source *source, uint64_t offset, void *bytes, size_t size, size_t *got,
                    struct error *err)
{
    size = offset < source->size_bytes ? MIN(size, source->size_bytes - offset) : 0;
    for (*got = 0; *got < size;) {
        ssize_t count = pread(source->fd, (char *)bytes + *got, size - *got,
                              (off_t)(source->start + offset + *got));
        if (count < 0 && errno != EINTR)
            return fail(err, "%s", strerror(errno));
        if (count == 0)
            return fail_shrunk(err);
        *got += (size_t)MAX(count, 0);
    }
    *source->progress_bytes += size;
    return true;
}
