#include "analyze/runs/table.h"

#include <stdatomic.h>

#include "analyze/row_sum.h"
#include "base/parallel.h"

/* One run's sums. All that is not listed is zero. */
struct tally {
    struct row_sum *weights; /* by slot */
    uint64_t *samples;
    ARRAY(size_t) listed;
};

/* A function's slot is its id, and NO_FUNCTION's follows them. */
struct building {
    const struct run_set *set;
    struct charging charging;
    double least_weight;
    size_t slots, threads;
    void (*take)(struct building *building, size_t run, size_t slot, struct amount amount);

    atomic_bool *is_heavy; /* by slot */
    struct table table;
    _Atomic uint64_t *samples; /* by series */
    uint64_t *slight;          /* by run: whole numbers, whose order cannot change the sum */
};

static void charge(struct tally *tally, size_t slot, const struct row *row)
{
    struct row_sum *sum = &tally->weights[slot];
    if (!sum->last_row)
        ARRAY_PUSH(tally->listed, slot);
    tally->samples[slot] += sum->last_row != row ? row->samples : 0;
    row_sum_add(sum, row, row->weight);
}

static void tally_run(const struct building *building, size_t run, struct tally *tally)
{
    const struct view *view = building->set->view;
    const struct charging *charging = &building->charging;
    FOR_EACH_ROW(row, run_at(building->set, run)) {
        const struct stack *stack = row_stack(view, row);
        if (charging->is_left_out && charging->is_left_out[stack_function(view, stack, 0)])
            continue;
        if (charging->choose) {
            size_t function = charging->choose(charging->context, row);
            charge(tally, MIN(function, building->slots - 1), row);
            continue;
        }
        for (uint32_t level = charging->is_inclusive ? stack->depth : 1; level-- > 0;)
            charge(tally, stack_function(view, stack, level), row);
    }
}

static void pass_over_share(void *context, size_t thread)
{
    struct building *building = context;
    struct tally tally = {NEW(struct row_sum, building->slots), NEW(uint64_t, building->slots)};
    for (size_t run = thread; run < run_count(building->set); run += building->threads) {
        tally_run(building, run, &tally);
        while (tally.listed.count) {
            size_t slot = tally.listed.items[--tally.listed.count];
            building->take(building, run, slot,
                           (struct amount){tally.samples[slot], tally.weights[slot].total});
            tally.weights[slot] = (struct row_sum){0};
            tally.samples[slot] = 0;
        }
    }
    free(tally.weights);
    free(tally.samples);
    free(tally.listed.items);
}

static void mark_heavy(struct building *building, size_t run, size_t slot, struct amount amount)
{
    (void)run;
    if ((double)amount.weight >= building->least_weight && !building->is_heavy[slot])
        building->is_heavy[slot] = true;
}

static void fill_cell(struct building *building, size_t run, size_t slot, struct amount amount)
{
    size_t place = building->table.places[slot];
    if (place + 1 < building->table.series.count)
        building->table.series.items[place].weights[run] = (double)amount.weight;
    else if (building->charging.is_inclusive)
        return; /* inclusive costs overlap, so their sum would mean nothing */
    else
        building->slight[run] += amount.weight;
    building->samples[place] += amount.samples;
}

static int compare_by_name(const void *left, const void *right, void *view)
{
    const struct series *a = left, *b = right;
    return compare_functions(view, a->function, b->function);
}

static void list_series(struct building *building)
{
    const struct view *view = building->set->view;
    struct table *table = &building->table;
    for (function_id function = 0; function < view->functions.count; function++)
        if (building->is_heavy[function])
            ARRAY_PUSH(table->series, (struct series){function, function_name(view, function)});
    ARRAY_PUSH(table->series, (struct series){NO_FUNCTION});
    size_t heavy = table->series.count - 1, runs = run_count(building->set);
    qsort_r(table->series.items, heavy, sizeof(struct series), compare_by_name, (void *)view);

    table->places = NEW(uint32_t, building->slots);
    table->cells = memory_zeroed(heavy + 1, runs * sizeof *table->cells);
    for (size_t slot = 0; slot < building->slots; slot++)
        table->places[slot] = (uint32_t)heavy;
    for (size_t i = 0; i <= heavy; i++)
        table->series.items[i].weights = table->cells + i * runs;
    for (size_t i = 0; i < heavy; i++)
        table->places[table->series.items[i].function] = (uint32_t)i;
}

static void set_sample_weight(const struct run_set *set, struct series *series, uint64_t samples)
{
    double weight = 0;
    for (size_t run = 0; run < run_count(set); run++)
        weight += series->weights[run];
    series->sample_weight =
        weight > 0 ? weight / column_counts_of(first_column(set->view), weight, (double)samples)
                   : 1;
}

struct table table_of(const struct run_set *set, struct charging charging, double least_weight)
{
    const struct view *view = set->view;
    size_t runs = run_count(set), slots = view->functions.count + 1;
    struct building building = {set,
                                charging,
                                least_weight,
                                slots,
                                MIN(view_threads(view, view->row_count), runs),
                                mark_heavy,
                                NEW(atomic_bool, slots),
                                .slight = NEW(uint64_t, runs)};
    parallel_run(building.threads, pass_over_share, &building);
    list_series(&building);

    struct table table = building.table;
    building.samples = NEW(_Atomic uint64_t, table.series.count);
    building.take = fill_cell;
    parallel_run(building.threads, pass_over_share, &building);
    for (size_t run = 0; run < runs; run++)
        table.series.items[table.series.count - 1].weights[run] = (double)building.slight[run];
    for (size_t i = 0; i < table.series.count; i++)
        set_sample_weight(set, &table.series.items[i], building.samples[i]);
    free(building.is_heavy);
    free(building.samples);
    free(building.slight);
    return table;
}

void table_release(struct table *table)
{
    free(table->series.items);
    free(table->places);
    free(table->cells);
}

struct series series_of_totals(const struct run_set *set)
{
    struct series totals = {NO_FUNCTION, .weights = NEW(double, run_count(set))};
    uint64_t samples = 0;
    for (size_t run = 0; run < run_count(set); run++) {
        totals.weights[run] = (double)run_at(set, run)->amount.weight;
        samples += run_at(set, run)->amount.samples;
    }
    set_sample_weight(set, &totals, samples);
    return totals;
}

double series_mean(const struct run_set *set, const struct series *series, enum side side)
{
    const double *weights = series->weights + (side == AFTER ? set->counts[BEFORE] : 0);
    double sum = 0;
    for (size_t run = 0; run < set->counts[side]; run++)
        sum += weights[run];
    return sum / (double)MAX(set->counts[side], 1);
}

const struct series *table_largest(const struct run_set *set, const struct table *table)
{
    const struct series *largest = NULL;
    double most = 0;
    for (const struct series *series = table->series.items; series->name; series++) {
        double weight = series_mean(set, series, BEFORE);
        largest = weight > most ? series : largest;
        most = MAX(weight, most);
    }
    return largest;
}
