#include "read/perf_script/line_cache.h"

#include "base/avx2.h"

#define BUCKET_BITS 15
#define PLACE_BITS 20 /* a slot is a tag from the hash, above an entry's place in the store */
#define PLACE_MASK (((uint32_t)1 << PLACE_BITS) - 1)
#define UNIT_BYTES 8 /* places count in these */
#define STORE_BYTES ((size_t)UNIT_BYTES << PLACE_BITS)
#define LONGEST_LINE_BYTES 4096
#define LOOKAHEAD_LINES 24
#define HOLE '\0'

/* In a line that starts with a tab: the 8 digits before the address's last 2, and the symbol. */
#define REGION_OFFSET 7
#define NAME_OFFSET 17
#define DSO_END_OFFSET 12 /* from the end: what tells libm.so.6) from libc.so.6) */

struct entry {
    uint32_t value, size;
    char text[];
};

struct bucket {
    uint32_t newer, older;
};

struct line_cache {
    struct bucket buckets[1 << BUCKET_BITS];
    char *store; /* place 0 is an entry that matches no line */
    size_t used_bytes;
    bool ends_in_symbol;
    struct line_index lines; /* borrowed */
    ARRAY(uint32_t) places;  /* the likely entry of each line of the block */
};

static void clear(struct line_cache *cache)
{
    memset(cache->buckets, 0, sizeof cache->buckets);
    *(struct entry *)(void *)cache->store = (struct entry){.size = UINT32_MAX};
    cache->used_bytes = sizeof(struct entry);
}

struct line_cache *line_cache_new(void)
{
    struct line_cache *cache = NEW(struct line_cache, 1);
    cache->store = memory_alloc(STORE_BYTES, 1);
    clear(cache);
    return cache;
}

void line_cache_free(struct line_cache *cache)
{
    if (!cache)
        return;
    free(cache->places.items);
    free(cache->store);
    free(cache);
}

static inline uint64_t load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Nearby addresses share a slot, unless their symbols differ. Names differ most at their ends, so
 * where no dso hides those, "nearby" can be a whole page. A short line's words run into its
 * neighbours, which only makes for misses. */
static inline uint32_t hash_line(struct span line, bool ends_in_symbol)
{
    uint64_t region = load_word(line.data + REGION_OFFSET - ends_in_symbol);
    uint64_t name =
        load_word(ends_in_symbol ? span_end(line) - sizeof name : line.data + NAME_OFFSET);
    uint64_t middle = load_word(line.data + line.size / 2);

    /* A broken stack ends in random addresses, and a stripped program has very many. Such lines go
     * by their kernel bit and their dso instead, where they have one. */
    uint64_t without_symbol = load_word(span_end(line) - DSO_END_OFFSET) + (uint8_t)line.data[1];
    uint64_t is_unknown = -(uint64_t)(!ends_in_symbol && name == load_word(" [unknow"));
    region ^= (region ^ without_symbol) & is_unknown;
    return ((region * 9 + name) * 9 + middle + line.size) * 0x9e3779b97f4a7c15u >> 32;
}

static inline size_t bucket_of(uint32_t hash)
{
    return hash >> (32 - BUCKET_BITS);
}

static inline uint32_t tag_of(uint32_t hash)
{
    return hash << PLACE_BITS;
}

static inline uint32_t likely_place(const struct line_cache *cache, uint32_t hash)
{
    struct bucket bucket = cache->buckets[bucket_of(hash)];
    uint32_t newer = bucket.newer ^ tag_of(hash), older = bucket.older ^ tag_of(hash);
    return MIN(newer, older) & PLACE_MASK;
}

static inline struct entry *entry_at(const struct line_cache *cache, uint32_t place)
{
    return (struct entry *)(void *)(cache->store + (size_t)place * UNIT_BYTES);
}

static inline bool matches(const struct entry *entry, struct span line)
{
    typedef char bytes __attribute__((vector_size(16)));
    typedef uint64_t words __attribute__((vector_size(16)));
    if (entry->size != line.size)
        return false;
    if (line.size < sizeof(bytes))
        return memcmp(entry->text, line.data, line.size) == 0;
    words differences = {0};
    for (size_t offset = 0; offset < line.size; offset += sizeof(bytes)) {
        bytes pattern, text;
        memcpy(&pattern, entry->text + MIN(offset, line.size - sizeof(bytes)), sizeof pattern);
        memcpy(&text, line.data + MIN(offset, line.size - sizeof(bytes)), sizeof text);
        differences |= (words)((pattern != text) & (pattern != HOLE));
    }
    return !(differences[0] | differences[1]);
}

static inline __attribute__((always_inline)) void
hash_lines(const struct line_index *lines, bool ends_in_symbol, uint32_t *restrict hashes)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < lines->count; i++)
        hashes[i] = hash_line(line_at(lines, i), ends_in_symbol);
}

bool line_cache_begin_block(struct line_cache *cache, const struct line_index *lines,
                            bool ends_in_symbol)
{
    cache->ends_in_symbol = ends_in_symbol;
    bool is_full = cache->used_bytes > STORE_BYTES - 2 * (size_t)LONGEST_LINE_BYTES;
    if (is_full)
        clear(cache);
    const struct line_index index = cache->lines = *lines;
    ARRAY_RESERVE(cache->places, index.count + LOOKAHEAD_LINES);

    /* Short loops keep more loads in flight than one long one. */
    uint32_t *restrict places = cache->places.items;
    if (ends_in_symbol)
        hash_lines(&index, true, places);
    else
        hash_lines(&index, false, places);
#pragma GCC unroll 4
    for (size_t i = 0; i < index.count; i++)
        places[i] = likely_place(cache, places[i]);
    memset(places + index.count, 0, LOOKAHEAD_LINES * sizeof *places);
    return is_full;
}

