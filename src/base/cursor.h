/* base/cursor.h: reading binary data without passing its end. Nothing need be aligned. */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include "base/span.h"

/* After an overrun, every read gives zeros or nothing. */
struct cursor {
    struct span rest;
    bool overran;
};

static inline struct span cursor_take(struct cursor *cursor, uint64_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > cursor->rest.size) {
        cursor->overran = true;
        bytes = cursor->rest.size = 0;
    }
    struct span taken = {cursor->rest.data, bytes};
    cursor->rest = span_after(cursor->rest, bytes);
    return taken;
}

static inline void cursor_copy(struct cursor *cursor, void *out, size_t size)
{
    struct span taken = cursor_take(cursor, 1, size);
    if (taken.size == size)
        memcpy(out, taken.data, size);
    else
        memset(out, 0, size);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t value;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    uint32_t value;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

/* Takes all that is left, and returns the text up to its first NUL, which must be there. */
static inline struct span cursor_text(struct cursor *cursor)
{
    struct span rest = cursor_take(cursor, cursor->rest.size, 1);
    size_t size = rest.size ? strnlen(rest.data, rest.size) : 0;
    cursor->overran |= size == rest.size;
    return size < rest.size ? (struct span){rest.data, size} : span_of("");
}

static inline uint64_t load_u64(const char *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

#endif
