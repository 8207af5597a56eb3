#include "query/rows.h"

#include "base/parallel.h"
#include "query/groups.h"

#define DROPPED UINT32_MAX /* as a row's stack */

/* A sum that counts each row once. */
struct row_mark {
    const struct row *row;
    uint64_t weight;
};

/* What one thread counts. */
struct counter {
    struct amount *all, *shown;    /* by column */
    struct amount *counted;        /* by pattern, then by column */
    const struct row **counted_in; /* by pattern */
    struct row_mark *functions;
    struct arena storage;
};

struct selection {
    struct view *view;
    const struct frame_rules *rules;
    const struct derived_stacks *derived;
    bool *counts_samples; /* by column: the weight is not the profile's */
    frame_id *groups;     /* by context, or NULL */
    struct row *rows;     /* as many as the profile's; NULL where those will do */
    struct counter *counters;
    size_t threads;
};

/* A sample counts once for a symbol, and once for each function that the symbol matches. */
static void count_matches(const struct selection *selection, struct counter *counter,
                          const struct row *row, uint32_t column, struct amount amount)
{
    const struct view *view = selection->view;
    const struct stack *stack = &view->profile->stacks.items[row->stack];
    size_t patterns = selection->rules->counted.count;
    for (uint32_t level = 0, end = stack->depth; level < end; level++) {
        frame_id frame = stack->frames[level];
        if (!(view->marks.items[frame] & MARK_COUNTED))
            continue;
        struct row_mark *function = &counter->functions[view->function_of.items[frame]];
        function->weight += function->row != row && !column ? amount.weight : 0;
        function->row = row;
        for (size_t i = 0; i < patterns; i++) {
            if (selection->rules->counted_matches.items[frame * patterns + i] &&
                counter->counted_in[i] != row) {
                counter->counted_in[i] = row;
                amount_add(&counter->counted[i * view->columns.count + column], amount);
            }
        }
    }
}

/* Returns the id of a copy of the row's stack with its group above it. */
static uint32_t grouped_stack(const struct selection *selection, struct counter *counter,
                              const struct row *row)
{
    const struct profile *profile = selection->view->profile;
    size_t id = profile->stacks.count + (size_t)(row - profile->rows.items);
    struct stack stack = selection->derived->stacks[row->stack];
    frame_id *frames = arena_alloc(&counter->storage, (stack.depth + 1U) * sizeof *frames);
    stack.frames = memcpy(frames, stack.frames, stack.depth * sizeof *frames);
    frames[stack.depth++] = selection->groups[row->context];
    selection->derived->stacks[id] = stack;
    return (uint32_t)id;
}

static struct row select_row(const struct selection *selection, struct counter *counter,
                             const struct row *row)
{
    const struct view *view = selection->view;
    uint32_t column = row_column(view, row);
    unsigned marks = selection->derived->marks ? selection->derived->marks[row->stack] : 0;
    if (column == NO_COLUMN || (marks & MARK_EXCLUDES))
        return (struct row){DROPPED};
    struct amount amount = {row->samples,
                            selection->counts_samples[column] ? row->samples : row->weight};
    amount_add(&counter->all[column], amount);
    if (marks & MARK_COUNTED)
        count_matches(selection, counter, row, column, amount);
    if (view->symbol && !(marks & MARK_PICKS))
        return (struct row){DROPPED};
    amount_add(&counter->shown[column], amount);
    return (struct row){selection->groups ? grouped_stack(selection, counter, row) : row->stack,
                        row->context, amount.samples, amount.weight};
}

static void select_share(void *context, size_t thread)
{
    const struct selection *selection = context;
    const struct view *view = selection->view;
    size_t columns = view->columns.count, patterns = selection->rules->counted.count;
    struct counter counter = {NEW(struct amount, columns), NEW(struct amount, columns),
                              NEW(struct amount, patterns * columns),
                              NEW(const struct row *, patterns),
                              NEW(struct row_mark, patterns ? view->functions.count : 0)};
    size_t count = view->profile->rows.count;
    size_t end = parallel_share(count, thread + 1, selection->threads);
    for (size_t i = parallel_share(count, thread, selection->threads); i < end; i++) {
        struct row row = select_row(selection, &counter, &view->profile->rows.items[i]);
        if (selection->rows)
            selection->rows[i] = row;
    }
    selection->counters[thread] = counter;
}

