#include "write/gzip.h"

#include <stdatomic.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/parallel.h"

#define PIECE_BYTES ((size_t)256 << 10)
#define FLUSH_MARK_BYTES 16
#define MEMORY_LEVEL 8 /* zlib's default */

/* Deflate streams that end in a flush can be joined, so each piece is packed on its own. */
struct packer {
    struct span bytes;
    struct buffer *pieces;
    size_t count;
    atomic_size_t next;
};

static void pack_pieces(void *context, size_t lane)
{
    (void)lane;
    struct packer *packer = context;
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    for (size_t i; (i = packer->next++) < packer->count; deflateReset(&stream)) {
        struct span rest = span_after(packer->bytes, i * PIECE_BYTES);
        stream.next_in = (const Bytef *)rest.data;
        stream.avail_in = (uInt)MIN(rest.size, PIECE_BYTES);
        stream.avail_out = (uInt)(deflateBound(&stream, stream.avail_in) + FLUSH_MARK_BYTES);
        stream.next_out = (Bytef *)buffer_reserve(&packer->pieces[i], stream.avail_out);
        deflate(&stream, i + 1 < packer->count ? Z_SYNC_FLUSH : Z_FINISH);
        packer->pieces[i].size = stream.total_out;
    }
    deflateEnd(&stream);
}

static void write_little_endian(FILE *out, uint32_t word)
{
    for (int shift = 0; shift < 32; shift += 8)
        fputc((int)(word >> shift & 0xff), out);
}

void write_gzip(FILE *out, struct span bytes, size_t threads)
{
    /* RFC 1952: magic, deflate, no flags, no time, fastest, Unix. */
    static const unsigned char header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 4, 3};
    size_t count = bytes.size / PIECE_BYTES + 1;
    struct packer packer = {bytes, NEW(struct buffer, count), count};
    parallel_run(MIN(threads, count), pack_pieces, &packer);

    fwrite(header, 1, sizeof header, out);
    for (size_t i = 0; i < count; i++) {
        fwrite(packer.pieces[i].data, 1, packer.pieces[i].size, out);
        buffer_release(&packer.pieces[i]);
    }
    write_little_endian(out, (uint32_t)crc32_z(0, (const Bytef *)bytes.data, bytes.size));
    write_little_endian(out, (uint32_t)bytes.size);
    free(packer.pieces);
}
