#include "read/io/decoder.h"

#include <errno.h>
#include <iconv.h>
#include <lzma.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/memory.h"
#include "read/io/pasted.h"

#define ZSTD_LONG_WINDOW_LOG 31 /* as `zstd --long=31` writes */

static void advance(struct decoder_io *io, size_t in_left, size_t out_left)
{
    io->in = span_after(io->in, io->in.size - in_left);
    io->out += io->out_size - out_left;
    io->out_size = out_left;
}

static enum decoded damage(struct decoder_io *io, const char *problem)
{
    io->problem = problem;
    return DECODED_DAMAGE;
}

static void *gzip_create(void)
{
    z_stream *stream = NEW(z_stream, 1);
    if (inflateInit2(stream, MAX_WBITS + 16) != Z_OK)
        memory_exhausted();
    return stream;
}

static enum decoded gzip_step(void *state, struct decoder_io *io)
{
    z_stream *stream = state;
    size_t room = MIN(io->out_size, (size_t)INT32_MAX);
    stream->next_in = (const Bytef *)io->in.data;
    stream->avail_in = (uInt)io->in.size;
    stream->next_out = (Bytef *)io->out;
    stream->avail_out = (uInt)room;
    int status = inflate(stream, Z_NO_FLUSH);
    advance(io, stream->avail_in, io->out_size - room + stream->avail_out);
    if (status == Z_OK || status == Z_BUF_ERROR)
        return DECODED_PART;
    if (status != Z_STREAM_END)
        return damage(io, stream->msg ? stream->msg : zError(status));
    inflateReset(stream);
    return DECODED_WHOLE;
}

static void gzip_destroy(void *state)
{
    inflateEnd(state);
    free(state);
}

static void *zstd_create(void)
{
    ZSTD_DCtx *context = memory_checked(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, ZSTD_LONG_WINDOW_LOG);
    return context;
}

static enum decoded zstd_step(void *state, struct decoder_io *io)
{
    ZSTD_inBuffer in = {io->in.data, io->in.size, 0};
    ZSTD_outBuffer out = {io->out, io->out_size, 0};
    size_t status = ZSTD_decompressStream(state, &out, &in);
    advance(io, in.size - in.pos, out.size - out.pos);
    if (ZSTD_isError(status))
        return damage(io, ZSTD_getErrorName(status));
    return status ? DECODED_PART : DECODED_WHOLE;
}

static void zstd_destroy(void *state)
{
    ZSTD_freeDCtx(state);
}

static void *xz_create(void)
{
    lzma_stream *stream = NEW(lzma_stream, 1);
    if (lzma_stream_decoder(stream, UINT64_MAX, LZMA_CONCATENATED) != LZMA_OK)
        memory_exhausted();
    return stream;
}

static enum decoded xz_step(void *state, struct decoder_io *io)
{
    lzma_stream *stream = state;
    stream->next_in = (const uint8_t *)io->in.data;
    stream->avail_in = io->in.size;
    stream->next_out = (uint8_t *)io->out;
    stream->avail_out = io->out_size;
    lzma_ret status = lzma_code(stream, io->in_is_last ? LZMA_FINISH : LZMA_RUN);
    advance(io, stream->avail_in, stream->avail_out);
    if (status == LZMA_OK || status == LZMA_BUF_ERROR)
        return DECODED_PART;
    if (status == LZMA_STREAM_END)
        return DECODED_WHOLE;
    return damage(io, status == LZMA_MEM_ERROR ? "it needs more memory than there is"
                                               : "the data or its checksum is wrong");
}

static void xz_destroy(void *state)
{
    lzma_end(state);
    free(state);
}

static void *utf16_create(void)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    return (intptr_t)converter == -1 ? NULL : converter;
}

static enum decoded utf16_step(void *state, struct decoder_io *io)
{
    if (!state)
        return damage(io, "this system has no converter for it");
    char *in = (char *)io->in.data;
    bool stopped = iconv(state, &in, &io->in.size, &io->out, &io->out_size) == (size_t)-1;
    io->in.data = in;
    if (stopped && errno == EILSEQ)
        return damage(io, "it holds an invalid character");
    return stopped ? DECODED_PART : DECODED_WHOLE;
}

static void utf16_destroy(void *state)
{
    if (state)
        iconv_close(state);
}

/* With 2>&1, perf's warnings come before a recording that it writes to a pipe. */
static const char *piped_recording_in(struct span start)
{
    static const char mark[] = "\nPERFILE2\x10\0\0\0\0\0\0";
    const char *found = memmem(start.data, start.size, mark, sizeof mark);
    return found && !span_find_last(span_between(start.data, found), '\0') ? found + 1 : NULL;
}

static void *preamble_create(void)
{
    return NEW(bool, 1);
}

static enum decoded preamble_step(void *state, struct decoder_io *io)
{
    bool *is_skipped = state;
    const char *start = *is_skipped ? NULL : piped_recording_in(io->in);
    if (start)
        io->in = span_between(start, span_end(io->in));
    *is_skipped = true;
    size_t size = MIN(io->in.size, io->out_size);
    memcpy(io->out, io->in.data, size);
    advance(io, io->in.size - size, io->out_size - size);
    return DECODED_WHOLE;
}

static const struct decoder preamble = {"perf.data", {0}, preamble_create, preamble_step, free};

static const struct decoder decoders[] = {
    {"gzip", {"\x1f\x8b", 2}, gzip_create, gzip_step, gzip_destroy},
    {"zstd", {"\x28\xb5\x2f\xfd", 4}, zstd_create, zstd_step, zstd_destroy},
    {"zstd", {"\x50\x2a\x4d\x18", 4}, zstd_create, zstd_step, zstd_destroy}, /* from pzstd */
    {"xz", {"\xfd\x37zXZ", 6}, xz_create, xz_step, xz_destroy},
    {"UTF-16", {"\xff\xfe", 2}, utf16_create, utf16_step, utf16_destroy},
    {"UTF-16", {"\xfe\xff", 2}, utf16_create, utf16_step, utf16_destroy},
};

const struct decoder *decoder_for(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(decoders); i++) {
        struct span magic = decoders[i].magic;
        if (span_equal(magic, (struct span){start.data, MIN(start.size, magic.size)}))
            return &decoders[i];
    }
    return piped_recording_in(start) ? &preamble : pasted_decoder_for(start);
}
