#include "analyze/tree/call_tree.h"

#include "base/parallel.h"

#define PREFETCH_PATHS 32

/* The paths that go on to one function, among those of the node in hand. */
struct slot {
    function_id function; /* or `ended` */
    uint32_t count;
    struct path *next; /* where its next path goes */
};

/* What one thread expands nodes with. */
struct expander {
    uint32_t *slot_of; /* by function, from 1; 0 between expansions */
    ARRAY(struct slot) slots;
    ARRAY(struct cost) costs; /* by slot, then by column */
    ARRAY(struct node *) children;
    uint64_t *frame_weights; /* by frame id, when first needed */
};

static struct expander *expander_new(const struct view *view)
{
    struct expander *expander = NEW(struct expander, 1);
    expander->slot_of = NEW(uint32_t, view->functions.count + 1);
    return expander;
}

static void expander_free(struct expander *expander)
{
    free(expander->slot_of);
    free(expander->slots.items);
    free(expander->costs.items);
    free((void *)expander->children.items);
    free(expander->frame_weights);
    free(expander);
}

static struct node *new_node(struct call_tree *tree, struct node fields, const struct cost *costs)
{
    size_t cost_bytes = tree->view->columns.count * sizeof *costs;
    struct node *node = tree->spare_nodes;
    if (node)
        tree->spare_nodes = node->next_sibling;
    else
        node = arena_alloc(&tree->arena, sizeof *node + cost_bytes);
    *node = fields;
    memcpy(node->costs, costs, cost_bytes);
    return node;
}

static uint32_t add_slot(struct expander *expander, function_id function, size_t columns)
{
    ARRAY_PUSH(expander->slots, (struct slot){function});
    for (size_t i = 0; i < columns; i++)
        ARRAY_PUSH(expander->costs, (struct cost){0});
    return expander->slot_of[function] = (uint32_t)expander->slots.count;
}

static void tally_paths(const struct call_tree *tree, struct expander *expander, struct path *paths,
                        size_t count, uint32_t depth)
{
    const function_id *function_of = tree->view->function_of.items;
    function_id ended = (function_id)tree->view->functions.count;
    size_t columns = tree->view->columns.count;
    ptrdiff_t offset = tree->step * depth;
    expander->slots.count = expander->costs.count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct path *later = &paths[MIN(i + PREFETCH_PATHS, count - 1)];
        __builtin_prefetch(later->first + (later->depth > depth ? offset : 0));
        struct path *path = &paths[i];
        function_id function = path->depth > depth ? function_of[path->first[offset]] : ended;
        uint32_t slot = expander->slot_of[function];
        path->slot = slot = (slot ? slot : add_slot(expander, function, columns)) - 1;
        expander->slots.items[slot].count++;
        struct cost *cost = &expander->costs.items[slot * columns + path->column];
        cost->total += path->weight;
        cost->self += path->depth == depth + 1 ? path->weight : 0;
    }
    for (size_t i = 0; i < expander->slots.count; i++)
        expander->slot_of[expander->slots.items[i].function] = 0;
}

/* Makes the children that pass, each with its place among the node's paths. Returns whether any
 * path must move. */
static bool add_children(struct call_tree *tree, struct expander *expander, struct node *node,
                         double min_percent)
{
    const struct view *view = tree->view;
    pthread_mutex_lock(&tree->lock);
    for (size_t i = 0; i < expander->slots.count; i++) {
        struct slot *slot = &expander->slots.items[i];
        const struct cost *costs = &expander->costs.items[i * view->columns.count];
        if (slot->function == view->functions.count ||
            (min_percent > 0 && cost_share(view, costs, BY_TOTAL) < min_percent))
            continue;
        slot->next = node->paths + node->paths_in_children;
        node->paths_in_children += slot->count;
        struct node *child = new_node(tree,
                                      (struct node){{node, slot->function},
                                                    .depth = node->depth + 1,
                                                    .paths = slot->next,
                                                    .path_count = slot->count},
                                      costs);
        HASH_ADD(hh, tree->nodes, key, sizeof child->key, child);
        ARRAY_PUSH(expander->children, child);
    }
    pthread_mutex_unlock(&tree->lock);
    return expander->children.count && expander->slots.count > 1;
}

