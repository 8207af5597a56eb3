/* symbols/elf/entries.h: getting about among DWARF's entries. Damaged DWARF gives fewer answers. */
#ifndef SYMBOLS_ELF_ENTRIES_H
#define SYMBOLS_ELF_ENTRIES_H

#include <elfutils/libdw.h>

#include "base/interner.h"
#include "base/memory.h"

#define MAX_NESTING 256 /* of entries; deeper ones are not read */

/* A walk over the entries below one, in their order. */
struct entry_walk {
    bool (*enters)(int tag); /* says which entries are looked into */
    const char *last;
    size_t depth;
    Dwarf_Die path[MAX_NESTING];
};

/* Both return NULL at the end. The entry lasts until the next call. */
Dwarf_Die *entry_walk_first(struct entry_walk *walk, Dwarf_Die *root, bool (*enters)(int tag));
Dwarf_Die *entry_walk_next(struct entry_walk *walk);

bool tag_is_block(int tag);
bool tag_is_class(int tag);

/* These two also look in the entries that this one is an instance or the definition of. */
const char *entry_text(Dwarf_Die *die, unsigned attribute);
bool entry_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);

/* DWARF links an entry only to its children, so those are listed for each entry on the way down.
 * All zeros is empty. */
struct parents {
    struct interner index; /* the address of an entry, to its place in `families` */
    ARRAY(struct family) families;
};

/* Finds the nearest entry around this one that is not a block; it may be the unit. */
bool parents_find(struct parents *parents, Dwarf_Die *die, Dwarf_Die *parent);
void parents_release(struct parents *parents);

#endif
