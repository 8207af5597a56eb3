/* The choice among symbols, and their names. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own */

#include "base/radix.h"
#include "symbols/demangle.h"
#include "symbols/symbol_table.h"

static void names_are_demangled_as_perf_does_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"_ZN4loom5weaveIiEEvT_", "loom::weave<int>"},
        {"_ZN4loom4spinEv.cold", "loom::spin"},
        {"_ZN6quarry4sift17hda80361b2edb6708E", "quarry::sift"},
        {"camlStdlib__List__$40_123", "Stdlib.List.@_123"},
        {"caml_alloc", "caml_alloc"},
        {"Ljava/lang/String;find([[BLjava/util/Map;I)Z",
         "java.lang.String.find(byte[][], java.util.Map, int)"},
        {"Lazy;(Q)", "Lazy;(Q)"},
        {"main.(*Loom).Weave", "main.(*Loom).Weave"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer name = {0};
        demangle_as_perf(cases[i][0], &name);
        assert_string_equal(buffer_text(&name), cases[i][1]);
        buffer_release(&name);
    }
}

static void aliases_ends_and_nesting(void **state)
{
    (void)state;
    static const struct symbol symbols[] = {
        {500, 0, "outer", 100, BINDING_GLOBAL},
        {520, 0, "inner", 10, BINDING_LOCAL},
        {100, 0, "weak", 10, BINDING_WEAK},
        {100, 0, "__local", 10, BINDING_LOCAL},
        {200, 0, "__underscored", 10},
        {200, 0, "short", 10},
        {200, 0, "longer", 10},
        {300, 0, "sized", 10},
        {300, 0, "label", 900, BINDING_GLOBAL, true},
        {400, 0, "bounded", 20, BINDING_LOCAL, true},
    };
    static const struct {
        uint64_t address;
        const char *name;
    } cases[] = {{99, ""},       {100, "__local"}, {110, ""}, {209, "longer"},
                 {399, "label"}, {419, "bounded"}, {420, ""}, {525, "inner"},
                 {530, "outer"}, {600, ""}};
    struct symbol_table table = {0};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        ARRAY_PUSH(table.symbols, symbols[i]);
    symbol_table_seal(&table);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const struct symbol *found = symbol_table_find(&table, cases[i / 2].address);
        assert_string_equal(found ? found->name : "", cases[i / 2].name);
    }
    symbol_table_release(&table);
}

struct item {
    uint64_t key, arrival;
};

static void the_radix_sort_is_stable(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (size_t count = 0; count < 5000; count += 1 + count / 2) {
        ARRAY(struct item) items = {0};
        uint64_t sum = 0;
        for (uint64_t i = 0; i < count; i++) {
            ARRAY_PUSH(items, (struct item){(uint64_t)(rand_r(&seed) % 99) << count % 58, i});
            sum += i * items.items[i].key;
        }
        ARRAY_RADIX_SORT(items);
        for (size_t i = 0; i < count; i++) {
            const struct item *item = &items.items[i];
            assert_true(!i || item[-1].key < item->key ||
                        (item[-1].key == item->key && item[-1].arrival < item->arrival));
            sum -= item->arrival * item->key;
        }
        assert_int_equal(sum, 0);
        free(items.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_demangled_as_perf_does_it),
        cmocka_unit_test(aliases_ends_and_nesting),
        cmocka_unit_test(the_radix_sort_is_stable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
