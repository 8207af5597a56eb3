#include "analyze/costs.h"

#include <math.h>

#include "analyze/moved_lines.h"
#include "analyze/row_sum.h"
#include "base/parallel.h"

#define PREFETCH_ROWS 8

struct sum {
    uint64_t self;
    struct row_sum inclusive;
};

struct summing {
    const struct view *view;
    const uint32_t *site_of; /* by frame id */
    size_t site_count;
    struct sum **sums; /* by thread, then by column, then by site */
};

struct sorting {
    const struct view *view;
    enum cost_order order;
};

struct change_percents cost_change(const struct view *view, const struct cost *costs,
                                   enum cost_order which)
{
    const struct column *after = first_column(view), *before = after->baseline;
    double was = column_percent(before, cost_part(costs[column_index(view, before)], which));
    double is = column_percent(after, cost_part(costs[0], which));
    return (struct change_percents){was, is, is - was};
}

static int compare_sites(const void *left, const void *right, void *context)
{
    const struct site *a = left, *b = right;
    const struct view *view = ((const struct sorting *)context)->view;
    enum cost_order which = ((const struct sorting *)context)->order;
    int order = first_column(view)->baseline
                    ? COMPARE(fabs(cost_change(view, b->costs, which).change),
                              fabs(cost_change(view, a->costs, which).change))
                    : 0;
    order = order ? order : COMPARE(cost_part(b->costs[0], which), cost_part(a->costs[0], which));
    if (!order && (a->function == NO_FUNCTION || b->function == NO_FUNCTION))
        return COMPARE(b->function, a->function);
    order = order ? order : compare_functions(view, a->function, b->function);
    order = order ? order : compare_strings(a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

static void sort_sites(const struct view *view, site_list *sites, enum cost_order order)
{
    if (sites->count)
        qsort_r(sites->items, sites->count, sizeof *sites->items, compare_sites,
                &(struct sorting){view, order});
}

/* Gives the sites their costs, drops those that no row reaches, sorts the rest, and frees the sums
 * of each thread. */
static void settle_sites(const struct view *view, site_list *sites, struct sum **sums,
                         size_t threads, enum cost_order order, struct arena *arena)
{
    size_t columns = view->columns.count, kept = 0;
    for (size_t i = 0; i < sites->count; i++) {
        struct site site = sites->items[i];
        site.costs = arena_zeroed(arena, columns * sizeof *site.costs);
        bool is_reached = false;
        for (size_t k = 0; k < threads * columns; k++) {
            const struct sum *sum = &sums[k / columns][k % columns * sites->count + i];
            site.costs[k % columns].self += sum->self;
            site.costs[k % columns].total += sum->inclusive.total;
            is_reached |= sum->inclusive.last_row != NULL;
        }
        if (is_reached)
            sites->items[kept++] = site;
    }
    sites->count = kept;
    sort_sites(view, sites, order);
    for (size_t thread = 0; thread < threads; thread++)
        free(sums[thread]);
}

static void sum_share(void *context, size_t thread)
{
    const struct summing *summing = context;
    const struct view *view = summing->view;
    const uint32_t *site_of = summing->site_of;
    summing->sums[thread] = NEW(struct sum, view->columns.count * summing->site_count);
    for (struct row_range range = view_share(view, thread); range.next < range.end; range.next++) {
        const struct row *row = range.next;
        __builtin_prefetch(row_stack(view, MIN(row + PREFETCH_ROWS, range.end - 1))->frames);
        struct stack stack = *row_stack(view, row);
        struct sum *sums = summing->sums[thread] + row_column(view, row) * summing->site_count;
        uint64_t weight = row->weight;
        if (stack.leaf != NO_FRAME) {
            sums[site_of[stack.leaf]].self += weight;
            row_sum_add(&sums[site_of[stack.leaf]].inclusive, row, weight);
        }
        for (uint32_t level = 0; level < stack.depth; level++)
            row_sum_add(&sums[site_of[stack.frames[level]]].inclusive, row, weight);
    }
}

static void add_up(const struct view *view, const uint32_t *site_of, site_list *sites,
                   enum cost_order order, struct arena *arena)
{
    size_t threads = view_threads(view, view->row_count);
    struct summing summing = {view, site_of, sites->count, NEW(struct sum *, threads)};
    parallel_run(threads, sum_share, &summing);
    settle_sites(view, sites, summing.sums, threads, order, arena);
    free((void *)summing.sums);
}

static site_list sites_of_functions(const struct view *view)
{
    site_list sites = {0};
    for (function_id function = 0; function < view->functions.count; function++)
        ARRAY_PUSH(sites, (struct site){function});
    return sites;
}

site_list costs_of_functions(const struct view *view, enum cost_order order, struct arena *arena)
{
    site_list sites = sites_of_functions(view);
    add_up(view, view->function_of.items, &sites, order, arena);
    return sites;
}

frame_id *frames_alike(const struct view *view, bool by_line)
{
    struct interner index = {0};
    frame_id *first_of = NEW(frame_id, view->function_of.count);
    for (frame_id id = 0; id < view->function_of.count; id++) {
        const struct frame *frame = by_line ? view_frame(view, id) : &(struct frame){0};
        struct site site = {view->function_of.items[id], frame->line, frame->file};
        bool added;
        struct interned *known = interner_put(&index, &site, sizeof site, &added);
        first_of[id] = known->value = added ? id : known->value;
    }
    interner_release(&index);
    return first_of;
}

site_list costs_of_lines(const struct view *view, enum cost_order order, struct arena *arena)
{
    site_list sites = {0};
    for (frame_id id = 0; id < view->function_of.count; id++)
        ARRAY_PUSH(sites, (struct site){view->function_of.items[id], view_frame(view, id)->line,
                                        view_frame(view, id)->file});
    frame_id *site_of = frames_alike(view, true);
    add_up(view, site_of, &sites, order, arena);
    free(site_of);
    if (first_column(view)->baseline) {
        match_moved_lines(view, &sites, arena);
        sort_sites(view, &sites, order);
    }
    return sites;
}

struct neighbors costs_of_neighbors(const struct view *view, struct arena *arena)
{
    size_t nobody = view->functions.count, columns = view->columns.count;
    struct neighbors found = {sites_of_functions(view), sites_of_functions(view),
                              arena_zeroed(arena, columns * sizeof(struct cost))};
    ARRAY_PUSH(found.callers, (struct site){NO_FUNCTION});
    struct sum *callers = NEW(struct sum, columns * (nobody + 1));
    struct sum *callees = NEW(struct sum, columns * nobody);
    for (const struct row *row = view->rows; row < view->rows + view->row_count; row++) {
        const struct stack *stack = row_stack(view, row);
        size_t column = row_column(view, row);
        found.own[column].total += row->weight;
        if (stack->leaf != NO_FRAME && (view->marks.items[stack->leaf] & MARK_PICKS))
            found.own[column].self += row->weight;
        for (uint32_t level = 0; level < stack->depth; level++) {
            if (!(view->marks.items[stack->frames[level]] & MARK_PICKS))
                continue;
            size_t caller =
                level + 1 < stack->depth ? stack_function(view, stack, level + 1) : nobody;
            row_sum_add(&callers[column * (nobody + 1) + caller].inclusive, row, row->weight);
            if (level)
                row_sum_add(
                    &callees[column * nobody + stack_function(view, stack, level - 1)].inclusive,
                    row, row->weight);
        }
    }
    settle_sites(view, &found.callers, &callers, 1, BY_TOTAL, arena);
    settle_sites(view, &found.callees, &callees, 1, BY_TOTAL, arena);
    return found;
}

bool column_has_lines(const struct column *column)
{
    for (size_t i = column->first_run; i < column->first_run + column->run_count; i++)
        if (column->metrics[i] && (metric_fields(column->metrics[i]) & FIELD_SRCLINE))
            return true;
    return false;
}

bool view_has_lines(const struct view *view)
{
    const struct column *column = first_column(view);
    if (column->baseline)
        return column_has_lines(column) && column_has_lines(column->baseline);
    for (size_t i = 0; i < view->profile->frames.count; i++)
        if (view->profile->frames.items[i].file)
            return true;
    return false;
}

double cost_share(const struct view *view, const struct cost *costs, enum cost_order which)
{
    if (!first_column(view)->baseline)
        return column_percent(first_column(view), cost_part(costs[0], which));
    struct change_percents percents = cost_change(view, costs, which);
    return MAX(percents.before, percents.after);
}
