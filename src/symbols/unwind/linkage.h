/* symbols/unwind/linkage.h: what a binary asks of the dynamic linker, and what it offers to it.
 * Addresses are link-time addresses. */
#ifndef SYMBOLS_UNWIND_LINKAGE_H
#define SYMBOLS_UNWIND_LINKAGE_H

#include "symbols/elf/plt.h"

/* Where a call or a jump leads: into this binary, or to a symbol that any binary of the process may
 * define. With neither, only the running program knew. */
struct destination {
    uint64_t address;
    const char *symbol; /* lasts as long as the file */
};

/* Borrows the file. */
struct linkage {
    const struct elf_file *file;
    struct plt plt;
    Elf_Data *symbols, *hashes, *versions; /* each may be NULL */
    size_t names_section;

    bool slots_are_read;
    uint64_t first_slot;
    ARRAY(struct destination) slots; /* of the global offset table */
};

void linkage_init(struct linkage *linkage, const struct elf_file *file);
void linkage_release(struct linkage *linkage);

/* Where a call to that address ends up, after any PLT stub. */
struct destination linkage_follow_target(struct linkage *linkage, uint64_t target);

/* Where a call through that slot of memory leads. Only the linker's own slots never change. */
struct destination linkage_follow_slot(struct linkage *linkage, uint64_t slot);

/* False unless the binary defines a function of that name for others to call. Its address is 0 if
 * it is chosen at run time. */
bool linkage_find_export(const struct linkage *linkage, const char *name, uint64_t *address);

#endif
