/* base/span.h: borrowed bytes with a length, and the ASCII tests that parsers need.
 * Nothing here depends on the locale. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *data;
    size_t size;
};

/* For printf's "%.*s". */
#define SPAN_ARGS(span) (int)(span).size, (span).data

/* NULL gives the empty span. */
static inline struct span span_of(const char *text)
{
    return text ? (struct span){text, strlen(text)} : (struct span){"", 0};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.data + span.size;
}

static inline struct span span_after(struct span span, size_t skipped)
{
    return (struct span){span.data + skipped, span.size - skipped};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span span, const char *text)
{
    return span_equal(span, span_of(text));
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
    size_t size = strlen(prefix);
    return span.size >= size && memcmp(span.data, prefix, size) == 0;
}

static inline bool span_ends_with(struct span span, const char *suffix)
{
    size_t size = strlen(suffix);
    return span.size >= size && memcmp(span_end(span) - size, suffix, size) == 0;
}

/* These two remove the text if it is there, and say whether it was. */
static inline bool span_drop_prefix(struct span *span, const char *prefix)
{
    bool found = span_starts_with(*span, prefix);
    if (found)
        *span = span_after(*span, strlen(prefix));
    return found;
}

static inline bool span_drop_suffix(struct span *span, const char *suffix)
{
    bool found = span_ends_with(*span, suffix);
    if (found)
        span->size -= strlen(suffix);
    return found;
}

static inline const char *span_find(struct span span, const char *text)
{
    return span.size ? memmem(span.data, span.size, text, strlen(text)) : NULL;
}

static inline const char *span_find_last(struct span span, char byte)
{
    return span.size ? memrchr(span.data, byte, span.size) : NULL;
}

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

/* Lower case only, as perf prints it. */
static inline bool is_hex(char c)
{
    return is_digit(c) || (unsigned char)(c - 'a') < 6;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Whether the text starts as `pattern` does, in which a 9 stands for any digit. */
static inline bool span_has_shape(struct span text, const char *pattern)
{
    for (size_t i = 0; pattern[i]; i++)
        if (i == text.size ||
            (pattern[i] == '9' ? !is_digit(text.data[i]) : text.data[i] != pattern[i]))
            return false;
    return true;
}

static inline struct span span_trim_start(struct span span)
{
    while (span.size && is_blank(span.data[0]))
        span = span_after(span, 1);
    return span;
}

static inline struct span span_trim_end(struct span span)
{
    while (span.size && is_blank(span.data[span.size - 1]))
        span.size--;
    return span;
}

static inline struct span span_trim(struct span span)
{
    return span_trim_start(span_trim_end(span));
}

/* What follows the last slash. */
static inline struct span span_basename(struct span path)
{
    const char *slash = span_find_last(path, '/');
    return slash ? span_between(slash + 1, span_end(path)) : path;
}

/* Returns what precedes the first `separator` and leaves what follows it in *rest. */
static inline struct span span_split(struct span *rest, char separator)
{
    if (!rest->size)
        return *rest;
    const char *at = memchr(rest->data, separator, rest->size);
    struct span piece = at ? span_between(rest->data, at) : *rest;
    *rest = span_after(*rest, piece.size + (at != NULL));
    return piece;
}

/* False unless the span is all digits and fits in 64 bits. */
static inline bool span_to_u64(struct span digits, uint64_t *out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.size; i++)
        if (!is_digit(digits.data[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, (uint64_t)(digits.data[i] - '0'), &value))
            return false;
    *out = value;
    return digits.size > 0;
}

#endif
