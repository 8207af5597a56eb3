/* base/interner.h: an open-addressing map from byte strings to 32-bit values, for the hot paths.
 * All zeros is empty. Keys are copied once, end in a NUL, are aligned to 4 bytes and never move;
 * an entry's own address holds only until the next insertion. A hit always compares the bytes.
 * Zero a struct's padding before using it as a key. Not safe for concurrent insertion. */
#ifndef BASE_INTERNER_H
#define BASE_INTERNER_H

#include "base/arena.h"
#include "base/span.h"

struct interned {
    char *key; /* NULL in a free slot */
    uint32_t hash;
    uint32_t value;
};

struct interner {
    struct interned *slots;
    size_t mask, count;
    struct arena keys;
};

/* The size of a key that an interner holds. */
static inline size_t interned_size(const char *key)
{
    uint32_t size;
    memcpy(&size, key - sizeof size, sizeof size);
    return size;
}

/* These two take any hash that the caller uses for all of the table's keys. */
static inline struct interned *interner_find_hashed(const struct interner *table, const void *key,
                                                    size_t size, uint32_t hash)
{
    if (!table->slots)
        return NULL;
    for (size_t i = hash & table->mask; table->slots[i].key; i = (i + 1) & table->mask) {
        struct interned *slot = &table->slots[i];
        if (slot->hash == hash && interned_size(slot->key) == size &&
            memcmp(slot->key, key, size) == 0)
            return slot;
    }
    return NULL;
}

/* These two start the loads that finding a key will need: call the second some time after the
 * first. It returns the entry that the key probably has, or NULL. */
static inline void interner_prefetch_slot(const struct interner *table, uint32_t hash)
{
    if (table->slots)
        __builtin_prefetch(&table->slots[hash & table->mask]);
}

static inline const struct interned *interner_prefetch_key(const struct interner *table,
                                                           uint32_t hash, size_t size)
{
    for (size_t i = hash & table->mask; table->slots && table->slots[i].key;
         i = (i + 1) & table->mask) {
        if (table->slots[i].hash == hash) {
            __builtin_prefetch(table->slots[i].key - 1);
            __builtin_prefetch(table->slots[i].key + size / 2);
            __builtin_prefetch(table->slots[i].key + size);
            return &table->slots[i];
        }
    }
    return NULL;
}

/* The key must be absent. */
struct interned *interner_add_hashed(struct interner *table, const void *key, size_t size,
                                     uint32_t hash, uint32_t value);

struct interned *interner_find(const struct interner *table, const void *key, size_t size);

/* Finds the key or adds it, and says which in *added unless that is NULL. A new entry's value is
 * the number of keys before it, so values are dense ids unless the caller changes them. */
struct interned *interner_put(struct interner *table, const void *key, size_t size, bool *added);

void interner_release(struct interner *table);

#endif
