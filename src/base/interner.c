#include "base/interner.h"

#include "base/hash.h"

#define FIRST_SLOT_COUNT 16

static struct interned *free_slot(const struct interner *table, uint32_t hash)
{
    size_t i = hash & table->mask;
    while (table->slots[i].key)
        i = (i + 1) & table->mask;
    return &table->slots[i];
}

static void grow(struct interner *table)
{
    struct interned *old = table->slots;
    size_t old_count = old ? table->mask + 1 : 0;
    size_t factor = old_count < (1 << 18) ? 4 : 2;
    size_t slot_count = old ? old_count * factor : FIRST_SLOT_COUNT;
    table->slots = NEW(struct interned, slot_count);
    table->mask = slot_count - 1;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key)
            *free_slot(table, old[i].hash) = old[i];
    free(old);
}

struct interned *interner_add_hashed(struct interner *table, const void *key, size_t size,
                                     uint32_t hash, uint32_t value)
{
    if (size > UINT32_MAX || table->count >= INT32_MAX)
        memory_exhausted();
    if (table->count * 2 >= table->mask)
        grow(table);

    uint32_t stored_size = (uint32_t)size;
    char *copy = arena_alloc(&table->keys, sizeof stored_size + size + 1);
    memcpy(copy, &stored_size, sizeof stored_size);
    copy += sizeof stored_size;
    memcpy(copy, key, size);
    copy[size] = '\0';

    struct interned *slot = free_slot(table, hash);
    *slot = (struct interned){copy, hash, value};
    table->count++;
    return slot;
}

struct interned *interner_find(const struct interner *table, const void *key, size_t size)
{
    return interner_find_hashed(table, key, size, hash_bytes(key, size));
}

struct interned *interner_put(struct interner *table, const void *key, size_t size, bool *added)
{
    uint32_t hash = hash_bytes(key, size);
    struct interned *slot = interner_find_hashed(table, key, size, hash);
    if (added)
        *added = !slot;
    return slot ? slot : interner_add_hashed(table, key, size, hash, (uint32_t)table->count);
}

void interner_release(struct interner *table)
{
    free(table->slots);
    arena_release(&table->keys);
    *table = (struct interner){0};
}
