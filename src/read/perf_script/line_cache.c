#include "read/perf_script/line_cache.h"

#include "base/avx2.h"

#define BUCKET_BITS 16
#define PLACE_BITS 20 /* a slot is a tag from the hash, above an entry's place in the store */
#define PLACE_MASK (((uint32_t)1 << PLACE_BITS) - 1)
#define UNIT_BYTES 8 /* places count in these */
#define STORE_BYTES ((size_t)UNIT_BYTES << PLACE_BITS)
#define LONGEST_LINE_BYTES 4096
#define LOOKAHEAD_LINES 12
#define ADDRESS_TAIL_OFFSET 9 /* of the last 8 digits, after a tab */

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

/* A short line's words run into what follows it, which only makes for misses. */
static inline uint64_t hash_line(struct span line)
{
    uint64_t address = load_word(line.data + ADDRESS_TAIL_OFFSET);
    uint64_t middle = load_word(line.data + line.size / 2);
    return (address + middle * 9 + (line.size << 4)) * 0x9e3779b97f4a7c15u;
}

static inline size_t bucket_of(uint64_t hash)
{
    return hash >> (64 - BUCKET_BITS);
}

static inline uint32_t tag_of(uint64_t hash)
{
    return (uint32_t)(hash >> (32 - BUCKET_BITS)) & ~PLACE_MASK;
}

static inline uint32_t likely_place(const struct line_cache *cache, uint64_t hash)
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
    return entry->size == line.size && memcmp(entry->text, line.data, line.size) == 0;
}

void line_cache_begin_block(struct line_cache *cache, const struct line_index *lines)
{
    if (cache->used_bytes > STORE_BYTES - 2 * (size_t)LONGEST_LINE_BYTES)
        clear(cache);
    const struct line_index index = cache->lines = *lines;
    ARRAY_RESERVE(cache->places, index.count + LOOKAHEAD_LINES);

    /* Two short loops keep more loads in flight than one long one. */
    uint32_t *places = cache->places.items;
    for (size_t i = 0; i < index.count; i++) {
        uint64_t hash = hash_line(line_at(&index, i));
        __builtin_prefetch(&cache->buckets[bucket_of(hash)]);
        places[i] = (uint32_t)(hash >> 32);
    }
    for (size_t i = 0; i < index.count; i++)
        places[i] = likely_place(cache, (uint64_t)places[i] << 32);
    memset(places + index.count, 0, LOOKAHEAD_LINES * sizeof *places);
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
WITH_AVX2 static inline __m256i equal_at(const struct entry *entry, struct span line, size_t offset)
{
    return _mm256_cmpeq_epi8(load_vector(entry->text + offset), load_vector(line.data + offset));
}

/* Lengths vary too much for memcmp's branches to be predicted. Four overlapping loads cover most.
 */
WITH_AVX2 static inline bool matches_with_avx2(const struct entry *entry, struct span line)
{
    if (entry->size != line.size)
        return false;
    size_t first_size = MIN(line.size, VECTOR_BYTES), last = line.size - first_size;
    __m256i equal = equal_at(entry, line, 0) & equal_at(entry, line, MIN(VECTOR_BYTES, last)) &
                    equal_at(entry, line, MIN(2 * VECTOR_BYTES, last)) &
                    equal_at(entry, line, last);
    for (size_t offset = 3 * VECTOR_BYTES; offset < last; offset += 2 * VECTOR_BYTES)
        equal &=
            equal_at(entry, line, offset) & equal_at(entry, line, MIN(offset + VECTOR_BYTES, last));
    return !_bzhi_u32(~(uint32_t)_mm256_movemask_epi8(equal), (uint32_t)first_size);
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
    const struct entry *entry = entry_at(cache, likely_place(cache, hash_line(line)));
    *value = entry->value;
    return matches(entry, line);
}

void line_cache_add(struct line_cache *cache, struct span line, uint32_t value)
{
    size_t bytes = (sizeof(struct entry) + line.size + UNIT_BYTES - 1) / UNIT_BYTES * UNIT_BYTES;
    if (line.size > LONGEST_LINE_BYTES || bytes + VECTOR_BYTES > STORE_BYTES - cache->used_bytes)
        return;
    uint32_t place = (uint32_t)(cache->used_bytes / UNIT_BYTES);
    struct entry *entry = entry_at(cache, place);
    *entry = (struct entry){value, (uint32_t)line.size};
    memcpy(entry->text, line.data, line.size);
    cache->used_bytes += bytes;

    uint64_t hash = hash_line(line);
    struct bucket *bucket = &cache->buckets[bucket_of(hash)];
    if ((bucket->newer & ~PLACE_MASK) != tag_of(hash))
        bucket->older = bucket->newer;
    if ((bucket->older & ~PLACE_MASK) == tag_of(hash))
        bucket->older = 0;
    bucket->newer = tag_of(hash) | place;
}
