#include <locale.h>
#include <stdatomic.h>
#include <wchar.h>

#include "base/interner.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "check.h"

TEST(arena_memory_is_aligned_and_never_moves)
{
    struct arena arena = {0};
    enum { PIECES = 2000 };
    unsigned char *pieces[PIECES];
    size_t sizes[PIECES];
    uint64_t seed = 1;
    for (size_t i = 0; i < PIECES; i++) {
        sizes[i] = i == PIECES / 2 ? 5 << 20 : draw(&seed, 900);
        pieces[i] = memset(arena_alloc(&arena, sizes[i]), (int)(i % 251), sizes[i]);
        assert_int_equal((uintptr_t)pieces[i] % 8, 0);
    }
    for (size_t i = 0; i < PIECES; i++)
        assert_true(!sizes[i] || (pieces[i][0] == i % 251 && pieces[i][sizes[i] - 1] == i % 251));
    arena_release(&arena);
}

TEST(an_interner_gives_dense_ids_and_keeps_its_keys)
{
    struct interner table = {0};
    const char *first = interner_put(&table, "", 0, NULL)->key;
    for (int round = 0; round < 2; round++) {
        for (uint32_t key = 1; key < 100000; key++) {
            bool added;
            assert_int_equal(interner_put(&table, &key, sizeof key, &added)->value, key);
            assert_int_equal(added, round == 0);
        }
    }
    assert_ptr_equal(interner_find(&table, "", 0)->key, first);
    assert_null(interner_find(&table, "absent", 6));
    interner_release(&table);
}

TEST(keys_with_one_hash_stay_apart)
{
    struct interner table = {0};
    interner_add_hashed(&table, "main", 4, 7, 1);
    interner_add_hashed(&table, "mail", 4, 7, 2);
    assert_int_equal(interner_find_hashed(&table, "mail", 4, 7)->value, 2);
    assert_int_equal(interner_find_hashed(&table, "main", 4, 7)->value, 1);
    assert_null(interner_find_hashed(&table, "mai", 3, 7));
    interner_release(&table);
}

TEST(numbers_are_refused_past_64_bits)
{
    uint64_t number = 0;
    assert_true(span_to_u64(span_of("18446744073709551615"), &number));
    assert_true(number == UINT64_MAX);
    assert_false(span_to_u64(span_of("18446744073709551616"), &number));
    assert_false(span_to_u64(span_of(""), &number));
    assert_false(span_to_u64(span_of("1x"), &number));
}

TEST(utf8_agrees_with_the_c_library)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        skip();
    uint64_t seed = 2;
    for (int i = 0; i < 200000; i++) {
        char bytes[4] = {(char)(0x70 + draw(&seed, 0x90))};
        for (size_t k = 1; k < sizeof bytes; k++)
            bytes[k] = (char)(0x78 + draw(&seed, 0x50));
        wchar_t code = 0;
        size_t available = 1 + draw(&seed, 4),
               size = mbrtowc(&code, bytes, available, &(mbstate_t){0});
        assert_int_equal(utf8_size((struct span){bytes, available}),
                         size <= 4 && code <= 0x10ffff ? size : 0);
    }
}

static void add_thread(void *sum, size_t thread)
{
    *(atomic_size_t *)sum += (size_t)1 << thread;
}

TEST(each_thread_runs_once_and_the_shares_cover_all)
{
    atomic_size_t sum = 0;
    parallel_run(5, add_thread, &sum);
    assert_int_equal(sum, 31);
    assert_int_equal(parallel_share(17, 0, 5), 0);
    assert_int_equal(parallel_share(17, 5, 5), 17);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_memory_is_aligned_and_never_moves),
        cmocka_unit_test(an_interner_gives_dense_ids_and_keeps_its_keys),
        cmocka_unit_test(keys_with_one_hash_stay_apart),
        cmocka_unit_test(numbers_are_refused_past_64_bits),
        cmocka_unit_test(utf8_agrees_with_the_c_library),
        cmocka_unit_test(each_thread_runs_once_and_the_shares_cover_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
