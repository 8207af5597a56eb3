/* symbols/elf/binary.h: what a program or a shared library says of the code in it.
 * Not safe for concurrent use. */
#ifndef SYMBOLS_ELF_BINARY_H
#define SYMBOLS_ELF_BINARY_H

#include "symbols/elf/debug_info.h"
#include "symbols/elf/elf_file.h"

struct binary;

/* Takes over `file`. The other arguments must outlive it. `uses` is a set of enum debug_use, and
 * with none, no DWARF is read. */
struct binary *binary_new(struct elf_file *file, const struct provenance *provenance,
                          const struct identity *identity, unsigned uses);

/* NULL is fine. */
void binary_free(struct binary *binary);

/* Replaces *places with the functions at an offset in the file, the outermost first; with none if
 * there is no symbol. A return address stands for the call before it. *is_stub says that the one
 * function is the target of a PLT stub. */
void binary_find(struct binary *binary, uint64_t offset, bool is_return, source_places *places,
                 bool *is_stub);

/* The link-time address of the function around an offset, which needs no symbol; or 0. */
uint64_t binary_function_start(struct binary *binary, uint64_t offset);

/* Whether a debug file could be asked for, that would add a name or lines to what binary_find gave.
 */
bool binary_wants_debug_file(const struct binary *binary, const source_places *found);

#endif
