/* symbols/unwind/rules.h: a binary's call-frame information, decoded once for each address.
 * Where a Go program has none, the table by which it prints its own stacks stands in. */
#ifndef SYMBOLS_UNWIND_RULES_H
#define SYMBOLS_UNWIND_RULES_H

#include <elfutils/libdw.h>

#include "symbols/elf/elf_file.h"
#include "symbols/unwind/architecture.h"

/* How to find a value of the caller's. */
struct recipe {
    uint8_t target; /* the register that gets it */
    enum {
        RECIPE_SAVED,      /* in memory, `offset` bytes from the CFA */
        RECIPE_REGISTER,   /* `offset` more than the register `base` */
        RECIPE_EXPRESSION, /* as `operations` say */
    } kind : 8;
    uint8_t base, unused; /* no padding: rules are compared by their bytes */
    uint32_t operation_count;
    union {
        int64_t offset;
        const Dwarf_Op *operations;
    };
};

/* How to get from a frame to its caller's. The CFA, or canonical frame address, is the caller's
 * stack pointer. A register without a recipe keeps its value. */
struct rule {
    enum {
        RULE_NONE,       /* there is no information: the frame pointer is the best guess */
        RULE_STUB,       /* none either, but the code is a PLT stub, which has no frame */
        RULE_TRAMPOLINE, /* none either, but the code is CPython's mark for a Python function */
        RULE_OUTERMOST,
        RULE_CALL,
        RULE_SIGNAL, /* the "caller" was interrupted, so its address is no return address */
    } kind : 8;
    uint8_t return_register, recipe_count, unused;
    unsigned elf_machine;
    struct recipe cfa, recipes[];
};

extern const struct rule no_rule, trampoline_rule, outermost_rule;

static inline bool rule_restores(const struct rule *rule, unsigned target)
{
    for (size_t i = 0; i < rule->recipe_count; i++)
        if (rule->recipes[i].target == target)
            return true;
    return false;
}

struct rules;

/* Takes over `file`. The other arguments must outlive it. */
struct rules *rules_new(struct elf_file *file, const struct provenance *provenance,
                        const struct identity *identity);

/* Ends the life of its rules too. NULL is fine. */
void rules_free(struct rules *rules);

const struct elf_file *rules_file(const struct rules *rules);
bool rules_are_of_go(const struct rules *rules);

/* The rule at an offset in the file; never NULL. Not safe for concurrent use. */
const struct rule *rules_find(struct rules *rules, const struct architecture *architecture,
                              uint64_t offset);

#endif
