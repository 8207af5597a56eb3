/* symbols/symbol_table.h: from an address to its symbol, chosen as perf chooses it.
 * All zeros is empty. Add the symbols, seal the table, then look up. Names are borrowed. Aliases
 * are compared only when their address is hit, so a lookup may change the table. */
#ifndef SYMBOLS_SYMBOL_TABLE_H
#define SYMBOLS_SYMBOL_TABLE_H

#include "base/memory.h"
#include "base/span.h"

/* From the least to the most preferred. */
enum binding { BINDING_WEAK, BINDING_LOCAL, BINDING_GLOBAL };

struct symbol {
    uint64_t start;
    uint64_t reach; /* the table's own: no symbol up to this one ends later */
    const char *name;
    uint32_t size;
    uint8_t binding;
    bool open_ended; /* it ends at the next symbol, and `size` is only a bound */
    bool dynamic;    /* from .dynsym, which perf loads second */
    bool settled;    /* the table's own: it has won against its aliases */
};

struct symbol_table {
    ARRAY(struct symbol) symbols;
};

void symbol_table_seal(struct symbol_table *table);

/* The innermost symbol that covers the address, or NULL. */
const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address);

void symbol_table_release(struct symbol_table *table);

#endif
