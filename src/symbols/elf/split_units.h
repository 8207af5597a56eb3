/* symbols/elf/split_units.h: the entries of a unit that was compiled with -gsplit-dwarf.
 * The binary has only a skeleton, which names a .dwo file and the directory of the compilation.
 * That directory is not there if the build was moved, or had its paths mapped as with
 * -ffile-prefix-map. Not safe for concurrent use. */
#ifndef SYMBOLS_ELF_SPLIT_UNITS_H
#define SYMBOLS_ELF_SPLIT_UNITS_H

#include <elfutils/libdw.h>

#include "base/interner.h"
#include "base/memory.h"

/* Set the first, and zero the rest. */
struct split_units {
    const char *path; /* of the file that has the skeletons; may be NULL */

    struct interner unit_index; /* a skeleton's offset, to its place in `units` */
    ARRAY(Dwarf_Die) units;
    struct interner view_index; /* a directory, to its place in `views` */
    ARRAY(struct split_view) views;
};

/* The unit that has a skeleton's entries; for any other unit, or if there is no such file, itself.
 */
Dwarf_Die split_units_resolve(struct split_units *splits, Dwarf_Die *unit);

void split_units_release(struct split_units *splits);

#endif
