/* symbols/elf/elf_symbols.h: the symbols that perf takes from an ELF file. */
#ifndef SYMBOLS_ELF_ELF_SYMBOLS_H
#define SYMBOLS_ELF_ELF_SYMBOLS_H

#include "symbols/elf/elf_file.h"
#include "symbols/symbol_table.h"

/* Adds those of .symtab and then of .dynsym, at their link-time addresses. Their names last until
 * the file is closed. */
void elf_symbols_add(const struct elf_file *file, struct symbol_table *table);

#endif
