/* symbols/hex.h: the addresses in kallsyms and in JIT maps. */
#ifndef SYMBOLS_HEX_H
#define SYMBOLS_HEX_H

#include "base/span.h"

/* Takes a hexadecimal number, with or without 0x, and the blank after it from *line. */
static inline bool take_hex(struct span *line, uint64_t *out)
{
    span_drop_prefix(line, "0x");
    size_t size = 0;
    uint64_t value = 0;
    for (; size < line->size; size++) {
        unsigned digit = (unsigned char)line->data[size];
        /* One branch, which is taken only at the end: digits and letters come at random. */
        if ((digit - '0' >= 10) & ((digit | 0x20) - 'a' >= 6))
            break;
        value = value << 4 | ((digit & 0xf) + (digit >> 6) * 9);
    }
    *out = value;
    *line = span_after(*line, size);
    return size > 0 && span_drop_prefix(line, " ");
}

#endif
