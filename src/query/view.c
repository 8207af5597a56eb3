#include "query/view.h"

#include "base/parallel.h"

struct stack_range view_share(const struct view *view, size_t thread)
{
    struct stack *stacks = view->profile->stacks.items;
    size_t count = view->profile->stacks.count, threads = view_threads(view);
    if (!count)
        return (struct stack_range){0};
    return (struct stack_range){stacks + parallel_share(count, thread, threads),
                                stacks + parallel_share(count, thread + 1, threads)};
}

double view_percent(const struct view *view, uint64_t weight)
{
    if (!view->baseline_shown.weight)
        return percent_of(weight, view->shown.weight);
    size_t runs_after = view->profile->inputs.count - view->baseline_inputs;
    return view_baseline_percent(view, weight) * (double)view->baseline_inputs / (double)runs_after;
}

double view_baseline_percent(const struct view *view, uint64_t baseline_weight)
{
    return percent_of(baseline_weight, view->baseline_shown.weight);
}

static int compare_shares(const void *left, const void *right, void *view)
{
    const struct function_share *a = left, *b = right;
    return compare_by_weight(a->weight, function_name(view, a->function), b->weight,
                             function_name(view, b->function));
}

void function_shares_sort(const struct view *view, struct function_share *shares, size_t count)
{
    if (count)
        qsort_r(shares, count, sizeof *shares, compare_shares, (void *)view);
}

void view_release(struct view *view)
{
    for (size_t i = 0; i < view->symbols.count; i++)
        free(view->symbols.items[i].functions.items);
    for (size_t i = 0; i < view->budgets.count; i++)
        free(view->budgets.items[i].functions.items);
    free(view->symbols.items);
    free(view->budgets.items);
    free(view->functions.items);
    free(view->function_of.items);
    free(view->is_match.items);
}
