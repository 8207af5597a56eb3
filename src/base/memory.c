#include "base/memory.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)
#define PROBE_BYTES ((size_t)1 << 30)
#define LARGE_ARRAY_BYTES ((size_t)16 << 20)

static void (*on_exhaustion)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    on_exhaustion = handler;
}

void memory_exhausted(void)
{
    if (on_exhaustion)
        on_exhaustion();
    abort();
}

void *memory_checked(void *allocation)
{
    if (!allocation)
        memory_exhausted();
    return allocation;
}

/* Without a limit, Linux promises any sane amount, and ends a process later if it must. */
static bool can_run_short(void)
{
    struct rlimit space, data;
    void *probe = mmap(NULL, PROBE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return probe == MAP_FAILED || munmap(probe, PROBE_BYTES) != 0 ||
           getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
           space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
}

/* malloc also leaves ENOMEM behind where its heap cannot grow in place, and it succeeds elsewhere.
 */
void memory_check_errno(void)
{
    if (errno != ENOMEM)
        return;
    if (can_run_short())
        memory_exhausted();
    errno = 0;
}

static size_t total_bytes(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        memory_exhausted();
    return MAX(bytes, 1);
}

void *memory_alloc(size_t count, size_t size)
{
    size_t bytes = total_bytes(count, size);
    if (bytes < HUGE_PAGE_BYTES / 2)
        return memory_checked(malloc(bytes));

    /* Faulting large tables in 4 KiB at a time costs more than filling them. */
    bytes = (bytes + HUGE_PAGE_BYTES - 1) & ~(HUGE_PAGE_BYTES - 1);
    void *items = memory_checked(aligned_alloc(HUGE_PAGE_BYTES, bytes));
    madvise(items, bytes, MADV_HUGEPAGE);
    return items;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memset(memory_alloc(count, size), 0, count * size);
}

/* Gives the source's pages back as it goes, so that a large array is never in memory twice. */
static void move_and_free(char *to, char *from, size_t bytes)
{
    for (size_t done = 0, piece; done < bytes; done += piece) {
        piece = MIN(bytes - done, HUGE_PAGE_BYTES);
        memcpy(to + done, from + done, piece);
        if (piece == HUGE_PAGE_BYTES && bytes >= LARGE_ARRAY_BYTES)
            madvise(from + done, piece, MADV_DONTNEED);
    }
    free(from);
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t grown = MAX(MAX(needed, 16), *capacity * 2);
    void *moved = memory_alloc(grown, size);
    move_and_free(moved, items, items ? *capacity * size : 0);
    *capacity = grown;
    return moved;
}

void *memory_join(void *items, size_t *count, size_t *capacity, void *more, size_t more_count,
                  size_t size)
{
    size_t kept = *count;
    *count += more_count;
    if (!kept) {
        free(items);
        *capacity = more_count;
        return more;
    }
    if (*count > *capacity)
        items = memory_grow(items, capacity, *count, size);
    move_and_free((char *)items + kept * size, more, more_count * size);
    return items;
}
