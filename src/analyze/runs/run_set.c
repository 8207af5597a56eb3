#include "analyze/runs/run_set.h"

#include "analyze/row_sum.h"
#include "base/parallel.h"

struct run_set run_set_of(const struct view *view)
{
    const struct profile *profile = view->profile;
    struct run_set set = {view};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        enum side side = i < first_column(view)->first_run ? BEFORE : AFTER;
        ARRAY_PUSH(set.runs, (struct compared_run){side, .size = 1});
        set.counts[side]++;
    }

    for (size_t i = 0; set.runs.count && i < view->row_count; i++) {
        const struct row *row = &view->rows[i];
        if (row_stack(view, row)->in_interrupt) {
            set.interrupt_samples += row->samples;
            continue;
        }
        struct compared_run *run = &set.runs.items[row_context(view, row)->run];
        ARRAY_PUSH(run->rows, row);
        run->amount.samples += row->samples;
        run->amount.weight += row->weight;
    }
    return set;
}

void run_set_release(struct run_set *set)
{
    for (size_t i = 0; i < set->runs.count; i++)
        free(set->runs.items[i].rows.items);
    free(set->runs.items);
}

struct tallying {
    const struct run_set *set;
    uint32_t most_levels;
    const bool *is_left_out; /* may be NULL */
    run_tally *tallies;
};

/* `sums` is by function, and all zeros before and after. */
static run_tally tally_run(const struct tallying *tallying, const struct compared_run *run,
                           struct row_sum *sums)
{
    const struct view *view = tallying->set->view;
    run_tally tally = {0};
    for (size_t i = 0; i < run->rows.count; i++) {
        const struct row *row = run->rows.items[i];
        uint64_t weight = row->weight;
        if (!weight || (tallying->is_left_out && tallying->is_left_out[row_function(view, row, 0)]))
            continue;
        for (uint32_t level = 0, end = MIN(row_stack(view, row)->depth, tallying->most_levels);
             level < end; level++) {
            function_id function = row_function(view, row, level);
            if (!sums[function].last_row)
                ARRAY_PUSH(tally, (struct function_share){function});
            row_sum_add(&sums[function], row, weight);
        }
    }
    for (size_t i = 0; i < tally.count; i++) {
        tally.items[i].weight = sums[tally.items[i].function].total;
        sums[tally.items[i].function] = (struct row_sum){0};
    }
    return tally;
}

static size_t threads_for(const struct run_set *set)
{
    return MIN(view_threads(set->view, set->view->row_count), set->runs.count);
}

static void tally_share(void *context, size_t thread)
{
    const struct tallying *tallying = context;
    const struct run_set *set = tallying->set;
    struct row_sum *sums = NEW(struct row_sum, set->view->functions.count);
    for (size_t i = thread; i < set->runs.count; i += threads_for(set))
        tallying->tallies[i] = tally_run(tallying, &set->runs.items[i], sums);
    free(sums);
}

static run_tally *tally(const struct run_set *set, uint32_t most_levels, const bool *is_left_out)
{
    struct tallying tallying = {set, most_levels, is_left_out, NEW(run_tally, set->runs.count)};
    parallel_run(threads_for(set), tally_share, &tallying);
    return tallying.tallies;
}

run_tally *tally_self(const struct run_set *set)
{
    return tally(set, 1, NULL);
}

run_tally *tally_inclusive(const struct run_set *set, const bool *is_left_out)
{
    return tally(set, UINT32_MAX, is_left_out);
}

void tallies_free(const struct run_set *set, run_tally *tallies)
{
    for (size_t i = 0; i < set->runs.count; i++)
        free(tallies[i].items);
    free(tallies);
}
