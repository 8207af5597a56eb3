/* base/radix.h: a stable sort by a 64-bit key, in linear time. */
#ifndef BASE_RADIX_H
#define BASE_RADIX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

#define RADIX_WIDE_BITS 11
#define RADIX_NARROW_BITS 6 /* for few items, which would not repay clearing many counters */

static inline uint64_t radix_key(const char *item)
{
    uint64_t key;
    memcpy(&key, item, sizeof key);
    return key;
}

/* Each item starts with its key, a uint64_t. Inline, so that `size` is a constant. */
static inline __attribute__((always_inline)) void radix_sort(void *items, size_t count, size_t size)
{
    char *from = items;
    uint64_t least = UINT64_MAX, most = 0;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = radix_key(from + i * size);
        sorted &= key >= most;
        least = MIN(least, key);
        most = MAX(most, key);
    }
    if (sorted)
        return;

    char *spare = memory_alloc(count, size), *to = spare;
    unsigned bits = count >> (RADIX_WIDE_BITS - 2) ? RADIX_WIDE_BITS : RADIX_NARROW_BITS;
    size_t mask = ((size_t)1 << bits) - 1, places[1 << RADIX_WIDE_BITS];
    for (unsigned shift = 0; shift < 64 && (most - least) >> shift; shift += bits) {
        memset(places, 0, (mask + 1) * sizeof *places);
        for (size_t i = 0; i < count; i++)
            places[(radix_key(from + i * size) - least) >> shift & mask]++;
        for (size_t digit = 0, place = 0; digit <= mask; digit++) {
            place += places[digit];
            places[digit] = place - places[digit];
        }
        for (size_t i = 0; i < count; i++) {
            size_t digit = (radix_key(from + i * size) - least) >> shift & mask;
            memcpy(to + places[digit]++ * size, from + i * size, size);
        }
        char *filled = to;
        to = from;
        from = filled;
    }
    if (from == spare)
        memcpy(items, spare, count * size);
    free(spare);
}

#define ARRAY_RADIX_SORT(array) radix_sort((array).items, (array).count, sizeof *(array).items)

/* How many of the sorted items have a key of at most `key`. */
static inline size_t radix_rank(const void *items, size_t count, size_t size, uint64_t key)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (radix_key((const char *)items + middle * size) <= key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define ARRAY_RANK(array, key) radix_rank((array).items, (array).count, sizeof *(array).items, key)

#endif
