#include "analyze/runs/findings.h"

#include <math.h>

#include "analyze/runs/moves.h"

#define CLEARING_RATE 0.05 /* at which a growth of just the least that counts is cleared */

struct search {
    struct inquiry *inquiry;
    bool *is_listed;     /* by function: for its self cost */
    struct moves *moves; /* made for the first suspect */
};

struct change change_of(const struct inquiry *inquiry, const char *name, enum change_kind kind,
                        const struct estimate *estimate)
{
    const double *t = estimate->t;
    return (struct change){name,
                           kind,
                           estimate->mean[BEFORE],
                           estimate->mean[AFTER],
                           inquiry_percent(inquiry, estimate_gain(estimate, AFTER)),
                           .z = t[AFTER] >= t[BEFORE] ? fmax(t[AFTER], 0) : fmin(-t[BEFORE], 0)};
}

void note_open_cost(struct inquiry *inquiry, const char *name, enum change_kind kind,
                    const struct estimate *estimate)
{
    double most = estimate_gain(estimate, AFTER) +
                  t_at_rate(CLEARING_RATE, estimate->degrees) * estimate->error;
    if (inquiry->open.name && most <= inquiry->open_growth)
        return;
    inquiry->open = change_of(inquiry, name, kind, estimate);
    inquiry->open_growth = most;
}

static struct novelty novelty_of(struct search *search, const struct suspect *suspect,
                                 enum side side)
{
    if (!search->moves)
        search->moves = moves_new(&search->inquiry->noise, search->inquiry->least_weight);
    return moves_novelty(search->moves, suspect, side);
}

static bool is_new_work(const struct inquiry *inquiry, const struct suspect *suspect,
                        struct novelty novelty)
{
    return novelty.share * suspect->gain >= inquiry->bar.gain &&
           novelty.share >=
               t_at_rate(inquiry->noise.alarm_rate, suspect->estimate.degrees) * novelty.error;
}

bool is_repeated(const struct inquiry *inquiry, const struct estimate *estimate, enum side side)
{
    const size_t *counts = inquiry->noise.set->counts;
    double repeats = SIDES * ((double)MIN(counts[BEFORE], counts[AFTER]) - 1);
    return !inquiry->is_restless || estimate->t[side] >= t_at_rate(inquiry->bar.rate, repeats);
}

static bool has_moved(struct novelty novelty)
{
    return novelty.share + ERRORS_OF_MOVE * novelty.error < 1;
}

static void clear_moves(struct search *search, struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->list.count; i++) {
        struct suspect *suspect = &suspects->list.items[i];
        struct novelty novelty = novelty_of(search, suspect, suspects->side);
        suspect->is_settled = has_moved(novelty) && !is_new_work(search->inquiry, suspect, novelty);
    }
}

static void add_change(struct search *search, const struct suspects *suspects,
                       const struct suspect *suspect, string_list chain)
{
    const struct inquiry *inquiry = search->inquiry;
    struct comparison *comparison = inquiry->comparison;
    struct novelty novelty = novelty_of(search, suspect, suspects->side);
    /* A JIT can move whole subtrees by ways that no home shows, but that adds nothing to the total.
     */
    bool may_be_reshuffled = inquiry->is_restless && chain.count &&
                             gain_beyond_machine(&inquiry->noise, inquiry->whole.estimate.mean,
                                                 suspects->side) < suspect->gain / 2;
    unsigned doubts =
        (is_repeated(inquiry, &suspect->estimate, suspects->side) ? 0 : DOUBT_FEW_RUNS) |
        (is_new_work(inquiry, suspect, novelty) && !may_be_reshuffled ? 0 : DOUBT_MOVE) |
        (estimate_gain(&suspect->estimate, suspects->side) > 0 ? 0 : DOUBT_LENGTHS);
    struct change change = change_of(
        inquiry, suspect->name, chain.count ? CHANGE_INCLUSIVE : CHANGE_SELF, &suspect->estimate);
    change.moved_percent = has_moved(novelty) ? (1 - novelty.share) * change.growth_percent : 0;
    change.place = blame_place(suspects, suspect);
    change.chain = chain;
    if (suspects->side == AFTER) {
        change_list *list = doubts ? &comparison->undecided : &comparison->regressions;
        ARRAY_PUSH(*list, change);
        comparison->doubts |= doubts;
    } else if (doubts) {
        change_release(&change);
    } else {
        ARRAY_PUSH(comparison->improvements, change);
    }
}

/* Code without a name waits for the inclusive costs, where a caller with one may explain it. */
static void find_self_changes(struct search *search, enum side side)
{
    const struct inquiry *inquiry = search->inquiry;
    struct suspects suspects =
        suspects_find(&inquiry->noise, &inquiry->self, (struct charging){0}, side, inquiry->bar);
    clear_moves(search, &suspects);
    for (size_t i = 0; i < suspects.list.count; i++) {
        const struct suspect *suspect = &suspects.list.items[i];
        if (suspect->is_settled || is_unnamed(inquiry->noise.set->view, suspect->function))
            continue;
        /* A function that has vanished stays in its callers, for it may live on in another. */
        search->is_listed[suspect->function] = suspect->estimate.mean[AFTER] > 0;
        add_change(search, &suspects, suspect, (string_list){0});
    }
    suspects_release(&suspects);
}

