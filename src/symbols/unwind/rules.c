#include "symbols/unwind/rules.h"

#include <dwarf.h>

#include "base/interner.h"
#include "symbols/elf/debug_file.h"
#include "symbols/elf/plt.h"
#include "symbols/go/go_table.h"

const struct rule no_rule = {RULE_NONE}, trampoline_rule = {RULE_TRAMPOLINE},
                  outermost_rule = {RULE_OUTERMOST};
static const struct rule stub_rule = {RULE_STUB};

struct rules {
    const struct provenance *provenance;
    const struct identity *identity;
    struct elf_file *file;
    struct plt plt;
    Dwarf_CFI *eh_frame;
    bool is_go, has_go_table, debug_file_was_sought;
    struct go_module go;
    struct debug_file debug_file;

    struct arena storage;
    struct interner index; /* an offset, to its place in `decoded` */
    struct interner by_contents;
    ARRAY(const struct rule *) decoded, distinct;
};

struct rules *rules_new(struct elf_file *file, const struct provenance *provenance,
                        const struct identity *identity)
{
    struct rules *rules = NEW(struct rules, 1);
    *rules = (struct rules){provenance, identity, file, .eh_frame = dwarf_getcfi_elf(file->elf)};
    plt_init(&rules->plt, file);
    rules->is_go = elf_file_section(file, ".go.buildinfo", &(GElf_Shdr){0}) != NULL;
    rules->has_go_table = rules->is_go && go_module_find(file, &rules->go);
    return rules;
}

void rules_free(struct rules *rules)
{
    if (!rules)
        return;
    free(rules->decoded.items);
    free(rules->distinct.items);
    interner_release(&rules->by_contents);
    interner_release(&rules->index);
    arena_release(&rules->storage);
    debug_file_close(&rules->debug_file);
    dwarf_cfi_end(rules->eh_frame);
    plt_release(&rules->plt);
    elf_file_close(rules->file);
    free(rules);
}

const struct elf_file *rules_file(const struct rules *rules)
{
    return rules->file;
}

bool rules_are_of_go(const struct rules *rules)
{
    return rules->is_go;
}

/* libdw gives every rule as an expression. The three that nearly all code uses are spared the
 * interpreter: "bregx BASE OFFSET" for the CFA, "regx BASE", and "call_frame_cfa [plus_uconst N]".
 */
static struct recipe recipe_from(struct rules *rules, const Dwarf_Op *operations, size_t count,
                                 bool is_cfa)
{
    const Dwarf_Op *first = &operations[0];
    if (count == 1 && first->atom == (is_cfa ? DW_OP_bregx : DW_OP_regx) &&
        first->number < MAX_REGISTERS)
        return (struct recipe){.kind = RECIPE_REGISTER,
                               .base = (uint8_t)first->number,
                               .offset = is_cfa ? (int64_t)first->number2 : 0};
    if (!is_cfa && first->atom == DW_OP_call_frame_cfa &&
        (count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst)))
        return (struct recipe){.kind = RECIPE_SAVED,
                               .offset = count == 2 ? (int64_t)operations[1].number : 0};

    Dwarf_Op *copy = arena_alloc(&rules->storage, count * sizeof *copy);
    memcpy(copy, operations, count * sizeof *copy);
    return (struct recipe){
        .kind = RECIPE_EXPRESSION, .operation_count = (uint32_t)count, .operations = copy};
}

/* A binary has a few hundred different rules, which fit the processor's cache if each is kept once.
 */
static const struct rule *keep(struct rules *rules, const struct rule *head,
                               const struct recipe *recipes)
{
    char bytes[sizeof *head + MAX_REGISTERS * sizeof *recipes];
    size_t size = sizeof *head + head->recipe_count * sizeof *recipes;
    memcpy(bytes, head, sizeof *head);
    memcpy(bytes + sizeof *head, recipes, size - sizeof *head);
    bool is_new;
    uint32_t index = interner_put(&rules->by_contents, bytes, size, &is_new)->value;
    if (is_new)
        ARRAY_PUSH(rules->distinct, memcpy(arena_alloc(&rules->storage, size), bytes, size));
    return rules->distinct.items[index];
}

