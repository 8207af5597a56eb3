#include "write/page/packed_tree.h"

#define DIGIT_BITS 5
#define DIGIT_BASE (1 << DIGIT_BITS)
#define MOST_DIGITS (64 / DIGIT_BITS + 1)
#define FIRST_FITTING_PERCENT 1e-5 /* the threshold doubles from here until the tree fits */

enum step { STEP_WEIGHT, STEP_CLIMB, STEP_AS_LAST, STEP_FIRST_ROW };

struct level {
    const struct full_node *end;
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

static void put_weight(struct packer *packer, struct sides weight)
{
    if (!weight.after && !weight.before)
        return;
    put(packer, STEP_WEIGHT);
    put(packer, weight.after / packer->page->quantum);
    if (packer->page->view->baseline_inputs)
        put(packer, weight.before / packer->page->quantum);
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

/* The node is a child of the last on the path. */
static bool keeps(const struct packer *packer, const struct full_node *node)
{
    return packer->row_of[node->function] != ROW_MERGED &&
           page_keeps(packer->page, node->total, packer->path.count, packer->min_percent);
}

static void enter(struct packer *packer, const struct full_node *node, uint32_t row)
{
    ARRAY_PUSH(packer->path, (struct level){node_end(node), row});
    struct sides self = node->total, merged = {0};
    for (const struct full_node *child = node + 1; child < node_end(node);
         child = node_end(child)) {
        self.after -= child->total.after;
        self.before -= child->total.before;
        if (!keeps(packer, child))
            sides_add(&merged, child->total);
    }
    put_weight(packer, self);
    if (merged.after || merged.before) {
        put_descent(packer, ROW_MERGED);
        put_weight(packer, merged);
        packer->levels_to_climb = 1;
    }
}

/* Gives up as soon as the steps are too long. */
static bool walk(struct packer *packer, size_t most_bytes)
{
    const struct full_node *root = packer->page->tree.nodes.items;
    enter(packer, root, ROW_ROOT);
    for (const struct full_node *node = root + 1;
         node < node_end(root) && packer->packed.steps.size <= most_bytes;) {
        for (; packer->path.items[packer->path.count - 1].end == node; packer->path.count--)
            packer->levels_to_climb++;
        if (keeps(packer, node)) {
            put_descent(packer, packer->row_of[node->function]);
            enter(packer, node, packer->row_of[node->function]);
            node++;
        } else {
            node = node_end(node);
        }
    }
    return packer->packed.steps.size <= most_bytes;
}

struct packed_tree pack_tree(const struct page *page, const uint32_t *row_of, size_t row_count,
                             size_t most_bytes)
{
    for (double min_percent = page->options->min_percent;;) {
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
