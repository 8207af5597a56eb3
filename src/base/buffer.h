/* base/buffer.h: a growing string of bytes. All zeros is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdarg.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/span.h"

struct buffer {
    char *data;
    size_t size, capacity;
};

/* Makes room for `extra` more bytes and a NUL, and returns where they go. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (!buffer->data || extra >= buffer->capacity - buffer->size)
        buffer->data = memory_grow(buffer->data, &buffer->capacity, buffer->size + extra + 1, 1);
    return buffer->data + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, struct span bytes)
{
    if (bytes.size)
        memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

static inline void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, span_of(text));
}

/* No argument may lie within the buffer. */
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
void buffer_release(struct buffer *buffer);

/* Both last until the buffer next changes. */
const char *buffer_text(struct buffer *buffer);
struct span buffer_span(const struct buffer *buffer);

#endif