static const struct rule *decode(struct rules *rules, const struct architecture *architecture,
                                 Dwarf_Frame *frame)
{
    bool is_signal;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    Dwarf_Op *operations, spare[3];
    size_t count;
    if (return_register < 0 || return_register >= architecture->register_count ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return &outermost_rule;
    struct rule head = {is_signal ? RULE_SIGNAL : RULE_CALL,
                        (uint8_t)return_register,
                        0,
                        0,
                        architecture->elf_machine,
                        recipe_from(rules, operations, count, true)};

    struct recipe recipes[MAX_REGISTERS];
    for (int i = 0; i < architecture->register_count; i++) {
        if (dwarf_frame_register(frame, i, spare, &operations, &count) != 0)
            return &outermost_rule;
        /* With no operations, a pointer means "undefined" and NULL means "unchanged". */
        if (i == return_register && !count && operations)
            return &outermost_rule;
        bool is_cfa_itself = count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
                             operations[1].atom == DW_OP_stack_value;
        if (!count || (i == architecture->sp && is_cfa_itself))
            continue;
        recipes[head.recipe_count] = recipe_from(rules, operations, count, false);
        recipes[head.recipe_count++].target = (uint8_t)i;
    }
    return keep(rules, &head, recipes);
}

static Dwarf_CFI *debug_frame_of(struct rules *rules)
{
    if (!rules->debug_file_was_sought)
        debug_file_open(&rules->debug_file, rules->provenance, rules->identity, rules->file,
                        DEBUG_FRAMES);
    rules->debug_file_was_sought = true;
    return dwarf_getcfi(rules->debug_file.dwarf);
}

/* The rule that Go's linker writes into .debug_frame, from the same table. Where a call leaves the
 * return address in a register, a function that grows the stack saves it at the bottom. */
static const struct rule *
rule_from_go_table(struct rules *rules, const struct architecture *architecture, uint64_t address)
{
    struct go_frame frame;
    if (!rules->has_go_table || !go_frame_find(&rules->go, address, &frame))
        return &no_rule;
    bool is_pushed = architecture->link == architecture->pc;
    if (frame.is_outermost && !is_pushed)
        return &outermost_rule;
    int64_t pushed = is_pushed ? architecture->word_bytes : 0, size = pushed + frame.stack_bytes;
    const struct rule head = {
        .kind = RULE_CALL,
        .return_register = architecture->link,
        .recipe_count = size > 0,
        .elf_machine = architecture->elf_machine,
        .cfa = {.kind = RECIPE_REGISTER, .base = architecture->sp, .offset = size},
    };
    const struct recipe saved = {architecture->link, RECIPE_SAVED,
                                 .offset = is_pushed ? -pushed : -size};
    return keep(rules, &head, &saved);
}

static const struct rule *look_up(struct rules *rules, const struct architecture *architecture,
                                  uint64_t offset)
{
    uint64_t address;
    Dwarf_Frame *frame;
    if (!elf_file_address(rules->file, offset, &address))
        return &no_rule;
    if (dwarf_cfi_addrframe(rules->eh_frame, address, &frame) != 0 &&
        dwarf_cfi_addrframe(debug_frame_of(rules), address, &frame) != 0)
        return plt_contains(&rules->plt, address)
                   ? &stub_rule
                   : rule_from_go_table(rules, architecture, address);
    const struct rule *rule = decode(rules, architecture, frame);
    free(frame);
    return rule;
}

const struct rule *rules_find(struct rules *rules, const struct architecture *architecture,
                              uint64_t offset)
{
    if (rules->file->machine != architecture->elf_machine)
        return &no_rule;
    bool is_new;
    uint32_t index = interner_put(&rules->index, &offset, sizeof offset, &is_new)->value;
    if (is_new) {
        const struct rule *rule = look_up(rules, architecture, offset);
        ARRAY_PUSH(rules->decoded, rule);
    }
    return rules->decoded.items[index];
}
