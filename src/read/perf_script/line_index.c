#include "read/perf_script/line_index.h"

#define STRIDE_BYTES                                                                               \
    ((size_t)16 << 10) /* room for a newline in each byte is made a stride at a time */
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
#include <immintrin.h>

__attribute__((target("avx2,bmi,popcnt"))) static uint32_t *
scan_with_avx2(const char *text, size_t from, size_t to, uint32_t *starts)
{
    const __m256i newline = _mm256_set1_epi8('\n');
    for (; to - from >= WORD_BYTES; from += WORD_BYTES) {
        const __m256i *halves = (const __m256i *)(const void *)(text + from);
        uint64_t low =
            (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), newline));
        uint64_t high = (uint32_t)_mm256_movemask_epi8(
            _mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), newline));
        uint64_t bits = low | high << 32;

        /* Writing four whether or not they exist avoids a branch that cannot be predicted. */
        uint32_t *next = starts;
        starts += __builtin_popcountll(bits);
        do {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++, bits = _blsr_u64(bits))
                *next++ = (uint32_t)(from + 1 + _tzcnt_u64(bits));
        } while (bits);
    }
    return scan_portably(text, from, to, starts);
}
#endif

static uint32_t *scan(const char *text, size_t from, size_t to, uint32_t *starts)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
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
