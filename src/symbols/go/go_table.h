/* symbols/go/go_table.h: the functions, frames, inlined calls and lines in a Go program's own
 * table. Strings last until the file is closed. A damaged table gives fewer answers. */
#ifndef SYMBOLS_GO_GO_TABLE_H
#define SYMBOLS_GO_GO_TABLE_H

#include "symbols/elf/debug_info.h"
#include "symbols/go/go_module.h"
#include "symbols/symbol_table.h"

/* The function around an address, and its use of the stack there. */
struct go_frame {
    uint64_t start, end;  /* in link-time addresses, without the padding that follows */
    uint32_t stack_bytes; /* by which the stack has grown since the function's first instruction */
    bool is_outermost;    /* the function is marked as one that has no caller */
};

/* False where the table does not tell, as in C code and between functions. */
bool go_frame_find(const struct go_module *module, uint64_t address, struct go_frame *frame);

void go_symbols_add(const struct go_module *module, struct symbol_table *table);

/* As debug_info_find. */
void go_table_find(const struct go_module *module, uint64_t address, bool with_lines,
                   source_places *places);

#endif
