#include "analyze/runs/suspects.h"

#include <math.h>

/* Under --by, a process or a numbered thread is no code, and is another in the next run. */
static bool is_numbered_group(const struct function *function)
{
    return (function->flags & FRAME_GROUP) && strpbrk(function->name, "0123456789");
}

bool series_is_tested(const struct run_set *set, const struct series *series, double least_gain)
{
    return series->name && !is_numbered_group(&set->view->functions.items[series->function]) &&
           fmax(series_mean(set, series, BEFORE), series_mean(set, series, AFTER)) >= least_gain;
}

static int compare_suspects(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;
    return a->gain != b->gain ? COMPARE(b->gain, a->gain) : strcmp(a->name, b->name);
}

static void sight(struct suspects *suspects, struct sighting outermost)
{
    const struct view *view = suspects->noise->set->view;
    struct sighting at = outermost;
    do {
        struct suspect *suspect = suspects->of_function[row_function(view, at.row, at.level)];
        sighting_list *seen = suspect ? &suspect->sightings : NULL;
        if (seen && !(seen->count && seen->items[seen->count - 1].row == at.row))
            ARRAY_PUSH(*seen, at);
    } while (at.level-- > 0);
}

struct suspects suspects_find(const struct noise *noise, const struct table *table,
                              struct charging charging, enum side side, struct bar bar)
{
    const struct run_set *set = noise->set;
    const struct view *view = set->view;
    struct suspects suspects = {noise, side,
                                .of_function = NEW(struct suspect *, view->functions.count)};
    for (const struct series *series = table->series.items; series->name; series++) {
        if (!series_is_tested(set, series, bar.gain))
            continue;
        struct estimate estimate = estimate_of(noise, series);
        double gain = gain_beyond_machine(noise, estimate.mean, side);
        if (stands_out(noise, &estimate, side, bar))
            ARRAY_PUSH(suspects.list,
                       (struct suspect){series->function, series->name, estimate, gain});
    }
    ARRAY_SORT(suspects.list, compare_suspects);
    for (size_t i = 0; i < suspects.list.count; i++)
        suspects.of_function[suspects.list.items[i].function] = &suspects.list.items[i];

    for (size_t run = 0; suspects.list.count && run < run_count(set); run++)
        FOR_EACH_ROW(row, run_at(set, run))
            if (!charging.is_left_out || !charging.is_left_out[row_function(view, row, 0)])
                sight(&suspects,
                      (struct sighting){
                          row, charging.is_inclusive ? row_stack(view, row)->depth - 1U : 0,
                          run_side(set, run)});
    return suspects;
}

void suspects_release(struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->list.count; i++)
        free(suspects->list.items[i].sightings.items);
    free(suspects->list.items);
    free(suspects->of_function);
}
