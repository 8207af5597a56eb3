/* symbols/elf/mini_debug.h: the symbols that Fedora and its kin leave in a stripped binary.
 * .gnu_debugdata is an ELF file, packed with xz, with the functions that .dynsym lacks. */
#ifndef SYMBOLS_ELF_MINI_DEBUG_H
#define SYMBOLS_ELF_MINI_DEBUG_H

#include "symbols/elf/elf_file.h"

/* That file, which the caller closes; or NULL. */
struct elf_file *mini_debug_open(const struct elf_file *binary);

#endif
