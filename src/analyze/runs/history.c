#include "analyze/runs/history.h"

#include <math.h>

#include "analyze/runs/machine.h"
#include "analyze/runs/shifts.h"

#define MOST_RUNS_A_SIDE 30 /* more would hardly show a smaller change */

/* A shift in one cost. */
struct lead {
    const struct series *series;
    enum change_kind kind;
    struct shift shift;
};

struct search {
    struct history *history;
    struct comparison_limits limits;
    struct run_set all;
    struct table tables[CHANGE_TOTAL]; /* by kind */
    struct series totals;
    double *sizes;
    ARRAY(struct lead) leads;
};

static double mean_of(const double *weights, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    return sum / (double)count;
}

/* A creep that reaches the first or the last run has no level there, so a quarter of it stands in.
 */
static struct run_set sides_of(const struct search *search, struct shift shift)
{
    size_t least = MIN((shift.last - shift.first) / 4, MOST_RUNS_A_SIDE);
    size_t before_end = MAX(shift.first, shift.from + least),
           after = MIN(shift.last, shift.to - least);
    size_t before_count = MIN(before_end - shift.from, MOST_RUNS_A_SIDE);
    const struct measured_run *runs = search->history->runs.items;
    return (struct run_set){search->all.view,
                            {runs + before_end - before_count, runs + after},
                            {before_count, MIN(shift.to - after, MOST_RUNS_A_SIDE)}};
}

static double side_mean(const struct search *search, const struct run_set *sides,
                        const double *weights, enum side side)
{
    return mean_of(weights + (sides->first[side] - search->history->runs.items),
                   sides->counts[side]);
}

static void add_leads(struct search *search, const struct series *series, enum change_kind kind)
{
    size_t runs = search->history->runs.count;
    double *values = NEW(double, 2 * runs), *unscaled = values + runs;
    for (size_t run = 0; run < runs; run++) {
        unscaled[run] = even_scale(series->weights[run], series->sample_weight, LEAST_DRIFT);
        values[run] = kind == CHANGE_TOTAL ? unscaled[run]
                                           : even_scale(series->weights[run] / search->sizes[run],
                                                        series->sample_weight, LEAST_DRIFT);
    }
    shift_list shifts = shifts_find(values, unscaled, runs);
    for (size_t i = 0; i < shifts.count; i++) {
        struct run_set sides = sides_of(search, shifts.items[i]);
        double growth = side_mean(search, &sides, series->weights, AFTER) -
                        side_mean(search, &sides, series->weights, BEFORE);
        if (fabs(growth) * 100 >= search->limits.min_growth_percent *
                                      side_mean(search, &sides, search->totals.weights, BEFORE))
            ARRAY_PUSH(search->leads, (struct lead){series, kind, shifts.items[i]});
    }
    free(shifts.items);
    free(values);
}

static bool lists_name(const string_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i] == name)
            return true;
    return false;
}

/* Whether a turn in the same direction and at about that time has the name on its path or chain. */
static bool is_known(const struct search *search, const char *name, bool rises, struct shift shift,
                     bool as_caller)
{
    for (size_t i = 0; i < search->history->turns.count; i++) {
        const struct turn *turn = &search->history->turns.items[i];
        const struct change *change = &turn->change;
        bool overlaps = as_caller ? turn->first <= shift.last + 1 && shift.first <= turn->last + 1
                                  : turn->first < shift.to && shift.from < turn->last;
        if (overlaps && (change->growth_percent > 0) == rises &&
            (change->name == name || lists_name(&change->chain, name) ||
             (as_caller && lists_name(&change->place.path, name))))
            return true;
    }
    return false;
}

static const struct series *series_named(const struct search *search, const struct change *change)
{
    if (change->kind == CHANGE_TOTAL)
        return &search->totals;
    const struct series *series = search->tables[change->kind].series.items;
    while (series->name && series->name != change->name)
        series++;
    return series;
}

