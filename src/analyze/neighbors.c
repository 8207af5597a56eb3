#include "analyze/neighbors.h"

#include "analyze/stack_sum.h"

static int compare_neighbors(const void *left, const void *right)
{
    const struct neighbor *a = left, *b = right;
    return compare_by_weight(a->total, a->name, b->total, b->name);
}

/* Frees the sums, which are by function with one more for no function. */
static neighbor_list listed(const struct view *view, struct stack_sum *sums)
{
    neighbor_list list = {0};
    for (function_id function = 0; function <= view->functions.count; function++) {
        const char *name =
            function < view->functions.count ? function_name(view, function) : "<no caller>";
        if (sums[function].last_stack)
            ARRAY_PUSH(list, (struct neighbor){name, sums[function].total});
    }
    ARRAY_SORT(list, compare_neighbors);
    free(sums);
    return list;
}

struct neighbors neighbors_find(const struct view *view)
{
    size_t nobody = view->functions.count;
    struct stack_sum *callers = NEW(struct stack_sum, nobody + 1),
                     *callees = NEW(struct stack_sum, nobody + 1);
    uint64_t self = 0;
    for (size_t i = 0; i < view->profile->stacks.count; i++) {
        const struct stack *stack = &view->profile->stacks.items[i];
        uint64_t weight = stack_weight(view, stack);
        for (uint32_t level = 0; level < stack->depth; level++) {
            if (!view->is_match.items[stack->frames[level]])
                continue;
            size_t caller =
                level + 1 < stack->depth ? stack_function(view, stack, level + 1) : nobody;
            stack_sum_add(&callers[caller], stack, weight);
            if (level)
                stack_sum_add(&callees[stack_function(view, stack, level - 1)], stack, weight);
            else
                self += weight;
        }
    }
    return (struct neighbors){listed(view, callers), listed(view, callees), self};
}

void neighbors_release(struct neighbors *neighbors)
{
    free(neighbors->callers.items);
    free(neighbors->callees.items);
}
