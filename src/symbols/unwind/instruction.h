/* symbols/unwind/instruction.h: what one instruction does to the flow of control and to the frame
 * pointer, on x86-64 and arm64. */
#ifndef SYMBOLS_UNWIND_INSTRUCTION_H
#define SYMBOLS_UNWIND_INSTRUCTION_H

#include "base/span.h"

#define LONGEST_CALL_BYTES 6 /* of those with a target or a slot */

struct instruction {
    size_t size; /* 0 if the bytes are no instruction */
    enum {
        INSTRUCTION_OTHER,
        INSTRUCTION_NOP,
        INSTRUCTION_SETS_FRAME,  /* points the frame pointer into the stack */
        INSTRUCTION_FREES_STACK, /* adds a constant to the stack pointer */
        INSTRUCTION_CALL,
        INSTRUCTION_JUMP, /* on a condition or not */
        INSTRUCTION_RETURN,
    } kind;
    /* A call or a jump has its target, or else the slot of memory that holds that, or neither. */
    uint64_t target, slot;
};

/* The first instruction of `code`, which is at `address`. */
struct instruction instruction_at(unsigned elf_machine, struct span code, uint64_t address);

/* The call with a target or a slot that these few bytes end in, just before `address`; or all
 * zeros. Read backwards, x86-64's other instructions can look like one: check where it leads. */
struct instruction instruction_call_before(unsigned elf_machine, struct span code,
                                           uint64_t address);

#endif
