#include "base/escape.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/utf8.h"

/* C0, DEL and C1, given a character's size. */
static bool is_control(struct span text, size_t size)
{
    const unsigned char *byte = (const unsigned char *)text.data;
    return size == 1 ? byte[0] < ' ' || byte[0] == 0x7f
                     : size == 2 && byte[0] == 0xc2 && byte[1] < 0xa0;
}

/* Copies the printable ASCII that starts the text, up to any byte in `special`. */
static struct span copy_plain(struct buffer *out, struct span text, const bool special[128])
{
    size_t size = 0;
    for (unsigned char c; size < text.size; size++)
        if ((c = (unsigned char)text.data[size]) < ' ' || c > '~' || special[c])
            break;
    buffer_append(out, (struct span){text.data, size});
    return span_after(text, size);
}

void escape_controls(struct buffer *out, struct span text, bool strict)
{
    static const bool none[128];
    while ((text = copy_plain(out, text, none)).size) {
        size_t size = utf8_size(text);
        bool is_unsafe = size && text.data[0] != '\t' ? is_control(text, size) : strict;
        size += !size;
        for (size_t i = 0; is_unsafe && i < size; i++)
            buffer_printf(out, "\\x%02x", (unsigned char)text.data[i]);
        if (!is_unsafe)
            buffer_append(out, (struct span){text.data, size});
        text = span_after(text, size);
    }
}

void escape_folded(struct buffer *out, struct span name, bool strict)
{
    size_t start = out->size;
    escape_controls(out, name, strict);
    for (char *at; start < out->size && (at = memchr(out->data + start, ';', out->size - start));
         start = (size_t)(at - out->data))
        *at = ':';
}

void escape_json(struct buffer *out, struct span text)
{
    static const bool special[128] = {
        ['"'] = true, ['\\'] = true, ['<'] = true, ['>'] = true, ['&'] = true};
    buffer_append(out, span_of("\""));
    while ((text = copy_plain(out, text, special)).size) {
        size_t size = utf8_size(text);
        if (!size) {
            buffer_append(out, span_of(UTF8_REPLACEMENT));
        } else if (text.data[0] == '"' || text.data[0] == '\\') {
            buffer_append(out, (struct span){(const char[]){'\\', text.data[0]}, 2});
        } else if (size == 1 || is_control(text, size)) {
            static const char hex[] = "0123456789abcdef";
            unsigned char code = (unsigned char)text.data[size - 1];
            buffer_append(
                out, (struct span){
                         (const char[]){'\\', 'u', '0', '0', hex[code >> 4], hex[code & 15]}, 6});
        } else if (span_starts_with(text, "\xef\xbf\xbe") ||
                   span_starts_with(text, "\xef\xbf\xbf")) {
            buffer_append(out,
                          span_of(text.data[2] == '\xbe' ? "\\ufffe" : "\\uffff")); /* not XML */
        } else {
            buffer_append(out, (struct span){text.data, size});
        }
        text = span_after(text, size + !size);
    }
    buffer_append(out, span_of("\""));
}

void escape_csv(struct buffer *out, struct span text)
{
    struct span start = span_trim_start(text);
    bool is_formula = start.size && strchr("=+-@", start.data[0]);
    bool is_quoted =
        span_find_last(text, ',') || span_find_last(text, '"') || span_find_last(text, ';');
    buffer_append(out, span_of(is_quoted ? "\"" : ""));
    buffer_append(out, span_of(is_formula ? "'" : ""));
    while (text.size) {
        struct span piece = span_split(&text, '"');
        escape_controls(out, piece, true);
        buffer_append(out, span_of(text.data > span_end(piece) ? "\"\"" : ""));
    }
    buffer_append(out, span_of(is_quoted ? "\"" : ""));
}

void append_brief(struct buffer *out, const char *name)
{
    enum { BRIEF_BYTES = 60 };
    size_t size = strlen(name), shown = MIN(size, BRIEF_BYTES);
    while (shown && (name[shown] & 0xc0) == 0x80)
        shown--;
    buffer_printf(out, "%.*s%s", (int)shown, name, shown < size ? "..." : "");
}

void append_decimal(struct buffer *out, uint64_t number, size_t decimals)
{
    char digits[48], *end = digits + sizeof digits, *start = end;
    for (size_t count = 0; number || count <= decimals; number /= 10) {
        *--start = (char)('0' + number % 10);
        if (++count == decimals)
            *--start = '.';
    }
    buffer_append(out, span_between(start, end));
}

void append_number(struct buffer *out, uint64_t number)
{
    append_decimal(out, number, 0);
}

bool append_readable(struct buffer *out, const char *text, size_t most_bytes)
{
    struct span whole = span_of(text);
    size_t kept = whole.size <= most_bytes ? whole.size : 0;
    while (kept < MIN(whole.size, most_bytes))
        kept += MAX(utf8_size(span_after(whole, kept)), 1);
    escape_controls(out, (struct span){whole.data, kept}, true);
    if (kept < whole.size)
        buffer_printf(out, "… #%08" PRIx32, hash_bytes(whole.data, whole.size));
    return kept < whole.size;
}
