#include "symbols/unwind/code.h"

#include "base/interner.h"
#include "symbols/unwind/extents.h"
#include "symbols/unwind/instruction.h"

/* What the call-frame information says of one instruction. */
enum stack_use {
    STACK_UNTOLD,
    STACK_AS_CALLED, /* the return address is where the call left it, with nothing below */
    STACK_GROWN,     /* with or without a frame */
    STACK_FRAMED,
};

struct code {
    const struct elf_file *file;
    struct rules *rules;
    const struct architecture *architecture;
    struct extents extents;
    struct linkage linkage;

    struct arena storage;
    struct interner index; /* a function's start, to its place in `routines` */
    ARRAY(const struct routine *) routines;
    ARRAY(struct destination) exits; /* of the one that is being read */
};

struct code *code_new(struct rules *rules, const struct architecture *architecture)
{
    const struct elf_file *file = rules_file(rules);
    if (file->machine != architecture->elf_machine)
        return NULL;
    struct code *code = NEW(struct code, 1);
    *code = (struct code){file, rules, architecture};
    extents_init(&code->extents, file);
    linkage_init(&code->linkage, file);
    return code;
}

void code_free(struct code *code)
{
    if (!code)
        return;
    free(code->exits.items);
    free((void *)code->routines.items);
    interner_release(&code->index);
    arena_release(&code->storage);
    linkage_release(&code->linkage);
    extents_release(&code->extents);
    free(code);
}

static struct instruction decode(const struct code *code, uint64_t address, uint64_t end)
{
    return instruction_at(code->file->machine, elf_file_bytes(code->file, address, end - address),
                          address);
}

static struct destination destination_of(struct code *code, struct instruction instruction)
{
    return instruction.slot ? linkage_follow_slot(&code->linkage, instruction.slot)
                            : linkage_follow_target(&code->linkage, instruction.target);
}

static enum stack_use stack_use_at(struct code *code, uint64_t address)
{
    const struct architecture *architecture = code->architecture;
    uint64_t offset;
    if (plt_contains(&code->linkage.plt, address))
        return STACK_AS_CALLED;
    if (!elf_file_offset(code->file, address, &offset))
        return STACK_UNTOLD;
    const struct rule *rule = rules_find(code->rules, architecture, offset);
    bool is_pushed = architecture->link == architecture->pc;
    if (rule->kind == RULE_SIGNAL && is_pushed) /* only arm64's kernel gives a signal a frame */
        return STACK_AS_CALLED;
    if (rule->kind != RULE_CALL)
        return STACK_UNTOLD;
    if (rule->cfa.kind != RECIPE_REGISTER || rule->cfa.base == architecture->fp)
        return STACK_FRAMED;
    bool is_as_called = is_pushed ? rule->cfa.base == architecture->sp &&
                                        rule->cfa.offset == architecture->word_bytes
                                  : !rule_restores(rule, architecture->link);
    return is_as_called ? STACK_AS_CALLED : STACK_GROWN;
}

/* Empty for code that has no call-frame information, since its tail calls cannot be told. */
static struct extent extent_at(struct code *code, uint64_t address)
{
    return stack_use_at(code, address) != STACK_UNTOLD ? extents_find(&code->extents, address)
                                                       : (struct extent){0};
}

/* A jump through a register is a tail call only once the function has left the stack as it found
 * it. Before that, it is a switch. */
static bool leaves_function(struct code *code, struct instruction jump, uint64_t address,
                            struct extent extent)
{
    if (jump.target)
        return jump.target < extent.start || jump.target >= extent.end;
    enum stack_use use = stack_use_at(code, address);
    return use == STACK_AS_CALLED || use == STACK_UNTOLD;
}