/* Takes the change over from its comparison. */
static void add_turn(struct search *search, struct change *change, struct shift shift,
                     enum outcome outcome)
{
    size_t runs = search->history->runs.count;
    const struct series *series = series_named(search, change);
    uint64_t *weights = NEW(uint64_t, runs);
    for (size_t run = 0; run < runs; run++)
        weights[run] = (uint64_t)series->weights[run];
    ARRAY_PUSH(search->history->turns,
               (struct turn){*change, shift.first, shift.last, outcome, weights});
    *change = (struct change){0};
}

/* Other costs may have changed among the same runs, but their own leads tell when. Only the lead of
 * the total speaks for any that has none, and it is listed itself only where no function is. */
static void take_changes(struct search *search, const struct lead *lead, change_list *changes,
                         enum outcome outcome)
{
    for (struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        bool is_meant = lead->kind == CHANGE_TOTAL || change->name == lead->series->name ||
                        lists_name(&change->chain, lead->series->name);
        if (is_meant && !(change->kind == CHANGE_TOTAL && changes->count > 1) &&
            !is_known(search, change->name, outcome != OUTCOME_FALL, lead->shift,
                      change->kind == CHANGE_INCLUSIVE))
            add_turn(search, change, lead->shift, outcome);
    }
}

static void follow(struct search *search, const struct lead *lead)
{
    bool rises = lead->shift.rise > 0;
    if (is_known(search, lead->series->name, rises, lead->shift, lead->kind == CHANGE_INCLUSIVE))
        return;
    struct run_set sides = sides_of(search, lead->shift);
    struct comparison *comparison = comparison_new(&sides, search->limits);
    take_changes(search, lead, rises ? &comparison->regressions : &comparison->improvements,
                 rises ? OUTCOME_STANDS : OUTCOME_FALL);
    if (rises && lead->shift.to == search->history->runs.count)
        take_changes(search, lead, &comparison->undecided, OUTCOME_UNDECIDED);
    comparison_free(comparison);
}

static bool are_of_one_cost(const struct change *a, const struct change *b)
{
    return a->name == b->name || lists_name(&a->chain, b->name) || lists_name(&b->chain, a->name);
}

/* A rise is fixed if its cost has fallen since, and the latest runs no longer fail for it. For a
 * function that has vanished, that must be a fall that counts, since it may only have a new name.
 */
static void check_standing(const struct search *search, struct turn *turn)
{
    size_t runs = search->history->runs.count, settled = turn->last;
    for (size_t i = 0; i < search->history->turns.count; i++) {
        const struct turn *fall = &search->history->turns.items[i];
        if (fall->outcome == OUTCOME_FALL && are_of_one_cost(&fall->change, &turn->change))
            settled = MAX(settled, fall->last);
    }
    for (size_t i = 0; i < search->leads.count && turn->weights[runs - 1] > 0; i++) {
        const struct lead *lead = &search->leads.items[i];
        if (lead->series->name == turn->change.name && lead->shift.rise < 0)
            settled = MAX(settled, lead->shift.last);
    }
    if (settled == turn->last)
        return;
    struct run_set sides = sides_of(search, (struct shift){0, turn->first, turn->first, runs});
    sides.counts[AFTER] = MIN(runs - settled, MOST_RUNS_A_SIDE);
    sides.first[AFTER] = &search->history->runs.items[runs - sides.counts[AFTER]];
    struct comparison_limits limits = search->limits;
    limits.tries = 1;
    struct comparison *comparison = comparison_new(&sides, limits);
    turn->outcome = OUTCOME_FIXED;
    for (size_t i = 0; i < comparison->regressions.count; i++)
        if (are_of_one_cost(&comparison->regressions.items[i], &turn->change))
            turn->outcome = OUTCOME_STANDS;
    comparison_free(comparison);
}

/* Steps that are each too small to count may add up, which the first runs against the last show.
 * So would any rise that stands, so this is only for a history that has none. */
static void check_ends(struct search *search)
{
    struct history *history = search->history;
    size_t runs = history->runs.count,
           side = MAX(MIN(runs / 4, MOST_RUNS_A_SIDE), LEAST_HISTORY_RUNS / 2);
    struct lead lead = {&search->totals, CHANGE_TOTAL, {0, side, runs - side, runs}};
    struct run_set sides = {
        search->all.view, {history->runs.items, history->runs.items + runs - side}, {side, side}};
    history->ends = comparison_new(&sides, search->limits);
    if (!history_count(history, OUTCOME_STANDS))
        take_changes(search, &lead, &history->ends->regressions, OUTCOME_STANDS);
}

