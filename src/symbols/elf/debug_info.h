/* symbols/elf/debug_info.h: the inlined calls and the source lines at an address.
 * A unit is read when it is first hit, and a function's inlined calls likewise. Damaged DWARF gives
 * fewer answers. Not safe for concurrent use. */
#ifndef SYMBOLS_ELF_DEBUG_INFO_H
#define SYMBOLS_ELF_DEBUG_INFO_H

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "base/memory.h"

/* One of the functions that an address is in, and where in its source. Strings last as long as
 * their source does. */
struct source_place {
    const char *function;         /* mangled or not; NULL for the one that is not inlined */
    const char *full_name;        /* what `function` leaves out, unless it is mangled; or NULL */
    const char *directory, *file; /* NULL if not known; the first is for a relative `file` */
    uint32_t line;
};

typedef ARRAY(struct source_place) source_places;

struct debug_info;

/* Borrows `dwarf` and the path of its file, which may be NULL. */
struct debug_info *debug_info_new(Dwarf *dwarf, const char *path, bool with_lines);
void debug_info_free(struct debug_info *info);

/* Replaces *places with at least one, the outermost first. */
void debug_info_find(struct debug_info *info, uint64_t address, source_places *places);

#endif
