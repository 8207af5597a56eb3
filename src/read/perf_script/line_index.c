#include "read/perf_script/line_index.h"

#include "base/avx2.h"

/* Room for a newline in every byte is made a stride at a time. */
#define STRIDE_BYTES ((size_t)16 << 10)
#define WORD_BYTES 64

/* Each of these adds the offset after each newline in text[from, to), and returns the list's end.
 */

static uint32_t *scan_portably(const char *text, size_t from, size_t to, uint32_t *starts)
{
    for (const char *at; (at = memchr(text + from, '\n', to - from));)
        *starts++ = (uint32_t)(from = (size_t)(at - text) + 1);
    return starts;
}

#ifdef __x86_64__
WITH_AVX2 static inline uint64_t newline_bits(const char *bytes)
{
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8(load_vector(bytes), _mm256_set1_epi8('\n')));
}

WITH_AVX2 static uint32_t *scan_with_avx2(const char *text, size_t from, size_t to,
                                          uint32_t *starts)
{
    for (; to - from >= WORD_BYTES; from += WORD_BYTES) {
        uint64_t bits = newline_bits(text + from) | newline_bits(text + from + VECTOR_BYTES) << 32;

        /* Writing three whether or not they exist avoids a branch that cannot be predicted. */
        uint32_t *next = starts;
        starts += __builtin_popcountll(bits);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++, bits = _blsr_u64(bits)) {
                uint32_t start = (uint32_t)(from + 1 + _tzcnt_u64(bits));
                __asm__("" : "+r"(start)); /* or the compiler gathers them in a vector, slowly */
                *next++ = start;
            }
        } while (bits);
    }
    return scan_portably(text, from, to, starts);
}
#endif

static uint32_t *scan(const char *text, size_t from, size_t to, uint32_t *starts)
{
#ifdef __x86_64__
    if (has_avx2())
        return scan_with_avx2(text, from, to, starts);
#endif
    return scan_portably(text, from, to, starts);
}

void line_index_build(struct line_index *index, struct span text)
{
    index->starts.count = 0;
    ARRAY_PUSH(index->starts, 0);
    for (size_t from = 0; from < text.size; from += STRIDE_BYTES) {
        ARRAY_RESERVE(index->starts, index->starts.count + STRIDE_BYTES + WORD_BYTES);
        uint32_t *end = scan(text.data, from, MIN(from + STRIDE_BYTES, text.size),
                             index->starts.items + index->starts.count);
        index->starts.count = (size_t)(end - index->starts.items);
    }
    index->text = text.data;
    index->count = index->starts.count - 1;
}
