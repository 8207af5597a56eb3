#include "base/buffer.h"

#include <stdio.h>

#include "base/memory.h"

char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->size)
        buffer->data = memory_grow(buffer->data, &buffer->capacity, buffer->size + extra + 1, 1);
    return buffer->data + buffer->size;
}

void buffer_append(struct buffer *buffer, struct span bytes)
{
    if (bytes.size)
        memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list args)
{
    char *text;
    int size = vasprintf(&text, format, args);
    if (size < 0)
        memory_exhausted();
    buffer_append(buffer, (struct span){text, (size_t)size});
    free(text);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(buffer, format, args);
    va_end(args);
}

void buffer_release(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->data;
}

struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->data ? buffer->data : "", buffer->size};
}
