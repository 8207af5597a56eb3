/* base/arena.h: memory for things that die together. All zeros is an empty arena.
 * What it hands out never moves, is aligned to 8 bytes, and lasts until arena_release. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>
#include <string.h>

struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t free_bytes, total_bytes;
};

void arena_refill(struct arena *arena, size_t size);
void arena_release(struct arena *arena);

/* Ends the life of all that was handed out, but may keep memory for what comes next. */
void arena_rewind(struct arena *arena);

/* The bytes are not cleared. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->free_bytes)
        arena_refill(arena, size);
    void *bytes = arena->next;
    arena->next += size;
    arena->free_bytes -= size;
    return bytes;
}

static inline void *arena_zeroed(struct arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

/* A copy of `size` bytes with a NUL after them. */
char *arena_copy(struct arena *arena, const void *bytes, size_t size);

#endif
