#include "analyze/runs/gains.h"

#define FIXED_ONE 0x1p32
#define MOST_FACTOR 0x1p63 /* times all weights together, it still fits */

struct gains gains_new(const struct run_set *set)
{
    struct gains gains = {set, .places = NEW(uint32_t, set->view->functions.count),
                          .factors = NEW(uint64_t, set->runs.count)};
    for (size_t r = 0; r < set->runs.count; r++) {
        const struct compared_run *run = &set->runs.items[r];
        double factor = FIXED_ONE / (run->size * (double)set->counts[run->side]);
        gains.factors[r] = (uint64_t)MIN(factor, MOST_FACTOR);
    }
    return gains;
}

void gains_release(struct gains *gains)
{
    free(gains->list.items);
    free(gains->places);
    free(gains->factors);
}

void gains_add(struct gains *gains, function_id function, const struct row *row)
{
    const struct view *view = gains->set->view;
    uint32_t *place = &gains->places[function];
    if (*place >= gains->list.count || gains->list.items[*place].function != function) {
        *place = (uint32_t)gains->list.count;
        ARRAY_PUSH(gains->list, (struct gain){function});
    }
    size_t run = row_context(view, row)->run;
    gains->list.items[*place].weight[gains->set->runs.items[run].side] +=
        (fixed_weight)row->weight * gains->factors[run];
}

double gain_weight(const struct gain *gain, enum side side)
{
    return (double)gain->weight[side] / FIXED_ONE;
}

double gain_on(const struct gain *gain, enum side side)
{
    return (double)(gain->weight[side] - gain->weight[other_side(side)]) / FIXED_ONE;
}

const struct gain *gains_largest(const struct gains *gains, enum side side)
{
    const struct view *view = gains->set->view;
    const struct gain *best = NULL;
    for (size_t i = 0; i < gains->list.count; i++) {
        const struct gain *gain = &gains->list.items[i];
        int order = best ? COMPARE(gain_on(gain, side), gain_on(best, side)) : 1;
        if (order > 0 || (!order && strcmp(function_name(view, gain->function),
                                           function_name(view, best->function)) < 0))
            best = gain;
    }
    return best;
}
