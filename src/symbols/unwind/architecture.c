#include "symbols/unwind/architecture.h"

#include <elf.h>
#include <linux/perf_event.h>

/* perf numbers them ax bx cx dx si di bp sp ip, then flags and segments, then r8 from 16. */
static const struct architecture x86_64 = {
    .elf_machine = EM_X86_64,
    .word_bytes = 8,
    .register_count = 17,
    .pc = 16,
    .sp = 7,
    .fp = 6,
    .link = 16,
    .address_mask = UINT64_MAX,
    .perf_numbers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
};

static const struct architecture x86_32 = {
    .elf_machine = EM_386,
    .word_bytes = 4,
    .register_count = 9,
    .pc = 8,
    .sp = 4,
    .fp = 5,
    .link = 8,
    .address_mask = UINT32_MAX,
    .perf_numbers = {0, 2, 3, 1, 7, 6, 4, 5, 8},
};

static const struct architecture arm64 = {
    .elf_machine = EM_AARCH64,
    .word_bytes = 8,
    .register_count = 33,
    .pc = 32,
    .sp = 31,
    .fp = 29,
    .link = 30,
    .address_mask = ((uint64_t)1 << 48) - 1,
    .perf_numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                     17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32},
};

const struct architecture *architecture_find(struct span machine, uint64_t abi)
{
    if (span_is(machine, "x86_64"))
        return abi == PERF_SAMPLE_REGS_ABI_32 ? &x86_32 : &x86_64;
    if (span_is(machine, "aarch64") && abi == PERF_SAMPLE_REGS_ABI_64)
        return &arm64;
    return NULL;
}
