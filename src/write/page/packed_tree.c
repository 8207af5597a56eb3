#include "write/page/packed_tree.h"

#define DIGIT_BITS 5
#define DIGIT_BASE (1 << DIGIT_BITS)
#define MOST_DIGITS (64 / DIGIT_BITS + 1)
#define FIRST_FITTING_PERCENT 1e-5 /* the threshold doubles from here until the tree fits */

enum step { STEP_WEIGHT, STEP_CLIMB, STEP_AS_LAST, STEP_FIRST_ROW };

struct level {
    size_t end;
    uint32_t row;
};

struct packer {
    const struct page *page;
    const uint32_t *row_of;
    double min_percent;
    struct packed_tree packed;
    ARRAY(struct level) path;
    size_t levels_to_climb; /* before the next descent */
    uint32_t *last_child;   /* by row */
};

static void put(struct packer *packer, uint64_t number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct buffer *steps = &packer->packed.steps;
    if (steps->capacity - steps->size <= MOST_DIGITS)
        buffer_reserve(steps, MOST_DIGITS);
    for (; number >= DIGIT_BASE; number /= DIGIT_BASE)
        steps->data[steps->size++] = digits[DIGIT_BASE + number % DIGIT_BASE];
    steps->data[steps->size++] = digits[number];
}

static void put_self(struct packer *packer, const struct cost *costs)
{
    size_t columns = packer->page->view->columns.count;
    if (!costs[0].self && !costs[columns - 1].self)
        return;
    put(packer, STEP_WEIGHT);
    for (size_t i = 0; i < columns; i++)
        put(packer, costs[i].self / packer->page->flame->quantum);
}

static void put_descent(struct packer *packer, uint32_t row)
{
    if (packer->levels_to_climb) {
        put(packer, STEP_CLIMB);
        put(packer, packer->levels_to_climb);
        packer->levels_to_climb = 0;
    }
    uint32_t *last = &packer->last_child[packer->path.items[packer->path.count - 1].row];
    put(packer, *last == row ? STEP_AS_LAST : STEP_FIRST_ROW + (uint64_t)row);
    *last = row;
    packer->packed.node_count++;
}

static bool keeps(const struct packer *packer, size_t node)
{
    const struct page *page = packer->page;
    return packer->row_of[node_function(page, node)] != ROW_MERGED &&
           (!packer->min_percent || cost_share(page->view, flame_costs(page->report, node),
                                               BY_TOTAL) >= packer->min_percent);
}

/* What is neither the node's own nor in a child that is kept is merged. */
static void enter(struct packer *packer, size_t node, uint32_t row)
{
    const struct page *page = packer->page;
    struct cost merged[PAGE_COLUMNS] = {0};
    start_rest(page, node, merged);
    ARRAY_PUSH(packer->path, (struct level){node_end(page, node), row});
    for (size_t child = node + 1; child < node_end(page, node); child = node_end(page, child))
        if (keeps(packer, child))
            take_from_rest(page, child, merged);
    put_self(packer, flame_costs(page->report, node));
    if (merged[0].self || merged[1].self) {
        put_descent(packer, ROW_MERGED);
        put_self(packer, merged);
        packer->levels_to_climb = 1;
    }
}

/* Gives up as soon as the steps are too long. */
static bool walk(struct packer *packer, size_t most_bytes)
{
    const struct page *page = packer->page;
    enter(packer, 0, ROW_ROOT);
    for (size_t node = 1; node < node_end(page, 0) && packer->packed.steps.size <= most_bytes;) {
        for (; packer->path.items[packer->path.count - 1].end == node; packer->path.count--)
            packer->levels_to_climb++;
        if (keeps(packer, node)) {
            uint32_t row = packer->row_of[node_function(page, node)];
            put_descent(packer, row);
            enter(packer, node++, row);
        } else {
            node = node_end(page, node);
        }
    }
    return packer->packed.steps.size <= most_bytes;
}

struct packed_tree pack_tree(const struct page *page, const uint32_t *row_of, size_t row_count,
                             size_t most_bytes)
{
    for (double min_percent = 0;;) {
        struct packer packer = {page, row_of, min_percent, .packed.node_count = 1,
                                .last_child = NEW(uint32_t, row_count)};
        bool fits = walk(&packer, most_bytes);
        free(packer.path.items);
        free(packer.last_child);
        if (fits)
            return packer.packed;
        buffer_release(&packer.packed.steps);
        min_percent = MAX(2 * min_percent, FIRST_FITTING_PERCENT);
    }
}
