#include "read/perf_script/line_cache.h"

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
    const struct line_index *lines;
    ARRAY(uint32_t) places; /* the likely entry of each line of the block */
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
    size_t last = line.size - MIN(line.size, sizeof(uint64_t));
    uint64_t address = load_word(line.data + MIN(ADDRESS_TAIL_OFFSET, last));
    uint64_t middle = load_word(line.data + MIN(line.size / 2, last));
    uint64_t mixed = address * 0x9e3779b97f4a7c15u + middle + line.size;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9u;
}

static inline size_t bucket_of(uint64_t hash)
{
    return hash >> (64 - BUCKET_BITS);
}

static inline uint32_t tag_of(uint64_t hash)
{
    return (uint32_t)(hash >> BUCKET_BITS) & ~PLACE_MASK;
}

static inline uint32_t likely_place(const struct line_cache *cache, struct span line)
{
    uint64_t hash = hash_line(line);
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
    if (cache->used_bytes > STORE_BYTES - 2 * LONGEST_LINE_BYTES)
        clear(cache);
    cache->lines = lines;
    ARRAY_RESERVE(cache->places, lines->count + LOOKAHEAD_LINES);
    uint32_t *restrict places = cache->places.items;
    for (size_t i = 0; i < lines->count; i++)
        places[i] = likely_place(cache, line_at(lines, i));
    memset(places + lines->count, 0, LOOKAHEAD_LINES * sizeof *places);
}

size_t line_cache_take_run(const struct line_cache *cache, size_t first, uint32_t *restrict values)
{
    const struct line_index lines = *cache->lines;
    const uint32_t *places = cache->places.items;
    size_t i = first;
    for (; i < lines.count; i++) {
        const char *later = (const char *)entry_at(cache, places[i + LOOKAHEAD_LINES]);
        __builtin_prefetch(later);
        __builtin_prefetch(later + 64);
        const struct entry *entry = entry_at(cache, places[i]);
        if (!matches(entry, line_at(&lines, i)) || entry->value >= LINE_CACHE_SPECIAL)
            break;
        *values++ = entry->value;
    }
    return i - first;
}

bool line_cache_find(const struct line_cache *cache, struct span line, uint32_t *value)
{
    const struct entry *entry = entry_at(cache, likely_place(cache, line));
    *value = entry->value;
    return matches(entry, line);
}

void line_cache_add(struct line_cache *cache, struct span line, uint32_t value)
{
    size_t bytes = (sizeof(struct entry) + line.size + UNIT_BYTES - 1) / UNIT_BYTES * UNIT_BYTES;
    if (line.size > LONGEST_LINE_BYTES || bytes > STORE_BYTES - cache->used_bytes)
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
