#include "symbols/unwind/expression.h"

#include <dwarf.h>

#define MAX_OPERANDS 64
#define MAX_OPERATIONS 256 /* carried out: an expression can jump back */
#define JUMP_BYTES 3       /* a jump's distance counts from its own end */

struct evaluation {
    struct unwinder *unwinder;
    const uint64_t *cfa;
    uint64_t operands[MAX_OPERANDS];
    size_t depth;
    bool failed, is_value;
};

static void push(struct evaluation *state, uint64_t value)
{
    if (state->depth < MAX_OPERANDS)
        state->operands[state->depth++] = value;
    else
        state->failed = true;
}

static uint64_t peek(struct evaluation *state, uint64_t below_top)
{
    if (below_top < state->depth)
        return state->operands[state->depth - 1 - below_top];
    state->failed = true;
    return 0;
}

static uint64_t pop(struct evaluation *state)
{
    uint64_t value = peek(state, 0);
    state->depth -= state->depth > 0;
    return value;
}

static void push_register(struct evaluation *state, uint64_t number, uint64_t offset)
{
    uint64_t value = 0;
    state->failed |= !unwinder_register(state->unwinder, number, &value);
    push(state, value + offset);
}

static void dereference(struct evaluation *state, uint64_t size)
{
    uint64_t value = 0;
    state->failed |=
        size > sizeof value || !unwinder_read(state->unwinder, pop(state), size, &value);
    push(state, value);
}

/* Moves the top operand down, under the `count` - 1 that were below it. */
static void rotate(struct evaluation *state, size_t count)
{
    uint64_t top = peek(state, 0);
    peek(state, count - 1);
    if (state->failed)
        return;
    uint64_t *lowest = &state->operands[state->depth - count];
    memmove(lowest + 1, lowest, (count - 1) * sizeof *lowest);
    *lowest = top;
}

static uint64_t calculate(struct evaluation *state, unsigned atom, uint64_t a, uint64_t b)
{
    int64_t signed_a = (int64_t)a, signed_b = (int64_t)b;
    // clang-format off
    switch (atom) {
    case DW_OP_and:   return a & b;
    case DW_OP_or:    return a | b;
    case DW_OP_xor:   return a ^ b;
    case DW_OP_plus:  return a + b;
    case DW_OP_minus: return a - b;
    case DW_OP_mul:   return a * b;
    case DW_OP_shl:   return b < 64 ? a << b : 0;
    case DW_OP_shr:   return b < 64 ? a >> b : 0;
    case DW_OP_shra:  return (uint64_t)(signed_a >> MIN(b, 63));
    case DW_OP_eq:    return a == b;
    case DW_OP_ne:    return a != b;
    case DW_OP_lt:    return signed_a < signed_b;
    case DW_OP_le:    return signed_a <= signed_b;
    case DW_OP_gt:    return signed_a > signed_b;
    case DW_OP_ge:    return signed_a >= signed_b;
    default:          break;
    }
    // clang-format on
    if (atom == DW_OP_mod && b)
        return a % b;
    if (atom == DW_OP_div && b)
        return signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
    state->failed = true;
    return 0;
}

/* The operations that only add an operand. */
static bool load(struct evaluation *state, const Dwarf_Op *operation)
{
    unsigned atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        push(state, atom - DW_OP_lit0);
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        push(state, operation->number);
    else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        push_register(state, atom - DW_OP_breg0, operation->number);
    else if (atom == DW_OP_bregx)
        push_register(state, operation->number, operation->number2);
    else if (atom == DW_OP_call_frame_cfa && state->cfa)
        push(state, *state->cfa);
    else if (atom == DW_OP_dup || atom == DW_OP_over)
        push(state, peek(state, atom == DW_OP_over));
    else if (atom == DW_OP_pick)
        push(state, peek(state, operation->number));
    else
        return false;
    return true;
}

static void operate(struct evaluation *state, const Dwarf_Op *operation)
{
    uint64_t top;
    switch (operation->atom) {
    case DW_OP_nop:
        break;
    case DW_OP_stack_value:
        state->is_value = true;
        break;
    case DW_OP_drop:
        pop(state);
        break;
    case DW_OP_swap:
    case DW_OP_rot:
        rotate(state, operation->atom == DW_OP_swap ? 2 : 3);
        break;
    case DW_OP_deref:
        dereference(state, state->unwinder->architecture->word_bytes);
        break;
    case DW_OP_deref_size:
        dereference(state, operation->number);
        break;
    case DW_OP_plus_uconst:
        push(state, pop(state) + operation->number);
        break;
    case DW_OP_not:
        push(state, ~pop(state));
        break;
    case DW_OP_neg:
    case DW_OP_abs:
        top = pop(state);
        push(state, operation->atom == DW_OP_neg || (int64_t)top < 0 ? -top : top);
        break;
    default:
        top = pop(state);
        push(state, calculate(state, operation->atom, pop(state), top));
    }
}

/* The index of the operation that a jump leads to; `count` if it leads past the last. */
static size_t jump(struct evaluation *state, const Dwarf_Op *operations, size_t count, size_t from)
{
    uint64_t target = operations[from].offset + JUMP_BYTES + operations[from].number;
    for (size_t i = 0; i < count; i++)
        if (operations[i].offset == target && operations[i].atom != DW_OP_call_frame_cfa)
            return i;
    state->failed |= target < operations[count - 1].offset;
    return count;
}

bool expression_evaluate(struct unwinder *unwinder, const Dwarf_Op *operations, size_t count,
                         const uint64_t *cfa, uint64_t *result, bool *is_value)
{
    struct evaluation state = {unwinder, cfa, .failed = count > MAX_OPERATIONS};
    for (size_t next = 0, done = 0; next < count && !state.failed; done++) {
        const Dwarf_Op *operation = &operations[next++];
        if (done == MAX_OPERATIONS)
            return false;
        if (operation->atom == DW_OP_skip || operation->atom == DW_OP_bra) {
            if (operation->atom == DW_OP_skip || pop(&state))
                next = jump(&state, operations, count, next - 1);
        } else if (!load(&state, operation)) {
            operate(&state, operation);
        }
    }
    *result = pop(&state);
    *is_value = state.is_value;
    return !state.failed;
}
