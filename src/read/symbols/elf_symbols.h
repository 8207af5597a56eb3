/* read/symbols/elf_symbols.h: the symbols that perf takes from an ELF file. */
#ifndef READ_SYMBOLS_ELF_SYMBOLS_H
#define READ_SYMBOLS_ELF_SYMBOLS_H

#include "read/symbols/elf_file.h"
#include "read/symbols/symbol_table.h"

/* Adds those of .symtab and then of .dynsym, at their link-time addresses. Their names last until
 * the file is closed. */
void elf_symbols_add(const struct elf_file *file, struct symbol_table *table);

#endif