/* One run out of line is no shift. But the next may well bear out the last, and nothing before the
 * first speaks against it. */
static void check_lone_run(struct search *search, struct shift shift)
{
    if (shift.from == shift.first || shift.last == shift.to)
        return;
    struct run_set sides = sides_of(search, shift);
    struct comparison *comparison = comparison_new(&sides, search->limits);
    take_changes(search, &(struct lead){&search->totals, CHANGE_TOTAL, shift},
                 &comparison->regressions, OUTCOME_UNDECIDED);
    comparison_free(comparison);
}

static void check_lone_runs(struct search *search)
{
    size_t runs = search->history->runs.count, steady_until = runs, steady_from = 0;
    for (size_t i = 0; i < search->history->turns.count; i++) {
        steady_until = MIN(steady_until, search->history->turns.items[i].first);
        steady_from = MAX(steady_from, search->history->turns.items[i].last);
    }
    check_lone_run(search, (struct shift){0, 1, 1, steady_until});
    check_lone_run(search, (struct shift){steady_from, runs - 1, runs - 1, runs});
}

static int compare_turns(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    int order = COMPARE(a->first, b->first);
    order = order ? order : COMPARE(b->change.growth_percent, a->change.growth_percent);
    return order ? order : strcmp(a->change.name, b->change.name);
}

static void find_leads(struct search *search)
{
    search->totals = series_of_totals(&search->all);
    search->totals.name = total_name;
    double least = INFINITY;
    for (size_t run = 0; run < search->history->runs.count; run++)
        least = search->totals.weights[run] > 0 ? fmin(least, search->totals.weights[run]) : least;
    least *= search->limits.min_growth_percent / 100;
    for (enum change_kind kind = CHANGE_SELF; kind < CHANGE_TOTAL; kind++)
        search->tables[kind] =
            table_of(&search->all, (struct charging){kind == CHANGE_INCLUSIVE}, least);
    search->sizes = run_sizes(&search->all, &search->tables[CHANGE_SELF]);
    for (enum change_kind kind = CHANGE_SELF; kind < CHANGE_TOTAL; kind++)
        for (const struct series *series = search->tables[kind].series.items; series->name;
             series++)
            add_leads(search, series, kind);
    add_leads(search, &search->totals, CHANGE_TOTAL);
}

struct history *history_new(const struct view *view, struct comparison_limits limits)
{
    struct history *history = NEW(struct history, 1);
    history->runs = runs_of(view);
    struct search search = {history, limits, {view, {history->runs.items}, {history->runs.count}}};
    search.limits.tries = history->runs.count;
    find_leads(&search);
    for (size_t i = 0; i < search.leads.count; i++)
        follow(&search, &search.leads.items[i]);
    for (size_t i = 0; i < history->turns.count; i++)
        if (history->turns.items[i].outcome == OUTCOME_STANDS)
            check_standing(&search, &history->turns.items[i]);
    check_ends(&search);
    check_lone_runs(&search);
    ARRAY_SORT(history->turns, compare_turns);

    for (enum change_kind kind = CHANGE_SELF; kind < CHANGE_TOTAL; kind++)
        table_release(&search.tables[kind]);
    free(search.totals.weights);
    free(search.sizes);
    free(search.leads.items);
    return history;
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->turns.count; i++) {
        change_release(&history->turns.items[i].change);
        free(history->turns.items[i].weights);
    }
    free(history->turns.items);
    comparison_free(history->ends);
    runs_release(&history->runs);
    free(history);
}

size_t history_count(const struct history *history, enum outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < history->turns.count; i++)
        count += history->turns.items[i].outcome == outcome;
    return count;
}

enum verdict history_verdict(const struct history *history)
{
    return history_count(history, OUTCOME_STANDS) ? VERDICT_REGRESSED
           : history_count(history, OUTCOME_UNDECIDED) || history->ends->samples_needed
               ? VERDICT_INCONCLUSIVE
               : VERDICT_OK;
}
