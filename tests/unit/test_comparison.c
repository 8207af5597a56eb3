/* The gate's rates, on seeded runs of a simulated program: 60 functions under 6 callers, with
 * shares that fall as 1/rank. Each run has its own speed, each function drifts from run to run, and
 * samples are drawn by chance. */
#include <math.h>
#include <stdio.h>

#include "analyze/runs/comparison.h"
#include "check.h"
#include "profile/collector.h"

enum {
    LEAVES = 60,
    CALLERS = 6,
    ROOT = LEAVES + CALLERS,
    FUNCTIONS,
    DEPTH = 3,
    SAMPLES = 6000,
    TRIALS = 1000,
    LARGEST = 0,           /* takes 21% */
    ORDINARY = 3,          /* takes 5% */
    SMALL = 9,             /* takes 2% */
    NEW_LEAF = LEAVES - 1, /* takes nothing */
    LIGHT_CALLER = LEAVES + CALLERS - 1,
};

#define QUIET 0.03 /* the standard deviation of a function's drift */
#define NOISY 0.06
#define WILD 0.15
#define SPEED_DEVIATION 0.04

struct scenario {
    size_t runs; /* on each side */
    double drift;
    double growth[LEAVES]; /* as a share of the baseline */
    bool is_long;          /* four times the samples */
};

static uint64_t random_state;

static int seed(void **state)
{
    (void)state;
    random_state = 1;
    return 0;
}

static double normal(void)
{
    return draw_normal(&random_state);
}

/* The square root of a count with this mean is nearly normal, with a deviation of one half. */
static uint64_t draw_count(double mean)
{
    double root = fmax(0, sqrt(mean) + normal() / 2);
    return mean > 0 ? (uint64_t)llround(root * root) : 0;
}

static double share_of(size_t leaf)
{
    const double harmonic_sum = 4.663;
    return leaf == NEW_LEAF ? 0 : 1 / (double)(leaf + 1) / harmonic_sum;
}

static function_id caller_of(size_t leaf)
{
    return (function_id)(LEAVES + leaf % CALLERS);
}

static void add_run(struct profile *profile, size_t run, const struct scenario *scenario)
{
    static const struct sample_filter no_filter;
    struct collector *collector = collector_new(profile, &no_filter, NEED_RUNS, NULL);
    double speed = (scenario->is_long ? 4 : 1) * exp(SPEED_DEVIATION * normal());
    collector_begin_input(collector, run);
    for (frame_id leaf = 0; leaf < LEAVES; leaf++) {
        double share = share_of(leaf) + (run < scenario->runs ? 0 : scenario->growth[leaf]);
        struct sample sample = SAMPLE_INIT;
        struct error err;
        sample.count = draw_count(SAMPLES * share * speed * exp(scenario->drift * normal()));
        if (sample.count && collector_accepts(collector, &sample))
            assert_true(collector_add(collector, &sample,
                                      (frame_id[DEPTH]){leaf, caller_of(leaf), ROOT}, DEPTH, &err));
    }
    collector_end_input(collector);
    collector_finish(collector);
}

static char names[FUNCTIONS][8];

/* The comparison's names are the view's, which lasts until the next call. */
static struct comparison *simulate(const struct scenario *scenario)
{
    static struct profile *profile;
    static struct view *view;
    static struct query query = {.threads = 1};
    view_free(view);
    profile_free(profile);
    profile = profile_new(2 * scenario->runs);
    for (function_id function = 0; function < FUNCTIONS; function++) {
        snprintf(names[function], sizeof names[function], "f%u", function);
        profile_frame(profile, &(struct frame){profile_string(profile, span_of(names[function]))});
    }
    for (size_t run = 0; run < 2 * scenario->runs; run++)
        add_run(profile, run, scenario);
    struct error err;
    query.baseline_runs = scenario->runs;
    assert_true(profile_finish(profile, &err) && (view = view_new(profile, &query, &err)));
    run_list runs = runs_of(view);
    struct run_set set = {
        view, {runs.items, runs.items + scenario->runs}, {scenario->runs, scenario->runs}};
    struct comparison *comparison = comparison_new(&set, (struct comparison_limits){1, 20, 1});
    runs_release(&runs);
    return comparison;
}

static double report_rate(const char *what, const struct scenario *scenario, size_t hits)
{
    double percent = 100.0 * (double)hits / TRIALS;
    printf("%zu against %zu, drift %2.0f%%: %5.1f%% %s\n", scenario->runs, scenario->runs,
           scenario->drift * 100, percent, what);
    return percent;
}

static double alarm_percent(struct scenario scenario)
{
    size_t alarms = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct comparison *comparison = simulate(&scenario);
        alarms += comparison_verdict(comparison) != VERDICT_OK;
        comparison_free(comparison);
    }
    return report_rate("false alarms", &scenario, alarms);
}

