#include "analyze/runs/suspects.h"

/* Under --by, a process or a numbered thread is no code, and is another in the next run. */
static bool is_numbered_group(const struct function *function)
{
    return (function->flags & FRAME_GROUP) && strpbrk(function->name, "0123456789");
}

static int compare_suspects(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;
    return a->gain != b->gain ? COMPARE(b->gain, a->gain) : strcmp(a->name, b->name);
}

static void sight_innermost(struct suspects *suspects, const struct row *row)
{
    const struct view *view = suspects->set->view;
    struct suspect *own = suspects->of_function[row_function(view, row, 0)];
    struct suspect *caller =
        row_stack(view, row)->depth > 1 ? suspects->of_function[row_function(view, row, 1)] : NULL;
    if (own)
        ARRAY_PUSH(own->sightings, (struct sighting){row, 0});
    if (caller)
        ARRAY_PUSH(caller->calls, (struct sighting){row, 1});
}

static void sight_all(struct suspects *suspects, const struct row *row)
{
    const struct view *view = suspects->set->view;
    for (uint32_t level = row_stack(view, row)->depth; level-- > 0;) {
        struct suspect *suspect = suspects->of_function[row_function(view, row, level)];
        sighting_list *seen = suspect ? &suspect->sightings : NULL;
        if (seen && !(seen->count && seen->items[seen->count - 1].row == row))
            ARRAY_PUSH(*seen, (struct sighting){row, level});
    }
}

struct suspects suspects_find(const struct noise_model *noise, const struct estimates *estimates,
                              enum side side, const bool *is_left_out)
{
    const struct run_set *set = noise->set;
    const struct view *view = set->view;
    struct suspects suspects = {set, side,
                                .of_function = NEW(struct suspect *, view->functions.count)};
    for (function_id function = 0; function < view->functions.count; function++) {
        const struct estimate *estimate = &estimates->of[function];
        if (estimate_stands_out(noise, estimate, side) &&
            !is_numbered_group(&view->functions.items[function]))
            ARRAY_PUSH(suspects.list, (struct suspect){function, function_name(view, function),
                                                       *estimate, estimate_gain(estimate, side)});
    }
    ARRAY_SORT(suspects.list, compare_suspects);
    for (size_t i = 0; i < suspects.list.count; i++)
        suspects.of_function[suspects.list.items[i].function] = &suspects.list.items[i];

    for (size_t r = 0; suspects.list.count && r < set->runs.count; r++) {
        for (size_t i = 0; i < set->runs.items[r].rows.count; i++) {
            const struct row *row = set->runs.items[r].rows.items[i];
            if (!is_left_out)
                sight_innermost(&suspects, row);
            else if (!is_left_out[row_function(view, row, 0)])
                sight_all(&suspects, row);
        }
    }
    return suspects;
}

void suspects_release(struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->list.count; i++) {
        free(suspects->list.items[i].sightings.items);
        free(suspects->list.items[i].calls.items);
    }
    free(suspects->list.items);
    free(suspects->of_function);
}