static void sort_paths(const struct call_tree *tree, struct expander *expander,
                       const struct node *node, struct path *paths, size_t count)
{
    struct path *rest = node->paths + node->paths_in_children;
    for (struct slot *slot = expander->slots.items;
         slot < expander->slots.items + expander->slots.count; slot++) {
        if (!slot->next) {
            slot->next = rest;
            rest += slot->count;
        }
    }
    const struct path *copy =
        memcpy(tree->spare_paths + (paths - tree->paths), paths, count * sizeof *paths);
    for (size_t i = 0; i < count; i++)
        *expander->slots.items[copy[i].slot].next++ = copy[i];
}

static int compare_lightest_first(const void *left, const void *right, void *context)
{
    const struct node *a = *(struct node *const *)left, *b = *(struct node *const *)right;
    const struct view *view = context;
    int order = first_column(view)->baseline ? COMPARE(cost_share(view, a->costs, BY_TOTAL),
                                                       cost_share(view, b->costs, BY_TOTAL))
                                             : 0;
    order = order ? order : COMPARE(a->costs[0].total, b->costs[0].total);
    return order ? order
                 : compare_functions(view, (function_id)b->key.function,
                                     (function_id)a->key.function);
}

/* Leaves all of the node's children in expander->children, if it has any new ones. */
static void expand(struct call_tree *tree, struct expander *expander, struct node *node,
                   double min_percent)
{
    struct path *paths = node->paths + node->paths_in_children;
    size_t count = node->path_count - node->paths_in_children;
    expander->children.count = 0;
    tally_paths(tree, expander, paths, count, node->depth);
    if (add_children(tree, expander, node, min_percent))
        sort_paths(tree, expander, node, paths, count);
    if (!expander->children.count)
        return;
    for (; node->first_child; node->first_child = node->first_child->next_sibling)
        ARRAY_PUSH(expander->children, node->first_child);
    if (expander->children.count > 1)
        qsort_r((void *)expander->children.items, expander->children.count, sizeof(struct node *),
                compare_lightest_first, (void *)tree->view);
    for (size_t i = 0; i < expander->children.count; i++) {
        expander->children.items[i]->next_sibling = node->first_child;
        node->first_child = expander->children.items[i];
    }
}

void call_tree_expand(struct call_tree *tree, struct node *node, double min_percent)
{
    expand(tree, tree->expander, node, min_percent);
}

void call_tree_collapse(struct call_tree *tree, struct node *node)
{
    while (node->first_child) {
        struct node *child = node->first_child;
        node->first_child = child->next_sibling;
        HASH_DEL(tree->nodes, child); // NOLINT(clang-analyzer-*): the table holds every child
        child->next_sibling = tree->spare_nodes;
        tree->spare_nodes = child;
    }
    node->paths_in_children = 0;
}

struct node *call_tree_child(struct call_tree *tree, struct node *parent, function_id function)
{
    struct node_key key = {parent, function};
    struct node *child;
    HASH_FIND(hh, tree->nodes, &key, sizeof key, child);
    if (!child) {
        call_tree_expand(tree, parent, 0);
        HASH_FIND(hh, tree->nodes, &key, sizeof key, child);
    }
    return child;
}

struct growth {
    struct call_tree *tree;
    double least_percent;
    struct tree_limits limits;
    pthread_cond_t changed;
    ARRAY(struct node *) waiting;
    size_t busy_threads;
};

/* Hands in the thread's new nodes and takes one, waiting while other threads may yet add some. */
static struct node *trade_nodes(struct growth *growth, const struct expander *expander,
                                bool was_busy)
{
    struct call_tree *tree = growth->tree;
    pthread_mutex_lock(&tree->lock);
    for (size_t i = 0; i < expander->children.count; i++) {
        struct node *child = expander->children.items[i];
        if (child->depth != growth->limits.max_depth &&
            cost_share(tree->view, child->costs, BY_TOTAL) >= growth->least_percent)
            ARRAY_PUSH(growth->waiting, child);
    }
    growth->busy_threads -= was_busy;
    if (growth->waiting.count > 1 || !growth->busy_threads)
        pthread_cond_broadcast(&growth->changed);
    while (!growth->waiting.count && growth->busy_threads)
        pthread_cond_wait(&growth->changed, &tree->lock);
    struct node *node =
        growth->waiting.count ? growth->waiting.items[--growth->waiting.count] : NULL;
    growth->busy_threads += node != NULL;
    pthread_mutex_unlock(&tree->lock);
    return node;
}

