/* base/memory.h: heap allocation that never returns NULL.
 * No stage can do anything useful without memory, so exhaustion goes to one handler, which main
 * installs, instead of through every signature. Sizes are checked for overflow here, once.
 * Everything returned is released with free(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* The handler must not return. Without one, exhaustion aborts. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Passes on what a library allocated, unless that is NULL. */
void *memory_checked(void *allocation) __attribute__((returns_nonnull));

/* Some libraries answer "none" when they run out of memory, and only errno tells that from the
 * truth. Call this after them, before errno is next set. */
void memory_check_errno(void);

void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

void *memory_join(void *items, size_t *count, size_t *capacity, void *more, size_t more_count,
                  size_t size);

/* `count` zeroed values of `type`. */
#define NEW(type, count) ((type *)memory_zeroed(count, sizeof(type)))

/* A growing array. All zeros is empty; free `items` to release it. Growth moves the items. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_RESERVE(array, needed)                                                               \
    ((needed) > (array).capacity                                                                   \
         ? (void)((array).items = memory_grow((array).items, &(array).capacity, needed,            \
                                              sizeof *(array).items))                              \
         : (void)0)

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

/* Appends all of one array to another, and leaves the first released. */
#define ARRAY_MOVE_ALL(to, from)                                                                   \
    ((to).items = memory_join((to).items, &(to).count, &(to).capacity, (from).items, (from).count, \
                              sizeof *(to).items))

/* qsort, for an array that may be empty and NULL. */
#define ARRAY_SORT(array, compare)                                                                 \
    ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

/* Negative, zero or positive, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
