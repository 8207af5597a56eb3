/* symbols/unwind/unwind.h: walk up a stack, from the registers and the bytes saved with a sample.
 * Nothing outside those bytes is read, and no walk goes on for ever. */
#ifndef SYMBOLS_UNWIND_UNWIND_H
#define SYMBOLS_UNWIND_UNWIND_H

#include "symbols/unwind/rules.h"

/* A walk, standing in one frame. */
struct unwinder {
    const struct architecture *architecture;
    uint64_t registers[MAX_REGISTERS];
    uint64_t known; /* a bit for each register */
    bool at_return; /* the pc is a return address */
    size_t steps;

    struct span stack;
    uint64_t stack_address;
    bool ran_out; /* the last step needed bytes from beyond `stack` */
};

/* `values` has 8 bytes for each bit of `mask`, as in a sample; `stack` starts at the stack pointer.
 * False if the program counter or the stack pointer is not among them. */
bool unwinder_start(struct unwinder *unwinder, const struct architecture *architecture,
                    uint64_t mask, const char *values, struct span stack);

static inline uint64_t unwinder_pc(const struct unwinder *unwinder)
{
    return unwinder->registers[unwinder->architecture->pc];
}

/* Moves to the caller by the rule for this frame. False at the end of the stack, for any cause. */
bool unwinder_step(struct unwinder *unwinder, const struct rule *rule);

/* Where a call leaves the return address in a register, the frame pointers miss the caller of a
 * function that has not saved it. Returns that address, or 0 if the rule says it is saved. */
uint64_t unsaved_return_address(const struct architecture *architecture, const struct rule *rule,
                                uint64_t mask, const char *values);

/* For expressions. Both fail on what is not known. */
static inline bool unwinder_register(const struct unwinder *unwinder, uint64_t number,
                                     uint64_t *value)
{
    if (number >= MAX_REGISTERS || !(unwinder->known >> number & 1))
        return false;
    *value = unwinder->registers[number];
    return true;
}

#define MAX_STACK_BYTES ((uint64_t)8 << 20) /* an address further up is not on this stack */

static inline bool unwinder_read(struct unwinder *unwinder, uint64_t address, size_t size,
                                 uint64_t *value)
{
    uint64_t offset = address - unwinder->stack_address;
    if (offset > unwinder->stack.size || size > unwinder->stack.size - offset) {
        unwinder->ran_out |= offset < MAX_STACK_BYTES;
        return false;
    }
    *value = 0;
    if (size == sizeof *value)
        memcpy(value, unwinder->stack.data + offset, sizeof *value);
    else
        memcpy(value, unwinder->stack.data + offset, size); /* all three are little-endian */
    return true;
}

#endif
