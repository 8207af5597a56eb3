/* symbols/go/go_table.h: the functions, inlined calls and lines in a Go program's own table.
 * Strings last until the file is closed. A damaged table gives fewer answers. */
#ifndef SYMBOLS_GO_GO_TABLE_H
#define SYMBOLS_GO_GO_TABLE_H

#include "symbols/elf/debug_info.h"
#include "symbols/go/go_module.h"
#include "symbols/symbol_table.h"

void go_symbols_add(const struct go_module *module, struct symbol_table *table);

/* As debug_info_find. */
void go_table_find(const struct go_module *module, uint64_t address, bool with_lines,
                   source_places *places);

#endif
