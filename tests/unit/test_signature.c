/* The spelling without argument lists, held to the demangler's own. */
#include "profile/naming.h"
#include "query/signature.h"
#include "symbols/demangle.h"

#include "check.h"

TEST(a_full_name_comes_to_what_an_older_perf_prints)
{
    static const char *const symbols[] = {
        "_ZNK4loom4WarpIdE7tensionERKSt6vectorIiSaIiEE",
        "_ZN4loom4callIPFvvEEEvT_.isra.0.cold",
        "_ZN12_GLOBAL__N_14KnotclEv",
        "_ZZNK4Knot3tieEvENKUliE_clEi",
        "_ZlsIcER4YarnS1_T_",
        "_ZN4YarngtERKS_",
        "_ZNKR4YarnptEv",
        "_ZNK4YarncvmEv",
        "_ZN4YarnnaEm",
        "_ZN4Yarn4nameB5cxx11Ev",
        "_Z4pullILi2EEN2ifIXltT_Li3EEE4typeEv",
        "_ZThn8_N4Yarn4pullEi.cold",
        "_ZNK4YarncvSt6vectorIiSaIiEEEv",
    };
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        struct buffer full = {0}, plain = {0}, expected = {0};
        assert_true(demangle_in_full(span_of(symbols[i]), &full));
        demangle_as_perf(symbols[i], &expected);
        assert_true(append_plain_name(buffer_span(&full), &plain));
        assert_string_equal(buffer_text(&plain), buffer_text(&expected));
        assert_false(append_plain_name(buffer_span(&expected), &plain));
        buffer_release(&full);
        buffer_release(&plain);
        buffer_release(&expected);
    }
}

TEST(other_languages_have_one_spelling)
{
    static const char *const names[] = {
        "void com.example.Loom.dye(int)",
        "Cache.cold(int)",
        "reed.(*Comb).Beat",
        "StubRoutines (2)",
        "JS:*pull /srv/a(b) yarn.js:3",
        "RegExp:a(b)",
        "[libdye (copy).so]",
        "core::drop<fn(u8)>",
        "void [Shop] Cart::Add(int32)[Optimized]",
        "()",
        ")",
        "f(",
    };
    struct buffer plain = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_false(append_plain_name(span_of(names[i]), &plain));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_name_comes_to_what_an_older_perf_prints),
        cmocka_unit_test(other_languages_have_one_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
