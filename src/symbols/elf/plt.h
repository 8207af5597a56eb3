/* symbols/elf/plt.h: the stubs through which a binary calls into others. */
#ifndef SYMBOLS_ELF_PLT_H
#define SYMBOLS_ELF_PLT_H

#include "symbols/elf/elf_file.h"
#include "symbols/symbol_table.h"

#define PLT_SECTIONS 3

/* A slot of the global offset table, and the function whose address it gets. */
struct got_slot {
    uint64_t address;
    const char *name;  /* NULL for an indirect function of this binary, */
    uint64_t resolver; /* which has its symbol here */
};

/* Borrows the file. */
struct plt {
    const struct elf_file *file;
    struct plt_section {
        Elf_Scn *section;
        GElf_Shdr header;
    } sections[PLT_SECTIONS];
    bool slots_are_read;
    ARRAY(struct got_slot) slots;
};

void plt_init(struct plt *plt, const struct elf_file *file);
void plt_release(struct plt *plt);

bool plt_contains(const struct plt *plt, uint64_t address);

/* The symbol of the function that the stub at `address` leads to, or NULL. */
const char *plt_target(struct plt *plt, struct symbol_table *symbols, uint64_t address);

#endif
