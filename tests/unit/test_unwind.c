/* The unwinder on made-up rules and stacks. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own */
#include <dwarf.h>

#include "forge.h"
#include "symbols/unwind/expression.h"

#define SP 0x7000
#define OPS(...) (Dwarf_Op[]){__VA_ARGS__}, COUNT_OF(((Dwarf_Op[]){__VA_ARGS__}))
#define FAILS 0xbad

static struct unwinder x86_64_at(uint64_t pc, uint64_t fp, struct span stack)
{
    struct unwinder unwinder;
    assert_true(unwinder_start(&unwinder,
                               architecture_find(span_of("x86_64"), PERF_SAMPLE_REGS_ABI_64),
                               7 << 6, WORDS(fp, SP, pc).data, stack));
    return unwinder;
}

static uint64_t evaluate(uint64_t pc, const Dwarf_Op *operations, size_t count)
{
    struct span stack = WORDS(0x1122334455667788);
    struct unwinder unwinder = x86_64_at(pc, 0, stack);
    uint64_t result;
    bool is_value;
    return expression_evaluate(&unwinder, operations, count, NULL, &result, &is_value) ? result
                                                                                       : FAILS;
}

static void the_expression_of_a_plt_follows_the_push(void **state)
{
    (void)state;
    for (uint64_t pc = 0x1020; pc < 0x1030; pc++)
        assert_int_equal(
            evaluate(pc, OPS({DW_OP_breg7, 8}, {DW_OP_breg16}, {DW_OP_lit15}, {DW_OP_and},
                             {DW_OP_lit11}, {DW_OP_ge}, {DW_OP_lit3}, {DW_OP_shl}, {DW_OP_plus})),
            pc % 16 < 11 ? SP + 8 : SP + 16);
}

static void operations_do_as_dwarf_says(void **state)
{
    (void)state;
    assert_int_equal(evaluate(0, OPS({DW_OP_breg7}, {DW_OP_deref_size, 2})), 0x7788);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit9}, {DW_OP_lit2}, {DW_OP_swap}, {DW_OP_minus})), -7);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit9}, {DW_OP_neg}, {DW_OP_lit2}, {DW_OP_div})), -4);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit1}, {DW_OP_lit2}, {DW_OP_lit3}, {DW_OP_rot},
                                     {DW_OP_drop}, {DW_OP_minus})),
                     3 - 1);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit5}, {DW_OP_dup, 0, 0, 1}, {DW_OP_bra, 1, 0, 2},
                                     {DW_OP_neg, 0, 0, 5}, {DW_OP_plus_uconst, 2, 0, 6})),
                     7);
}

static void damaged_expressions_fail(void **state)
{
    (void)state;
    assert_int_equal(evaluate(0, OPS({DW_OP_skip, (uint64_t)-3})), FAILS);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit1}, {DW_OP_skip, (uint64_t)-4, 0, 1})), FAILS);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit1}, {DW_OP_lit0}, {DW_OP_div})), FAILS);
    assert_int_equal(evaluate(0, OPS({DW_OP_lit1}, {DW_OP_plus})), FAILS);
    assert_int_equal(evaluate(0, OPS({DW_OP_breg7, 1}, {DW_OP_deref})), FAILS);
    assert_int_equal(evaluate(0, OPS({DW_OP_breg3})), FAILS);
    assert_int_equal(evaluate(0, OPS({DW_OP_call_frame_cfa})), FAILS);
}

static void frame_pointers_end_at_a_loop_or_where_the_bytes_do(void **state)
{
    (void)state;
    struct span looping = WORDS(SP + 16, 0x2000, SP, 0x3000);
    struct unwinder unwinder = x86_64_at(0x1000, SP, looping);
    assert_true(unwinder_step(&unwinder, &no_rule) && unwinder_step(&unwinder, &no_rule));
    assert_int_equal(unwinder_pc(&unwinder), 0x3000);
    assert_false(unwinder_step(&unwinder, &no_rule));
    assert_false(unwinder.ran_out);

    unwinder = x86_64_at(0x1000, SP + 24, looping);
    assert_false(unwinder_step(&unwinder, &no_rule));
    assert_true(unwinder.ran_out);
}

static void a_trampoline_is_left_from_each_of_its_instructions(void **state)
{
    (void)state;
    struct span stack = WORDS(0x9000, 0x2000);
    const struct {
        uint64_t sp, fp, callers_fp;
    } moments[] = {{SP + 8, 5, 5}, {SP, 5, 5}, {SP, SP, 0x9000}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        struct unwinder unwinder = x86_64_at(0x1000, moments[i].fp, stack);
        const struct architecture *x86_64 = unwinder.architecture;
        unwinder.registers[x86_64->sp] = moments[i].sp;
        assert_true(unwinder_step(&unwinder, &trampoline_rule));
        assert_int_equal(unwinder_pc(&unwinder), 0x2000);
        assert_int_equal(unwinder.registers[x86_64->sp], SP + 16);
        assert_int_equal(unwinder.registers[x86_64->fp], moments[i].callers_fp);
    }
}

static void arm64_returns_through_a_signed_link_register(void **state)
{
    (void)state;
    const struct architecture *arm64 =
        architecture_find(span_of("aarch64"), PERF_SAMPLE_REGS_ABI_64);
    struct span registers = WORDS(0, 0x002a000000402000, SP, 0x401000); /* x29, x30, sp and pc */
    uint64_t mask = (uint64_t)15 << 29;
    const struct rule stub = {RULE_STUB};
    assert_int_equal(unsaved_return_address(arm64, &stub, mask, registers.data), 0x402000);
    assert_int_equal(unsaved_return_address(arm64, &no_rule, mask, registers.data), 0);

    struct unwinder unwinder;
    assert_true(unwinder_start(&unwinder, arm64, mask, registers.data, span_of(NULL)));
    assert_true(unwinder_step(&unwinder, &stub));
    assert_int_equal(unwinder_pc(&unwinder), 0x402000);
    assert_false(unwinder_step(&unwinder, &stub));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_expression_of_a_plt_follows_the_push),
        cmocka_unit_test(operations_do_as_dwarf_says),
        cmocka_unit_test(damaged_expressions_fail),
        cmocka_unit_test(frame_pointers_end_at_a_loop_or_where_the_bytes_do),
        cmocka_unit_test(a_trampoline_is_left_from_each_of_its_instructions),
        cmocka_unit_test(arm64_returns_through_a_signed_link_register),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
