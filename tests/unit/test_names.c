#include "base/escape.h"
#include "query/short_name.h"
#include "read/perf_script/frame_line.h"

#include "check.h"

TEST(short_names_keep_what_is_part_of_a_name)
{
    static const char *const cases[][2] = {
        {"Warp<double>::tension(std::vector<int, std::allocator<int> > const&) const",
         "Warp::tension"},
        {"void loom::call<void (*)()>(void (*)())", "loom::call"},
        {"(anonymous namespace)::Knot::operator()(int) const &",
         "(anonymous namespace)::Knot::operator()"},
        {"loom::(anonymous namespace)::mend(char (&) [8]) [clone .isra.0]",
         "loom::(anonymous namespace)::mend [clone .isra.0]"},
        {"std::operator<< <char>(std::ostream&, char)", "std::operator<<"},
        {"Yarn::operator<(Yarn const&)", "Yarn::operator<"},
        {"Ptr<Yarn>::operator->() const", "Ptr::operator->"},
        {"sort<&Yarn::operator>>()", "sort<&Yarn::operator>>()"}, /* not closed, so left alone */
        {"main::{lambda(int)#1}::operator()(int) const", "main::{lambda#1}::operator()"},
        {"int Yarn::pull<int>(int) yarn.h:7", "Yarn::pull yarn.h:7"},
        {"<Pit as Fn(u8) -> u8>::dig", "<Pit as Fn -> u8>::dig"},
        {"main.Map[go.shape.struct { f func(int) int }]", "main.Map"},
        {"JS:*pull /srv/a(b) c.js:3", "JS:*pull /srv/a c.js:3"},
        {"cooperator(int)", "cooperator"},
        {"reed.(*Comb).Beat", "reed.(*Comb).Beat"},
        {"main.Map[go.shape.int,go.shape.[]string].func1", "main.Map.func1"},
        {"<Pit<[u8; 4]> as Dig>::dig", "<Pit as Dig>::dig"},
        {"core::ptr::drop_in_place::<fn() -> u8>", "core::ptr::drop_in_place"},
        {"Lcom/example/Loom;::<init>", "Lcom/example/Loom;::<init>"},
        {"void Loom.dye(int, java.lang.String[])", "Loom.dye"},
        {"StubRoutines (2)", "StubRoutines (2)"},
        {"hg:<module>", "hg:<module>"},
        {"py::<genexpr>:/a.py", "py::<genexpr>:/a.py"},
        {"Foo::<Main>b__0(int)", "Foo::<Main>b__0"},
        {"[libdye (copy).so]", "[libdye (copy).so]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer name = {0};
        buffer_append(&name, span_of(cases[i][0]));
        shorten_name(&name);
        assert_string_equal(buffer_text(&name), cases[i][1]);
        buffer_release(&name);
    }
}

/* A blank in the tab's place takes the path that has no shortcut. */
TEST(the_usual_address_is_read_as_any_other)
{
    uint64_t seed = 3;
    for (int i = 0; i < 200000; i++) {
        char line[24], twin[sizeof line];
        size_t blanks = draw(&seed, 17);
        for (size_t k = 1; k < sizeof line; k++)
            line[k] = k <= blanks || k == 17 ? ' ' : "0123456789abcdef"[draw(&seed, 16)];
        line[1 + draw(&seed, sizeof line - 1)] = " 0fg/`:\t"[draw(&seed, 8)];
        line[0] = '\t';
        memcpy(twin, line, sizeof line);
        twin[0] = ' ';
        struct span quick = frame_line_address((struct span){line, sizeof line});
        struct span slow = frame_line_address((struct span){twin, sizeof twin});
        assert_int_equal(quick.size, slow.size);
        assert_int_equal(quick.data - line, slow.data - twin);
    }
}

static void assert_escaped(void (*escape)(struct buffer *, struct span), const char *text,
                           const char *expected)
{
    struct buffer out = {0};
    escape(&out, span_of(text));
    assert_string_equal(buffer_text(&out), expected);
    buffer_release(&out);
}

TEST(text_stays_text)
{
    assert_escaped(escape_json, "a\"\\\n</\xff\xc3\xa9\xc2\x9b",
                   "\"a\\\"\\\\\\u000a\\u003c/\xef\xbf\xbd\xc3\xa9\\u009b\"");
    assert_escaped(escape_csv, "=SUM(A1,\"x\")", "\"'=SUM(A1,\"\"x\"\")\"");
    assert_escaped(escape_csv, " -[Yarn pull]", "' -[Yarn pull]");
    assert_escaped(escape_csv, "\t@a\r\n", "'\\x09@a\\x0d\\x0a");
    assert_escaped(escape_csv, "plain", "plain");
}

TEST(decimals_are_exact)
{
    struct buffer out = {0};
    append_decimal(&out, 5, 3);
    append_decimal(&out, UINT64_MAX, 9);
    append_number(&out, 0);
    assert_string_equal(buffer_text(&out), "0.005"
                                           "18446744073.709551615"
                                           "0");
    buffer_release(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_names_keep_what_is_part_of_a_name),
        cmocka_unit_test(the_usual_address_is_read_as_any_other),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(decimals_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