static void close_gaps(struct view *view, struct row *rows)
{
    const struct profile *profile = view->profile;
    uint32_t *moved_to = NEW(uint32_t, profile->timed.count ? profile->rows.count : 0);
    view->rows = rows;
    view->row_count = view->timed_count = 0;
    for (size_t i = 0; i < profile->rows.count; i++) {
        if (profile->timed.count)
            moved_to[i] = rows[i].stack != DROPPED ? (uint32_t)view->row_count : DROPPED;
        rows[view->row_count] = rows[i];
        view->row_count += rows[i].stack != DROPPED;
    }

    struct timed_sample *timed = arena_alloc(&view->arena, profile->timed.count * sizeof *timed);
    view->timed = timed;
    for (size_t i = 0; i < profile->timed.count; i++) {
        timed[view->timed_count] = profile->timed.items[i];
        timed[view->timed_count].row = moved_to[profile->timed.items[i].row];
        view->timed_count += timed[view->timed_count].row != DROPPED;
    }
    free(moved_to);
}

static struct symbol_count count_symbol(const struct selection *selection, const char *symbol,
                                        size_t pattern)
{
    const struct frame_rules *rules = selection->rules;
    struct view *view = selection->view;
    size_t columns = view->columns.count;
    struct symbol_count count = {symbol,
                                 arena_alloc(&view->arena, columns * sizeof(struct amount))};
    for (size_t column = 0; column < columns; column++) {
        count.amounts[column] = (struct amount){0};
        for (size_t i = 0; i < selection->threads; i++)
            amount_add(&count.amounts[column],
                       selection->counters[i].counted[pattern * columns + column]);
        amount_settle(view, &count.amounts[column]);
    }

    bool *is_listed = NEW(bool, view->functions.count);
    for (size_t frame = 0; frame < view->profile->frames.count; frame++) {
        struct function_share share = {view->function_of.items[frame]};
        if (!rules->counted_matches.items[frame * rules->counted.count + pattern] ||
            is_listed[share.function])
            continue;
        is_listed[share.function] = true;
        for (size_t i = 0; i < selection->threads; i++)
            share.weight += selection->counters[i].functions[share.function].weight;
        if (share.weight)
            ARRAY_PUSH(count.functions, share);
    }
    free(is_listed);
    function_shares_sort(view, count.functions.items, count.functions.count);
    return count;
}

static void add_up(const struct selection *selection)
{
    struct view *view = selection->view;
    const struct query *query = view->query;
    for (size_t k = 0; k < view->columns.count; k++) {
        struct column *column = &view->columns.items[k];
        for (size_t i = 0; i < selection->threads; i++) {
            amount_add(&column->all, selection->counters[i].all[k]);
            amount_add(&column->shown, selection->counters[i].shown[k]);
        }
        amount_settle(view, &column->all);
        amount_settle(view, &column->shown);
    }
    for (size_t i = 0; i < query->symbols.count; i++)
        ARRAY_PUSH(view->symbols, count_symbol(selection, query->symbols.items[i], i));
    for (size_t i = 0; i < query->budgets.count; i++)
        ARRAY_PUSH(view->budgets,
                   count_symbol(selection, query->budgets.items[i], query->symbols.count + i));
}

/* Returns whether any row goes or changes. */
static bool prepare(struct selection *selection)
{
    struct view *view = selection->view;
    bool changes =
        view->symbol || view->query->grouping || (selection->rules->all_marks & MARK_EXCLUDES);
    for (size_t i = 0; i < view->columns.count; i++) {
        const struct column *column = &view->columns.items[i];
        bool keeps_periods = view->query->is_for_saving && column->weighing.period_unit;
        changes |= selection->counts_samples[i] = !column->weighing.by_period && !keeps_periods &&
                                                  (column_fields(view, column).any & FIELD_PERIOD);
    }
    for (size_t i = 0; i < view->profile->contexts.count; i++)
        changes |= view->column_of[i] == NO_COLUMN;
    return changes;
}

void rows_select(struct view *view, const struct frame_rules *rules,
                 const struct derived_stacks *derived)
{
    const struct profile *profile = view->profile;
    size_t threads = view_threads(view, profile->rows.count);
    struct selection selection = {view,
                                  rules,
                                  derived,
                                  NEW(bool, view->columns.count),
                                  view->query->grouping ? groups_add(view) : NULL,
                                  .counters = NEW(struct counter, threads),
                                  .threads = threads};
    if (prepare(&selection))
        selection.rows = arena_alloc(&view->arena, profile->rows.count * sizeof(struct row));
    parallel_run(threads, select_share, &selection);
    view->rows = profile->rows.items;
    view->row_count = profile->rows.count;
    view->timed = profile->timed.items;
    view->timed_count = profile->timed.count;
    if (selection.rows)
        close_gaps(view, selection.rows);
    add_up(&selection);

    for (struct counter *counter = selection.counters; counter < selection.counters + threads;
         counter++) {
        ARRAY_PUSH(view->frame_storage, counter->storage);
        void *arrays[] = {counter->all, counter->shown, counter->counted,
                          (void *)counter->counted_in, counter->functions};
        for (size_t i = 0; i < COUNT_OF(arrays); i++)
            free(arrays[i]);
    }
    free(selection.counters);
    free(selection.counts_samples);
    free(selection.groups);
}
