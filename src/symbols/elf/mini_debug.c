#include "symbols/elf/mini_debug.h"

#include <lzma.h>

#define PIECE_BYTES ((size_t)256 << 10)
#define MOST_BYTES ((size_t)1 << 30)

static bool unpack(const Elf_Data *packed, struct buffer *plain)
{
    lzma_stream xz = LZMA_STREAM_INIT;
    lzma_ret result = lzma_stream_decoder(&xz, MOST_BYTES, 0);
    xz.next_in = packed->d_buf;
    xz.avail_in = packed->d_size;
    while (result == LZMA_OK && plain->size < MOST_BYTES) {
        xz.next_out = (uint8_t *)buffer_reserve(plain, PIECE_BYTES);
        xz.avail_out = PIECE_BYTES;
        result = lzma_code(&xz, LZMA_FINISH);
        plain->size += PIECE_BYTES - xz.avail_out;
    }
    lzma_end(&xz);
    if (result == LZMA_MEM_ERROR)
        memory_exhausted();
    return result == LZMA_STREAM_END;
}

struct elf_file *mini_debug_open(const struct elf_file *binary)
{
    GElf_Shdr header;
    Elf_Data *packed = elf_getdata(elf_file_section(binary, ".gnu_debugdata", &header), NULL);
    struct buffer plain = {0};
    struct elf_file *file = packed && packed->d_buf && unpack(packed, &plain)
                                ? elf_file_from_memory(buffer_span(&plain))
                                : NULL;
    buffer_release(&plain);
    return file;
}
