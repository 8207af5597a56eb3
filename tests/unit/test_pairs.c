/* The rates of the rule for pairs, which is looked at after each pair, on seeded runs of twenty
 * functions. Both runs of a pair have one speed, and each function a noise of its own. */
#include <stdio.h>

#include "analyze/runs/comparison.h"
#include "check.h"
#include "profile/collector.h"

enum { FUNCTIONS = 20, SAMPLES = 500, MOST_PAIRS = 24, TRIALS = 400 };

#define DEVIATION 0.04 /* of one function's cost, which is 0.2% of a run */

static uint64_t counts[SIDES][MOST_PAIRS][FUNCTIONS];

static void draw_pairs(uint64_t *state, double growth)
{
    for (size_t pair = 0; pair < MOST_PAIRS; pair++) {
        double speed = 1 + 0.1 * draw_normal(state);
        for (enum side side = BEFORE; side < SIDES; side++)
            for (size_t f = 0; f < FUNCTIONS; f++)
                counts[side][pair][f] =
                    (uint64_t)(SAMPLES * speed *
                               (1 + DEVIATION * draw_normal(state) +
                                (side == AFTER && !f ? growth * FUNCTIONS : 0)));
    }
}

static struct profile *profile_of_pairs(void)
{
    static const struct sample_filter no_filter;
    struct profile *profile = profile_new(SIDES * (size_t)MOST_PAIRS);
    const char *names[MOST_PAIRS];
    for (size_t i = 0; i < MOST_PAIRS; i++) {
        names[i] = profile_string(profile, (struct span){&(char){(char)('a' + i)}, 1});
        profile_frame(profile, &(struct frame){names[i]});
    }
    struct collector *collector = collector_new(profile, &no_filter, NEED_RUNS, NULL);
    struct error err;
    for (size_t run = 0; run < profile->inputs.count; run++) {
        profile->inputs.items[run].pair = names[run % MOST_PAIRS];
        collector_begin_input(collector, run);
        for (frame_id f = 0; f < FUNCTIONS; f++) {
            struct sample sample = SAMPLE_INIT;
            sample.count = counts[run / MOST_PAIRS][run % MOST_PAIRS][f];
            assert_true(collector_accepts(collector, &sample) &&
                        collector_add(collector, &sample, &f, 1, &err));
        }
        collector_end_input(collector);
    }
    collector_finish(collector);
    assert_true(profile_finish(profile, &err));
    return profile;
}

/* The first that is not inconclusive. */
static enum verdict first_verdict(double min_growth_percent)
{
    struct error err;
    struct query query = {.baseline_runs = MOST_PAIRS, .threads = 1};
    struct profile *profile = profile_of_pairs();
    struct view *view = view_new(profile, &query, &err);
    run_list runs = runs_of(view);
    enum verdict verdict = VERDICT_INCONCLUSIVE;
    for (size_t pairs = 1; pairs <= MOST_PAIRS && verdict == VERDICT_INCONCLUSIVE; pairs++) {
        struct run_set set = {view, {runs.items, runs.items + MOST_PAIRS}, {pairs, pairs}};
        struct comparison *comparison =
            comparison_new(&set, (struct comparison_limits){min_growth_percent, 20, 1});
        assert_true(comparison->is_paired);
        verdict = comparison_verdict(comparison);
        comparison_free(comparison);
    }
    runs_release(&runs);
    view_free(view);
    profile_free(profile);
    return verdict;
}

static double percent_with(enum verdict verdict, double growth, double min_growth_percent)
{
    uint64_t state = 1;
    size_t hits = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        draw_pairs(&state, growth);
        hits += first_verdict(min_growth_percent) == verdict;
    }
    printf("growth %.1f%%: verdict %d in %zu of %d\n", growth * 100, verdict, hits, TRIALS);
    return 100.0 * (double)hits / TRIALS;
}

/* With so small a least growth, nothing is cleared, and every look is taken. */
TEST(looking_after_each_pair_does_not_multiply_false_alarms)
{
    assert_true(percent_with(VERDICT_REGRESSED, 0, 0.01) <= 1);
}

TEST(unchanged_code_is_cleared)
{
    assert_true(percent_with(VERDICT_OK, 0, 1) >= 95);
}

TEST(half_again_the_least_growth_is_found)
{
    assert_true(percent_with(VERDICT_REGRESSED, 0.015, 1) >= 99);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_after_each_pair_does_not_multiply_false_alarms),
        cmocka_unit_test(unchanged_code_is_cleared),
        cmocka_unit_test(half_again_the_least_growth_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
