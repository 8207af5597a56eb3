#include "report/flame.h"

double flame_width(const struct view *view, const struct cost *costs)
{
    double width = 0;
    for (size_t i = 0; i < view->columns.count; i++)
        width += column_percent(&view->columns.items[i], costs[i].total);
    return width;
}

static int compare_widest_first(const void *left, const void *right, void *view)
{
    const struct site *a = left, *b = right;
    int order = COMPARE(flame_width(view, b->costs), flame_width(view, a->costs));
    return order ? order : compare_functions(view, a->function, b->function);
}

/* Where all samples weigh the same, their number says more. A clock's late ticks are whole ones. */
static void find_quantum(const struct view *view, struct flame *flame)
{
    const struct column *column = first_column(view);
    const struct weighing *weighing = &column->weighing;
    bool counts_samples =
        column->all.weight &&
        (!weighing->by_period || !(weighing->periods_vary || column_needs_naming(column)));
    flame->unit = counts_samples ? UNIT_SAMPLES : weighing->unit;
    flame->quantum =
        counts_samples ? column->all.weight / column->all.samples : MAX(weighing->tick, 1);
    for (size_t i = 0; flame->quantum > 1 && i < flame->tree.costs.count; i++)
        flame->quantum = flame->tree.costs.items[i].self % flame->quantum ||
                                 flame->tree.costs.items[i].total % flame->quantum
                             ? 1
                             : flame->quantum;
}

static void release_flame(struct report *report)
{
    outline_release(&report->flame->tree);
    free(report->flame->functions.items);
}

bool make_flame(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    struct tree_limits limits = {percent_or(report->options->min_percent, 0),
                                 report->options->max_depth};
    struct flame *flame = report->flame = arena_zeroed(&report->arena, sizeof *flame);
    report->release_part = release_flame;
    flame->tree = outline_of(view, view->query->reverse, limits);
    flame->functions = costs_of_functions(view, BY_TOTAL, &report->arena);
    if (view->columns.count > 1 && flame->functions.count)
        qsort_r(flame->functions.items, flame->functions.count, sizeof(struct site),
                compare_widest_first, (void *)view);
    find_quantum(view, flame);
    return true;
}