static inline __attribute__((always_inline)) size_t
take_run(const struct line_cache *cache, size_t first, uint32_t *values, uint32_t *stopper,
         bool (*is_match)(const struct entry *, struct span))
{
    const struct line_index lines = cache->lines;
    const uint32_t *places = cache->places.items;
    const char *store = cache->store;
    size_t i = first;
    *stopper = 0;
    for (; i < lines.count; i++) {
        const char *later = store + (size_t)places[i + LOOKAHEAD_LINES] * UNIT_BYTES;
        __builtin_prefetch(later);
        __builtin_prefetch(later + 64);
        const struct entry *entry = (const void *)(store + (size_t)places[i] * UNIT_BYTES);
        if (!is_match(entry, line_at(&lines, i)))
            break;
        if (entry->value >= LINE_CACHE_SPECIAL) {
            *stopper = entry->value;
            break;
        }
        *values++ = entry->value;
    }
    return i - first;
}

#ifdef __x86_64__
/* Not 0 in each byte that differs and is no hole. */
WITH_AVX2 static inline __m256i differences_at(const struct entry *entry, struct span line,
                                               size_t offset)
{
    __m256i pattern = load_vector(entry->text + offset);
    return _mm256_min_epu8(pattern, pattern ^ load_vector(line.data + offset));
}

/* Lengths vary too much for a loop's end to be predicted. Three overlapping loads cover most. */
WITH_AVX2 static inline bool matches_with_avx2(const struct entry *entry, struct span line)
{
    if (entry->size != line.size)
        return false;
    size_t first_size = MIN(line.size, VECTOR_BYTES), last = line.size - first_size;
    __m256i differences = differences_at(entry, line, 0) |
                          differences_at(entry, line, MIN(VECTOR_BYTES, last)) |

                          differences_at(entry, line, last);
    for (size_t offset = 2 * VECTOR_BYTES; offset < last; offset += 2 * VECTOR_BYTES)
        differences |= differences_at(entry, line, offset) |
                       differences_at(entry, line, MIN(offset + VECTOR_BYTES, last));
    int equal = _mm256_movemask_epi8(_mm256_cmpeq_epi8(differences, _mm256_setzero_si256()));
    return !_bzhi_u32(~(uint32_t)equal, (uint32_t)first_size);
}

WITH_AVX2 static size_t take_run_with_avx2(const struct line_cache *cache, size_t first,
                                           uint32_t *values, uint32_t *stopper)
{
    return take_run(cache, first, values, stopper, matches_with_avx2);
}
#endif

size_t line_cache_take_run(const struct line_cache *cache, size_t first, uint32_t *values,
                           uint32_t *stopper)
{
#ifdef __x86_64__
    if (has_avx2())
        return take_run_with_avx2(cache, first, values, stopper);
#endif
    return take_run(cache, first, values, stopper, matches);
}

bool line_cache_find(const struct line_cache *cache, struct span line, uint32_t *value)
{
    uint32_t hash = hash_line(line, cache->ends_in_symbol);
    struct bucket bucket = cache->buckets[bucket_of(hash)];
    const uint32_t slots[] = {bucket.newer ^ tag_of(hash), bucket.older ^ tag_of(hash)};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (slots[i] <= PLACE_MASK && matches(entry_at(cache, slots[i]), line)) {
            *value = entry_at(cache, slots[i])->value;
            return true;
        }
    }
    return false;
}

static pattern_id add_pattern(struct line_cache *cache, struct span line, uint32_t value,
                              const struct span holes[2])
{
    size_t bytes = (sizeof(struct entry) + line.size + UNIT_BYTES - 1) / UNIT_BYTES * UNIT_BYTES;
    if (line.size > LONGEST_LINE_BYTES || bytes + VECTOR_BYTES > STORE_BYTES - cache->used_bytes ||
        span_find_last(line, HOLE))
        return 0;
    pattern_id place = (pattern_id)(cache->used_bytes / UNIT_BYTES);
    struct entry *entry = entry_at(cache, place);
    *entry = (struct entry){value, (uint32_t)line.size};
    memcpy(entry->text, line.data, line.size);
    for (size_t i = 0; line.size > NAME_OFFSET && i < 2; i++)
        memset(entry->text + (holes[i].data - line.data), HOLE, holes[i].size);
    cache->used_bytes += bytes;
    return place;
}

pattern_id line_cache_add(struct line_cache *cache, struct span line, uint32_t value,
                          pattern_id likely, const struct span holes[2])
{
    bool fits = entry_at(cache, likely)->value == value && matches(entry_at(cache, likely), line);
    pattern_id place = fits ? likely : add_pattern(cache, line, value, holes);
    uint32_t hash = hash_line(line, cache->ends_in_symbol);
    struct bucket *bucket = &cache->buckets[bucket_of(hash)];
    if (place)
        *bucket = (struct bucket){tag_of(hash) | place, bucket->newer};
    return place;
}