static void grow_share(void *context, size_t thread)
{
    struct growth *growth = context;
    struct call_tree *tree = growth->tree;
    struct expander *expander = thread ? expander_new(tree->view) : tree->expander;
    expander->children.count = 0;
    for (struct node *node = NULL; (node = trade_nodes(growth, expander, node != NULL));)
        expand(tree, expander, node, growth->limits.min_percent);
    if (thread)
        expander_free(expander);
}

void call_tree_grow(struct call_tree *tree, double least_percent, struct tree_limits limits)
{
    struct growth growth = {tree, least_percent, limits, PTHREAD_COND_INITIALIZER};
    ARRAY_PUSH(growth.waiting, tree->root);
    parallel_run(view_threads(tree->view, tree->view->row_count), grow_share, &growth);
    free((void *)growth.waiting.items);
}

static int compare_lines(const struct frame *a, const struct frame *b)
{
    int order = compare_strings(a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

frame_id call_tree_hottest_frame(struct call_tree *tree, const struct node *node,
                                 const frame_id *line_of)
{
    const struct view *view = tree->view;
    if (!tree->expander->frame_weights)
        tree->expander->frame_weights = NEW(uint64_t, view->function_of.count);
    uint64_t *weights = tree->expander->frame_weights;
    ptrdiff_t offset = tree->step * (node->depth - 1);
    frame_id best = line_of[node->paths[0].first[offset]];
    for (const struct path *path = node->paths; path < node->paths + node->path_count; path++) {
        frame_id frame = line_of[path->first[offset]];
        weights[frame] += path->column ? 0 : path->weight;
        if (frame != best && (weights[frame] > weights[best] ||
                              (weights[frame] == weights[best] &&
                               compare_lines(view_frame(view, frame), view_frame(view, best)) < 0)))
            best = frame;
    }
    for (size_t i = 0; i < node->path_count; i++)
        weights[line_of[node->paths[i].first[offset]]] = 0;
    return best;
}

static void start_paths(void *context, size_t thread)
{
    const struct call_tree *tree = context;
    const struct view *view = tree->view;
    for (struct row_range range = view_share(view, thread); range.next < range.end; range.next++) {
        const struct stack *stack = row_stack(view, range.next);
        tree->paths[range.next - view->rows] =
            (struct path){stack->frames + (tree->step > 0 ? 0 : stack->depth - 1),
                          range.next->weight, stack->depth, row_column(view, range.next)};
    }
}

struct call_tree *call_tree_new(const struct view *view, bool reverse)
{
    struct call_tree *tree = NEW(struct call_tree, 1);
    *tree = (struct call_tree){view,
                               reverse ? 1 : -1,
                               .paths = memory_alloc(view->row_count, sizeof(struct path)),
                               .spare_paths = memory_alloc(view->row_count, sizeof(struct path)),
                               .expander = expander_new(view),
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    struct cost *costs = arena_alloc(&tree->arena, view->columns.count * sizeof *costs);
    for (size_t i = 0; i < view->columns.count; i++)
        costs[i] = (struct cost){0, view->columns.items[i].shown.weight};
    tree->root = new_node(tree,
                          (struct node){{NULL, NO_FUNCTION},
                                        .paths = tree->paths,
                                        .path_count = (uint32_t)view->row_count},
                          costs);
    parallel_run(view_threads(view, view->row_count), start_paths, tree);
    return tree;
}

struct call_tree *call_tree_branch(struct call_tree *branch, const struct call_tree *tree,
                                   const struct node *node)
{
    if (branch) {
        branch->root->next_sibling = branch->spare_nodes;
        branch->spare_nodes = branch->root;
    } else {
        branch = NEW(struct call_tree, 1);
        *branch = (struct call_tree){tree->view,
                                     tree->step,
                                     .paths = tree->paths,
                                     .spare_paths = tree->spare_paths,
                                     .is_branch = true,
                                     .expander = expander_new(tree->view),
                                     .lock = PTHREAD_MUTEX_INITIALIZER};
    }
    branch->root = new_node(branch,
                            (struct node){{NULL, node->key.function},
                                          .depth = node->depth,
                                          .paths = node->paths,
                                          .path_count = node->path_count},
                            node->costs);
    return branch;
}

void call_tree_free(struct call_tree *tree)
{
    if (!tree)
        return;
    HASH_CLEAR(hh, tree->nodes);
    if (!tree->is_branch) {
        free(tree->paths);
        free(tree->spare_paths);
    }
    expander_free(tree->expander);
    arena_release(&tree->arena);
    free(tree);
}

struct node *node_next(const struct node *node)
{
    if (node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->key.parent;
    return node ? node->next_sibling : NULL;
}