static bool names_first(const struct scenario *scenario, function_id culprit)
{
    struct comparison *comparison = simulate(scenario);
    bool is_named = comparison->regressions.count &&
                    strcmp(comparison->regressions.items[0].name, names[culprit]) == 0;
    comparison_free(comparison);
    return is_named;
}

static double named_percent(struct scenario scenario, function_id culprit)
{
    size_t hits = 0;
    for (size_t trial = 0; trial < TRIALS; trial++)
        hits += names_first(&scenario, culprit);
    return report_rate("named", &scenario, hits);
}

TEST(unchanged_code_passes)
{
    assert_true(alarm_percent((struct scenario){3, QUIET}) <= 0.5);
    assert_true(alarm_percent((struct scenario){3, NOISY}) <= 0.5);
    assert_true(alarm_percent((struct scenario){3, WILD}) <= 1);
    assert_true(alarm_percent((struct scenario){1, NOISY}) <= 1);
}

TEST(a_faster_function_passes)
{
    struct scenario scenario = {3, NOISY, .growth[LARGEST] = -share_of(LARGEST)};
    assert_true(alarm_percent(scenario) <= 0.5);
}

TEST(a_third_of_all_functions_twice_as_fast_passes)
{
    struct scenario scenario = {3, NOISY};
    for (size_t leaf = 1; leaf < LEAVES; leaf += 3)
        scenario.growth[leaf] = -share_of(leaf) / 2;
    assert_true(alarm_percent(scenario) <= 1);
}

TEST(two_percent_is_named)
{
    assert_true(named_percent((struct scenario){3, QUIET, .growth[NEW_LEAF] = 0.02}, NEW_LEAF) >=
                99);
    assert_true(named_percent((struct scenario){3, QUIET, .growth[SMALL] = 0.02}, SMALL) >= 90);
    assert_true(named_percent((struct scenario){5, NOISY, .growth[SMALL] = 0.02}, SMALL) >= 99);
}

TEST(two_percent_in_a_larger_function_takes_more_or_longer_runs)
{
    struct scenario scenario = {3, NOISY, .growth[ORDINARY] = 0.02};
    assert_true(named_percent(scenario, ORDINARY) >= 15);
    scenario.drift = QUIET;
    assert_true(named_percent(scenario, ORDINARY) >= 30);
    scenario.runs = 5;
    assert_true(named_percent(scenario, ORDINARY) >= 90);
    scenario.runs = 3;
    scenario.is_long = true;
    assert_true(named_percent(scenario, ORDINARY) >= 90);
}

TEST(a_caller_that_does_half_as_much_again_is_named)
{
    struct scenario scenario = {5, NOISY};
    for (size_t leaf = 0; leaf < LEAVES; leaf++)
        scenario.growth[leaf] = caller_of(leaf) == LIGHT_CALLER ? share_of(leaf) / 2 : 0;
    size_t hits = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct comparison *comparison = simulate(&scenario);
        for (size_t i = 0; i < comparison->regressions.count; i++)
            hits += strcmp(comparison->regressions.items[i].name, names[LIGHT_CALLER]) == 0;
        comparison_free(comparison);
    }
    assert_true(report_rate("named", &scenario, hits) >= 95);
}

/* Each trial takes the size that unchanged runs print, and plants one and a half times that. */
static double named_percent_past_detectable(size_t runs, double drift, size_t sensitivity,
                                            function_id culprit)
{
    const struct scenario unchanged = {runs, drift};
    size_t hits = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct comparison *comparison = simulate(&unchanged);
        struct scenario slower = unchanged;
        slower.growth[culprit] =
            1.5 * comparison->sensitivities.items[sensitivity].growth_percent / 100;
        comparison_free(comparison);
        hits += names_first(&slower, culprit);
    }
    return report_rate("named", &unchanged, hits);
}

TEST(half_again_the_detectable_size_is_named)
{
    static const function_id culprits[] = {NEW_LEAF, ORDINARY, LARGEST};
    for (size_t i = 0; i < COUNT_OF(culprits); i++) {
        assert_true(named_percent_past_detectable(3, QUIET, i, culprits[i]) >= 90);
        assert_true(named_percent_past_detectable(3, NOISY, i, culprits[i]) >= 90);
        assert_true(named_percent_past_detectable(3, WILD, i, culprits[i]) >= 90);
        assert_true(named_percent_past_detectable(1, NOISY, i, culprits[i]) >= 90);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(unchanged_code_passes, seed),
        cmocka_unit_test_setup(a_faster_function_passes, seed),
        cmocka_unit_test_setup(a_third_of_all_functions_twice_as_fast_passes, seed),
        cmocka_unit_test_setup(two_percent_is_named, seed),
        cmocka_unit_test_setup(two_percent_in_a_larger_function_takes_more_or_longer_runs, seed),
        cmocka_unit_test_setup(a_caller_that_does_half_as_much_again_is_named, seed),
        cmocka_unit_test_setup(half_again_the_detectable_size_is_named, seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
