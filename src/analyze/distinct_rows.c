#include "analyze/distinct_rows.h"

#include <stdatomic.h>

#include "base/parallel.h"

#define PREFETCH_ITEMS 8
#define KEY_ENDED 0

/* A row is sorted as a string of keys: its frames' ranks, an end mark, then all else. */
struct item {
    uint64_t keys; /* the two at the position in hand */
    const struct distinct_row *row;
};

struct range {
    size_t first, count;
    uint32_t position;
    bool has_keys;
};

struct sorter {
    const struct row_ranks *ranks;
    struct item *items; /* after sorting, `keys` is 1 where a row equals the one before */
    ARRAY(struct range) ranges;
    atomic_size_t next_range;
};

static uint64_t key_at(const struct row_ranks *ranks, const struct distinct_row *row,
                       uint32_t position)
{
    const struct stack *stack = &row->stack;
    if (position == stack->depth + 1U && ranks->contexts)
        return ranks->contexts[row->context] << 2 | stack->in_interrupt << 1 |
               (stack->leaf == NO_FRAME);
    if (position >= stack->depth)
        return KEY_ENDED;
    frame_id frame = stack->frames[ranks->innermost_first ? position : stack->depth - 1 - position];
    return 1 + (position + 1 == stack->depth ? ranks->last_frames : ranks->frames)[frame];
}

static void load_keys(const struct row_ranks *ranks, struct item *items, struct range range)
{
    for (size_t i = 0; i < range.count; i++) {
        __builtin_prefetch(items[MIN(i + PREFETCH_ITEMS, range.count - 1)].row);
        items[i].keys = key_at(ranks, items[i].row, range.position) << 32 |
                        key_at(ranks, items[i].row, range.position + 1);
    }
}

static uint64_t median_key(const struct item *items, size_t count)
{
    uint64_t a = items[count / 4].keys, b = items[count / 2].keys,
             c = items[count - 1 - count / 4].keys;
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* Moves the items whose keys are below `limit` to the front, without a branch, and counts them. */
static size_t partition(struct item *items, size_t count, uint64_t limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        struct item item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.keys < limit;
    }
    return below;
}

typedef ARRAY(struct range) range_list;

/* One step of multikey quicksort (Bentley and Sedgewick), which never compares a shared start
 * again. */
static void split(const struct sorter *sorter, struct range range, range_list *parts)
{
    struct item *items = sorter->items + range.first;
    if (range.count == 1 || range.position > items[0].row->stack.depth + 1U) {
        for (size_t i = 0; i < range.count; i++)
            items[i].keys = i > 0;
        return;
    }
    if (!range.has_keys)
        load_keys(sorter->ranks, items, range);
    uint64_t pivot = median_key(items, range.count);
    size_t below = partition(items, range.count, pivot);
    size_t equal = partition(items + below, range.count - below, pivot + 1);
    if (below)
        ARRAY_PUSH(*parts, (struct range){range.first, below, range.position, true});
    if (below + equal < range.count)
        ARRAY_PUSH(*parts, (struct range){range.first + below + equal, range.count - below - equal,
                                          range.position, true});
    ARRAY_PUSH(*parts, (struct range){range.first + below, equal, range.position + 2, false});
}

static void sort_ranges(void *context, size_t thread)
{
    (void)thread;
    struct sorter *sorter = context;
    range_list parts = {0};
    for (size_t i; (i = sorter->next_range++) < sorter->ranges.count;) {
        ARRAY_PUSH(parts, sorter->ranges.items[i]);
        while (parts.count)
            split(sorter, parts.items[--parts.count], &parts);
    }
    free(parts.items);
}

/* Splits until the ranges are small enough for the threads to end together. */
static void share_out(struct sorter *sorter, size_t count, size_t threads)
{
    range_list parts = {0};
    ARRAY_PUSH(parts, (struct range){0, count});
    while (parts.count) {
        struct range range = parts.items[--parts.count];
        if (threads > 1 && range.count > count / (threads + 1))
            split(sorter, range, &parts);
        else
            ARRAY_PUSH(sorter->ranges, range);
    }
    free(parts.items);
}

distinct_row_list distinct_rows(const struct view *view, const struct row_ranks *ranks)
{
    size_t count = view->row_count, threads = view_threads(view, count);
    distinct_row_list distinct = {0};
    if (!count)
        return distinct;
    struct distinct_row *rows = memory_alloc(count, sizeof *rows);
    struct sorter sorter = {ranks, memory_alloc(count, sizeof(struct item))};
    for (size_t i = 0; i < count; i++) {
        const struct row *row = &view->rows[i];
        rows[i] =
            (struct distinct_row){*row_stack(view, row), row->context, {row->samples, row->weight}};
        sorter.items[i].row = &rows[i];
    }
    share_out(&sorter, count, threads);
    parallel_run(threads, sort_ranges, &sorter);

    ARRAY_RESERVE(distinct, count);
    for (size_t i = 0; i < count; i++) {
        const struct distinct_row *row = sorter.items[i].row;
        if (i && sorter.items[i].keys)
            amount_add(&distinct.items[distinct.count - 1].amount, row->amount);
        else
            distinct.items[distinct.count++] = *row;
    }
    free(rows);
    free(sorter.items);
    free(sorter.ranges.items);
    return distinct;
}

uint32_t *rank_items(size_t count, int (*compare)(const void *, const void *, void *),
                     void *context)
{
    uint32_t *order = NEW(uint32_t, count), *ranks = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare, context);
    for (size_t i = 1; i < count; i++)
        ranks[order[i]] = ranks[order[i - 1]] + (compare(&order[i - 1], &order[i], context) != 0);
    free(order);
    return ranks;
}

static int compare_function_names(const void *left, const void *right, void *view)
{
    return compare_functions(view, *(const uint32_t *)left, *(const uint32_t *)right);
}

uint32_t *rank_functions(const struct view *view)
{
    return rank_items(view->functions.count, compare_function_names, (void *)view);
}
