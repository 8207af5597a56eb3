/* base/utf8.h: names are bytes, and only sometimes UTF-8. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/span.h"

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The size of the well-formed character that starts non-empty text, or 0 (RFC 3629). */
static inline size_t utf8_size(struct span text)
{
    const unsigned char *byte = (const unsigned char *)text.data;
    if (byte[0] < 0x80)
        return 1;
    size_t size = byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : 4;
    if (byte[0] < 0xc2 || byte[0] > 0xf4 || size > text.size)
        return 0;
    for (size_t i = 1; i < size; i++)
        if ((byte[i] & 0xc0) != 0x80)
            return 0;
    bool is_overlong = (byte[0] == 0xe0 && byte[1] < 0xa0) || (byte[0] == 0xf0 && byte[1] < 0x90);
    bool is_outside = (byte[0] == 0xed && byte[1] >= 0xa0) || (byte[0] == 0xf4 && byte[1] >= 0x90);
    return is_overlong || is_outside ? 0 : size;
}

#endif
