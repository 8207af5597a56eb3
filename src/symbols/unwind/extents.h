/* symbols/unwind/extents.h: where each of a binary's functions begins and ends, even if it is
 * stripped. A part that the compiler has moved away, such as f.cold, is a function of its own. */
#ifndef SYMBOLS_UNWIND_EXTENTS_H
#define SYMBOLS_UNWIND_EXTENTS_H

#include "symbols/elf/elf_file.h"
#include "symbols/go/go_module.h"
#include "symbols/symbol_table.h"

/* In link-time addresses. */
struct extent {
    uint64_t start, end;
};

/* Borrows the file. */
struct extents {
    const struct elf_file *file;
    uint64_t index_address;
    struct span index; /* the entries of .eh_frame_hdr */
    bool go_was_sought, is_go, symbols_are_read;
    struct go_module go;
    struct symbol_table symbols;
};

void extents_init(struct extents *extents, const struct elf_file *file);
void extents_release(struct extents *extents);

/* Empty if no function is known there. */
struct extent extents_find(struct extents *extents, uint64_t address);

#endif
