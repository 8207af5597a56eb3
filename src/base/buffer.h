/* base/buffer.h: a growing string of bytes. All zeros is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdarg.h>

#include "base/error.h"
#include "base/span.h"

struct buffer {
    char *data;
    size_t size, capacity;
};

/* Makes room for `extra` more bytes and a NUL, and returns where they go. */
char *buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_append(struct buffer *buffer, struct span bytes);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
void buffer_release(struct buffer *buffer);

/* Both last until the buffer next changes. */
const char *buffer_text(struct buffer *buffer);
struct span buffer_span(const struct buffer *buffer);

#endif