static const struct routine *read_routine(struct code *code, struct extent extent)
{
    struct routine head = {0};
    elf_file_offset(code->file, extent.start, &head.offset);
    code->exits.count = 0;
    for (uint64_t address = extent.start; address < extent.end;) {
        struct instruction instruction = decode(code, address, extent.end);
        if (!instruction.size) {
            ARRAY_PUSH(code->exits, (struct destination){0});
            break;
        }
        head.sets_frame |= instruction.kind == INSTRUCTION_SETS_FRAME;
        head.makes_calls |= instruction.kind == INSTRUCTION_CALL;
        if (instruction.kind == INSTRUCTION_JUMP &&
            leaves_function(code, instruction, address, extent))
            ARRAY_PUSH(code->exits, destination_of(code, instruction));
        address += instruction.size;
    }

    head.exit_count = code->exits.count;
    struct routine *routine =
        arena_alloc(&code->storage, sizeof head + head.exit_count * sizeof *head.exits);
    *routine = head;
    for (size_t i = 0; i < head.exit_count; i++)
        routine->exits[i] = code->exits.items[i];
    return routine;
}

static const struct routine *routine_in(struct code *code, struct extent extent)
{
    bool is_new;
    uint32_t index = interner_put(&code->index, &extent.start, sizeof extent.start, &is_new)->value;
    if (is_new) {
        const struct routine *routine = read_routine(code, extent);
        ARRAY_PUSH(code->routines, routine);
    }
    return code->routines.items[index];
}

const struct routine *code_routine(struct code *code, uint64_t address)
{
    struct extent extent = extent_at(code, address);
    return extent.end ? routine_in(code, extent) : NULL;
}

/* The kind of the first instruction from an address on that is not of a kind in `passed`, which has
 * a bit for each. */
static unsigned next_kind(const struct code *code, uint64_t address, uint64_t end, unsigned passed)
{
    struct instruction next;
    do {
        next = decode(code, address, end);
        address += next.size;
    } while (next.size && (passed >> next.kind & 1));
    return next.kind;
}

/* Whether the frame is set up before the next branch, or all that is left is to free the stack. */
static bool is_outside_body(const struct code *code, uint64_t address, uint64_t end)
{
    unsigned in_prologue = 1 << INSTRUCTION_NOP | 1 << INSTRUCTION_OTHER;
    unsigned in_epilogue = 1 << INSTRUCTION_NOP | 1 << INSTRUCTION_FREES_STACK;
    return next_kind(code, address, end, in_prologue) == INSTRUCTION_SETS_FRAME ||
           next_kind(code, address, end, in_epilogue) == INSTRUCTION_RETURN;
}

bool code_lacks_frame(struct code *code, uint64_t offset, bool is_return)
{
    uint64_t address;
    if (!elf_file_address(code->file, offset - is_return, &address))
        return false;
    enum stack_use use = stack_use_at(code, address);
    if (use != STACK_GROWN)
        return use == STACK_AS_CALLED;

    /* Go, and gcc on arm64, go on counting from the stack pointer after they have set up a frame.
     * A cold part begins with the stack grown, and may be in the frame of its function. */
    struct extent extent = extents_find(&code->extents, address);
    if (!extent.end)
        return false;
    return (!is_return && is_outside_body(code, address, extent.end)) ||
           (stack_use_at(code, extent.start) == STACK_AS_CALLED &&
            !routine_in(code, extent)->sets_frame);
}

struct destination code_call_before(struct code *code, uint64_t offset)
{
    uint64_t address;
    if (!elf_file_address(code->file, offset - LONGEST_CALL_BYTES, &address))
        return (struct destination){0};
    struct instruction call = instruction_call_before(
        code->file->machine, elf_file_bytes(code->file, address, LONGEST_CALL_BYTES),
        address + LONGEST_CALL_BYTES);
    struct destination callee = destination_of(code, call);
    if (callee.address && extent_at(code, callee.address).start != callee.address)
        callee.address = 0;
    return callee;
}

bool code_find_export(const struct code *code, const char *name, uint64_t *address)
{
    return linkage_find_export(&code->linkage, name, address);
}
