#include "analyze/runs/run_set.h"

/* A run's rows mostly lie together, so they are kept as stretches. */
static void add_row(struct measured_run *run, const struct row *row)
{
    if (run->rows.count && run->rows.items[run->rows.count - 1].end == row)
        run->rows.items[run->rows.count - 1].end++;
    else
        ARRAY_PUSH(run->rows, (struct row_range){row, row + 1});
    amount_add(&run->amount, (struct amount){row->samples, row->weight});
}

run_list runs_of(const struct view *view)
{
    run_list runs = {0};
    for (size_t i = 0; i < view->profile->inputs.count; i++)
        ARRAY_PUSH(runs, (struct measured_run){&view->profile->inputs.items[i]});
    for (size_t i = 0; runs.count && i < view->row_count; i++) {
        const struct row *row = &view->rows[i];
        struct measured_run *run = &runs.items[row_context(view, row)->run];
        if (row_stack(view, row)->in_interrupt)
            run->interrupt_samples += row->samples;
        else
            add_row(run, row);
    }
    return runs;
}

void runs_release(run_list *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        free(runs->items[i].rows.items);
    free(runs->items);
}

bool run_set_is_paired(const struct run_set *set)
{
    bool is_paired = set->counts[BEFORE] == set->counts[AFTER];
    for (size_t i = 0; is_paired && i < set->counts[BEFORE]; i++) {
        const char *pair = set->first[BEFORE][i].input->pair;
        is_paired = pair && pair == set->first[AFTER][i].input->pair;
    }
    return is_paired;
}
