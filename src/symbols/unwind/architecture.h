/* symbols/unwind/architecture.h: all that unwinding needs to know of a processor.
 * Registers go by their DWARF numbers. */
#ifndef SYMBOLS_UNWIND_ARCHITECTURE_H
#define SYMBOLS_UNWIND_ARCHITECTURE_H

#include "base/span.h"

#define MAX_REGISTERS 33

struct architecture {
    unsigned elf_machine;
    uint8_t word_bytes, register_count;
    uint8_t pc, sp, fp;
    uint8_t link;          /* where a call leaves the return address; `pc` if on the stack */
    uint64_t address_mask; /* clears the signature of a return address */
    uint8_t perf_numbers[MAX_REGISTERS]; /* each register's bit in a sample's mask */
};

/* For a machine as uname names it, and a sample's PERF_SAMPLE_REGS_ABI. NULL if there is none. */
const struct architecture *architecture_find(struct span machine, uint64_t abi);

#endif
