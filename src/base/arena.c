#include "base/arena.h"

#include <string.h>

#include "base/memory.h"

#define FIRST_CHUNK_BYTES ((size_t)256)
#define SMALL_ARENA_BYTES ((size_t)256 << 10)
#define LARGE_CHUNK_BYTES ((size_t)2 << 20) /* one huge page */

struct arena_chunk {
    struct arena_chunk *next;
    char bytes[];
};

void arena_refill(struct arena *arena, size_t size)
{
    size_t bytes = arena->total_bytes < SMALL_ARENA_BYTES
                       ? MAX(FIRST_CHUNK_BYTES, arena->total_bytes)
                       : LARGE_CHUNK_BYTES;
    bytes = MAX(bytes, size + sizeof(struct arena_chunk));
    struct arena_chunk *chunk = memory_alloc(bytes, 1);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->free_bytes = bytes - sizeof *chunk;
    arena->total_bytes += bytes;
}

void arena_release(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (struct arena){0};
}

char *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    char *copy = arena_alloc(arena, size + 1);
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

void arena_rewind(struct arena *arena)
{
    if (!arena->chunks)
        return;
    arena_release(&(struct arena){arena->chunks->next});
    arena->chunks->next = NULL;
    arena->free_bytes += (size_t)(arena->next - arena->chunks->bytes);
    arena->next = arena->chunks->bytes;
}
