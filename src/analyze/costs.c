#include "analyze/costs.h"

#include "analyze/stack_sum.h"
#include "base/parallel.h"

struct sum {
    uint64_t self;
    struct stack_sum inclusive;
};

struct summing {
    const struct view *view;
    const uint32_t *row_of; /* by frame id */
    size_t row_count;
    struct sum **sums; /* by thread, then by row */
};

static void sum_share(void *context, size_t thread)
{
    const struct summing *summing = context;
    const struct view *view = summing->view;
    const uint32_t *row_of = summing->row_of;
    struct sum *sums = summing->sums[thread] = NEW(struct sum, summing->row_count);
    for (struct stack_range range = view_share(view, thread); range.next < range.end;
         range.next++) {
        const struct stack *stack = range.next;
        uint64_t weight = stack_is_baseline(view, stack) ? 0 : stack_weight(view, stack);
        sums[row_of[stack->frames[0]]].self += weight;
        for (uint32_t level = 0; level < stack->depth; level++)
            stack_sum_add(&sums[row_of[stack->frames[level]]].inclusive, stack, weight);
    }
}

static int compare_costs(const void *left, const void *right, void *order)
{
    const struct cost *a = left, *b = right;
    int result = *(enum cost_order *)order == BY_SELF
                     ? compare_by_weight(a->self, a->name, b->self, b->name)
                     : compare_by_weight(a->total, a->name, b->total, b->name);
    result = result ? result : compare_strings(a->file, b->file);
    return result ? result : COMPARE(a->line, b->line);
}

/* Fills in the rows' weights, drops those that no stack reaches, and sorts the rest. */
static void add_up(const struct view *view, const uint32_t *row_of, cost_list *rows,
                   enum cost_order order)
{
    size_t threads = view_threads(view), kept = 0;
    struct summing summing = {view, row_of, rows->count, NEW(struct sum *, threads)};
    parallel_run(threads, sum_share, &summing);
    for (size_t row = 0; row < rows->count; row++) {
        struct cost cost = rows->items[row];
        bool is_reached = false;
        for (size_t thread = 0; thread < threads; thread++) {
            cost.self += summing.sums[thread][row].self;
            cost.total += summing.sums[thread][row].inclusive.total;
            is_reached |= summing.sums[thread][row].inclusive.last_stack != NULL;
        }
        if (is_reached)
            rows->items[kept++] = cost;
    }
    rows->count = kept;
    if (kept)
        qsort_r(rows->items, kept, sizeof *rows->items, compare_costs, &order);
    for (size_t thread = 0; thread < threads; thread++)
        free(summing.sums[thread]);
    free(summing.sums);
}

cost_list costs_of_functions(const struct view *view, enum cost_order order)
{
    cost_list rows = {0};
    for (function_id function = 0; function < view->functions.count; function++)
        ARRAY_PUSH(rows, (struct cost){function, function_name(view, function)});
    add_up(view, view->function_of.items, &rows, order);
    return rows;
}

cost_list costs_of_lines(const struct view *view, enum cost_order order)
{
    cost_list rows = {0};
    struct interner sites = {0};
    uint32_t *row_of = NEW(uint32_t, view->function_of.count);
    for (size_t id = 0; id < view->function_of.count; id++) {
        const struct frame *frame = &view->profile->frames.items[id];
        struct {
            const char *file;
            function_id function;
            uint32_t line;
        } site = {frame->file, view->function_of.items[id], frame->line};
        bool added;
        row_of[id] = interner_put(&sites, &site, sizeof site, &added)->value;
        if (added)
            ARRAY_PUSH(rows, (struct cost){site.function, function_name(view, site.function),
                                           site.file, site.line});
    }
    add_up(view, row_of, &rows, order);
    interner_release(&sites);
    free(row_of);
    return rows;
}

bool view_has_lines(const struct view *view)
{
    for (size_t i = 0; i < view->profile->frames.count; i++)
        if (view->profile->frames.items[i].file)
            return true;
    return false;
}
