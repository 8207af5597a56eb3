/* read/symbols/hex.h: the addresses in kallsyms and in JIT maps. */
#ifndef READ_SYMBOLS_HEX_H
#define READ_SYMBOLS_HEX_H

#include "base/span.h"

/* Takes a hexadecimal number, with or without 0x, and the blank after it from *line. */
static inline bool take_hex(struct span *line, uint64_t *out)
{
    span_drop_prefix(line, "0x");
    size_t size = 0;
    for (*out = 0; size < line->size; size++) {
        char digit = (char)(line->data[size] | 0x20);
        if (line->data[size] < '0' || !is_hex(digit))
            break;
        *out = *out << 4 | (uint64_t)((digit & 0xf) + (digit >> 6) * 9);
    }
    *line = span_after(*line, size);
    return size > 0 && span_drop_prefix(line, " ");
}

#endif