static double weight_not_listed(const struct search *search, enum side side)
{
    const struct inquiry *inquiry = search->inquiry;
    double weight = inquiry->whole.estimate.mean[side];
    for (const struct series *series = inquiry->self.series.items; series->name; series++)
        weight -=
            search->is_listed[series->function] ? series_mean(inquiry->noise.set, series, side) : 0;
    return weight;
}

static void find_inclusive_changes(struct search *search, const struct table *table, enum side side)
{
    const struct inquiry *inquiry = search->inquiry;
    struct suspects suspects = suspects_find(
        &inquiry->noise, table, (struct charging){true, search->is_listed}, side, inquiry->bar);
    double whole = weight_not_listed(search, other_side(side));
    clear_moves(search, &suspects);
    for (size_t i = 0; i < suspects.list.count; i++) {
        if (suspects.list.items[i].is_settled)
            continue;
        string_list chain = {0};
        const struct suspect *named =
            blame_chain(&suspects, &suspects.list.items[i], whole, &chain);
        add_change(search, &suspects, named, chain);
    }
    suspects_release(&suspects);
}

static void note_open_costs(struct inquiry *inquiry, const struct table *table,
                            enum change_kind kind)
{
    for (const struct series *series = table->series.items; series->name; series++) {
        struct estimate estimate = estimate_of(&inquiry->noise, series);
        if (series_is_tested(inquiry->noise.set, series, inquiry->bar.gain) &&
            !stands_out(&inquiry->noise, &estimate, AFTER, inquiry->bar))
            note_open_cost(inquiry, series->name, kind, &estimate);
    }
}

/* A JIT compiles, and threads contend, differently each time. */
static bool varies_by_itself(const struct view *view, const struct table *inclusive)
{
    static const char *const thread_starts[] = {"start_thread", "runtime.goexit",
                                                "runtime.goexit.abi0"};
    bool varies = false;
    for (const struct series *series = inclusive->series.items; series->name; series++) {
        varies |= (view->functions.items[series->function].flags & FRAME_JIT) != 0;
        for (size_t i = 0; i < COUNT_OF(thread_starts); i++)
            varies |= strcmp(series->name, thread_starts[i]) == 0;
    }
    return varies;
}

static bool share_a_caller(const struct change *a, const struct change *b)
{
    for (size_t i = a->place.starts_unnamed; i < a->place.path.count; i++)
        for (size_t k = 0; k < b->place.path.count; k++)
            if (a->place.path.items[i] == b->place.path.items[k])
                return true;
    return false;
}

/* Where a stack breaks, the caller that is to blame loses the cost, and would look faster. */
static void withhold_false_improvements(struct comparison *comparison)
{
    change_list *faster = &comparison->improvements;
    size_t kept = 0;
    for (struct change *change = faster->items; change < faster->items + faster->count; change++) {
        double orphaned = 0;
        for (size_t i = 0; i < comparison->regressions.count; i++) {
            const struct change *slower = &comparison->regressions.items[i];
            orphaned += slower->place.starts_unnamed && !share_a_caller(slower, change)
                            ? slower->growth_percent
                            : 0;
        }
        if (orphaned >= -change->growth_percent)
            change_release(change);
        else
            faster->items[kept++] = *change;
    }
    faster->count = kept;
}

static size_t count_tests(const struct inquiry *inquiry, const struct table *table)
{
    size_t tests = 0;
    for (size_t i = 0; i < table->series.count; i++)
        tests += series_is_tested(inquiry->noise.set, &table->series.items[i], inquiry->bar.gain);
    return tests;
}

static int compare_largest_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    int order = COMPARE(fabs(b->growth_percent - b->moved_percent),
                        fabs(a->growth_percent - a->moved_percent));
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : COMPARE(a->kind, b->kind);
}

void find_changes(struct inquiry *inquiry)
{
    const struct run_set *set = inquiry->noise.set;
    struct comparison *comparison = inquiry->comparison;
    struct table inclusive = table_of(set, (struct charging){true}, inquiry->least_weight);
    size_t tests = count_tests(inquiry, &inquiry->self) + count_tests(inquiry, &inclusive);
    inquiry->bar.rate = inquiry->noise.alarm_rate / (double)MAX(tests, 1);
    inquiry->is_restless = varies_by_itself(set->view, &inclusive);

    struct search search = {inquiry, NEW(bool, set->view->functions.count)};
    for (enum side side = BEFORE; side < SIDES; side++)
        find_self_changes(&search, side);
    if (search.moves) {
        table_release(&inclusive);
        inclusive = table_of(set, (struct charging){true, search.is_listed}, inquiry->least_weight);
    }
    for (enum side side = BEFORE; side < SIDES; side++)
        find_inclusive_changes(&search, &inclusive, side);
    withhold_false_improvements(comparison);

    if (inquiry->noise.is_paired) {
        note_open_costs(inquiry, &inquiry->self, CHANGE_SELF);
        note_open_costs(inquiry, &inclusive, CHANGE_INCLUSIVE);
    }

    ARRAY_SORT(comparison->regressions, compare_largest_first);
    ARRAY_SORT(comparison->undecided, compare_largest_first);
    ARRAY_SORT(comparison->improvements, compare_largest_first);
    table_release(&inclusive);
    moves_free(search.moves);
    free(search.is_listed);
}
