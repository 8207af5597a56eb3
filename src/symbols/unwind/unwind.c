#include "symbols/unwind/unwind.h"

#include "symbols/unwind/expression.h"

#define MAX_STEPS 8192 /* a sample holds under 64 KiB, and a frame takes at least 8 bytes */
#define RED_ZONE_BYTES 512

static uint64_t bit(unsigned number)
{
    return (uint64_t)1 << number;
}

static bool sampled_register(const struct architecture *architecture, uint64_t mask,
                             const char *values, unsigned number, uint64_t *value)
{
    uint64_t its_bit = bit(architecture->perf_numbers[number]);
    if (!(mask & its_bit))
        return false;
    size_t index = (size_t)__builtin_popcountll(mask & (its_bit - 1));
    memcpy(value, values + index * sizeof *value, sizeof *value);
    return true;
}

bool unwinder_start(struct unwinder *unwinder, const struct architecture *architecture,
                    uint64_t mask, const char *values, struct span stack)
{
    *unwinder = (struct unwinder){architecture, .stack = stack};
    for (unsigned i = 0; i < architecture->register_count; i++)
        if (sampled_register(architecture, mask, values, i, &unwinder->registers[i]))
            unwinder->known |= bit(i);
    return unwinder->known & bit(architecture->pc) &&
           unwinder_register(unwinder, architecture->sp, &unwinder->stack_address);
}

static inline bool restore(struct unwinder *unwinder, unsigned target, uint64_t address,
                           uint64_t *value)
{
    /* Compilers do not say so when an epilogue has popped a register: it is back in its place. */
    if (unwinder->stack_address - address - 1 < RED_ZONE_BYTES)
        return unwinder_register(unwinder, target, value);
    return unwinder_read(unwinder, address, unwinder->architecture->word_bytes, value);
}

/* `cfa` is NULL while it is the CFA that is sought. */
static inline bool follow(struct unwinder *unwinder, const struct recipe *recipe,
                          const uint64_t *cfa, uint64_t *value)
{
    if (cfa && recipe->kind == RECIPE_SAVED)
        return restore(unwinder, recipe->target, *cfa + (uint64_t)recipe->offset, value);
    if (recipe->kind == RECIPE_REGISTER) {
        if (!unwinder_register(unwinder, recipe->base, value))
            return false;
        *value += (uint64_t)recipe->offset;
        return true;
    }
    bool is_value;
    return expression_evaluate(unwinder, recipe->operations, recipe->operation_count, cfa, value,
                               &is_value) &&
           (is_value || !cfa || restore(unwinder, recipe->target, *value, value));
}

static bool apply(struct unwinder *unwinder, const struct recipe *cfa_recipe,
                  const struct recipe *recipes, size_t count, unsigned return_register)
{
    const struct architecture *architecture = unwinder->architecture;
    uint64_t cfa, values[MAX_REGISTERS], known = unwinder->known, pc;
    if (!follow(unwinder, cfa_recipe, NULL, &cfa))
        return false;
    for (size_t i = 0; i < count; i++) {
        values[i] = 0;
        known &= ~bit(recipes[i].target);
        if (follow(unwinder, &recipes[i], &cfa, &values[i]))
            known |= bit(recipes[i].target);
    }

    unwinder->known = known;
    unwinder->registers[architecture->sp] = cfa;
    for (size_t i = 0; i < count; i++)
        unwinder->registers[recipes[i].target] = values[i];
    if (!unwinder_register(unwinder, return_register, &pc))
        return false;
    unwinder->registers[architecture->pc] = pc & architecture->address_mask;
    return true;
}

/* The frame pointer points at the caller's frame pointer, and the return address follows it. */
static bool follow_frame_pointer(struct unwinder *unwinder)
{
    const struct architecture *architecture = unwinder->architecture;
    int64_t word = architecture->word_bytes;
    const struct recipe cfa = {
        .kind = RECIPE_REGISTER, .base = architecture->fp, .offset = 2 * word};
    const struct recipe saved[] = {{architecture->fp, RECIPE_SAVED, .offset = -2 * word},
                                   {architecture->link, RECIPE_SAVED, .offset = -word}};
    return unwinder->registers[architecture->fp] >= unwinder->registers[architecture->sp] &&
           apply(unwinder, &cfa, saved, COUNT_OF(saved), architecture->link);
}

/* As at the first instruction of any function. */
static bool leave_stub(struct unwinder *unwinder)
{
    const struct architecture *architecture = unwinder->architecture;
    bool is_pushed = architecture->link == architecture->pc;
    int64_t pushed = is_pushed ? architecture->word_bytes : 0;
    const struct recipe cfa = {.kind = RECIPE_REGISTER, .base = architecture->sp, .offset = pushed};
    const struct recipe saved = {architecture->link, RECIPE_SAVED, .offset = -pushed};
    return apply(unwinder, &cfa, &saved, is_pushed, architecture->link);
}

/* On x86-64 it is `sub $8, %rsp; call *%rcx; add $8, %rsp; ret`, or the same with a frame. All that
 * it puts on the stack is the one word that aligns it for the call, so the stack pointer tells how
 * far it has got. */
static bool leave_trampoline(struct unwinder *unwinder)
{
    const struct architecture *architecture = unwinder->architecture;
    uint64_t *sp = &unwinder->registers[architecture->sp];
    if (unwinder->registers[architecture->fp] == *sp)
        return follow_frame_pointer(unwinder);
    if (architecture->link == architecture->pc)
        *sp |= architecture->word_bytes;
    return leave_stub(unwinder);
}

static bool move(struct unwinder *unwinder, const struct rule *rule)
{
    switch (rule->kind) {
    case RULE_NONE:
        return follow_frame_pointer(unwinder);
    case RULE_STUB:
        return leave_stub(unwinder);
    case RULE_TRAMPOLINE:
        return leave_trampoline(unwinder);
    case RULE_OUTERMOST:
        return false;
    default:
        return rule->elf_machine == unwinder->architecture->elf_machine &&
               apply(unwinder, &rule->cfa, rule->recipes, rule->recipe_count,
                     rule->return_register);
    }
}

bool unwinder_step(struct unwinder *unwinder, const struct rule *rule)
{
    const uint64_t *sp = &unwinder->registers[unwinder->architecture->sp];
    uint64_t old_sp = *sp, old_pc = unwinder_pc(unwinder);
    unwinder->ran_out = false;
    if (++unwinder->steps > MAX_STEPS || !move(unwinder, rule) || !unwinder_pc(unwinder))
        return false;

    /* A caller's frame lies further up. Only a function that was interrupted may have none, and
     * only a signal may change stacks. */
    bool had_no_frame = *sp == old_sp && !unwinder->at_return && unwinder_pc(unwinder) != old_pc;
    unwinder->at_return = rule->kind != RULE_SIGNAL;
    return *sp > old_sp || had_no_frame || (rule->kind == RULE_SIGNAL && *sp != old_sp);
}

uint64_t unsaved_return_address(const struct architecture *architecture, const struct rule *rule,
                                uint64_t mask, const char *values)
{
    uint64_t address;
    if ((rule->kind != RULE_CALL && rule->kind != RULE_STUB) ||
        rule_restores(rule, architecture->link))
        return 0;
    return sampled_register(architecture, mask, values, architecture->link, &address)
               ? address & architecture->address_mask
               : 0;
}
