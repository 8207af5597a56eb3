/* Address spaces against a model that has one entry for each address. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own */

#include "read/perf_data/address_space.h"

#define ADDRESSES 64

struct model {
    struct region at[ADDRESSES];
};

static void assert_agree(const struct address_space *space, const struct model *model)
{
    for (uint64_t address = 0; address < ADDRESSES; address++) {
        const struct region *found = address_space_find(space, address);
        assert_ptr_equal(found ? found->dso : NULL, model->at[address].dso);
        if (found)
            assert_int_equal(found->bias, model->at[address].bias);
    }
}

static void mappings_replace_what_they_overlap_and_leave_snapshots_alone(void **state)
{
    (void)state;
    static uint64_t dsos[3];
    unsigned seed = 1;
    struct address_space *space = NULL;
    struct model model = {0};
    for (int i = 0; i < 5000; i++) {
        struct address_space *snapshot = i % 3 ? NULL : address_space_share(space);
        struct model before = model;
        uint64_t start = (uint64_t)rand_r(&seed) % ADDRESSES;
        uint64_t end = start + (uint64_t)rand_r(&seed) % (i % 7 ? 6 : 40);
        struct region region = {start, MIN(end, ADDRESSES), (uint64_t)rand_r(&seed) % 2,
                                (struct dso *)&dsos[rand_r(&seed) % 3]};
        address_space_map(&space, region);
        for (uint64_t address = region.start; address < region.end; address++)
            model.at[address] = region;

        assert_agree(space, &model);
        if (snapshot)
            assert_agree(snapshot, &before);
        address_space_release(snapshot);
    }
    address_space_release(space);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mappings_replace_what_they_overlap_and_leave_snapshots_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
