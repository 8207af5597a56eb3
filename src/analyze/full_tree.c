#include "analyze/full_tree.h"

#include "analyze/distinct_stacks.h"
#include "base/parallel.h"

#define PREFETCH_STACKS 8

struct grower {
    const struct view *view;
    bool reverse;
    stack_list stacks;
    uint32_t *shared; /* by stack: how many nodes it has in common with the one before */
    struct full_tree tree;
    ARRAY(size_t) path;   /* the nodes from the root to the end of the last stack */
    uint32_t *times_open; /* by function: how often it is on that path */
};

/* The two sides of a comparison are kept apart, and come out next to each other. */
static stack_list sorted_stacks(const struct view *view, bool reverse)
{
    const struct profile *profile = view->profile;
    uint32_t *by_function = rank_functions(view);
    uint32_t *by_frame = NEW(uint32_t, view->function_of.count);
    uint32_t *by_owner = NEW(uint32_t, profile->owners.count);
    for (size_t frame = 0; frame < view->function_of.count; frame++)
        by_frame[frame] = by_function[view->function_of.items[frame]];
    for (size_t owner = 0; owner < profile->owners.count; owner++)
        by_owner[owner] = profile->owners.items[owner].input < view->baseline_inputs;
    stack_list stacks =
        distinct_stacks(view, &(struct stack_ranks){by_frame, by_frame, by_owner, reverse});
    free(by_function);
    free(by_frame);
    free(by_owner);
    return stacks;
}

static struct full_node *open_node(const struct grower *grower, size_t depth)
{
    return &grower->tree.nodes.items[grower->path.items[depth]];
}

static void descend(struct grower *grower, function_id function)
{
    ARRAY_PUSH(grower->path, grower->tree.nodes.count);
    ARRAY_PUSH(grower->tree.nodes, (struct full_node){function});
}

/* A node's total is known, and is handed up, once no more stacks can pass through it. */
static void climb_to(struct grower *grower, size_t depth)
{
    while (grower->path.count > depth + 1) {
        size_t last = --grower->path.count;
        struct full_node *node = open_node(grower, last);
        node->size = (uint32_t)(grower->tree.nodes.count - grower->path.items[last]);
        sides_add(&open_node(grower, last - 1)->total, node->total);
        if (!--grower->times_open[node->function]) {
            sides_add(&grower->tree.costs[node->function].total, node->total);
            grower->tree.costs[node->function].is_reached = true;
        }
    }
}

static function_id function_below(const struct grower *grower, const struct stack *stack,
                                  size_t depth)
{
    return stack_function(grower->view, stack, grower->reverse ? depth : stack->depth - 1 - depth);
}

/* Sorted stacks lie all over memory, so a later one is fetched meanwhile. */
static const struct stack *stack_at(const struct grower *grower, size_t index)
{
    const struct stack *later =
        &grower->stacks.items[MIN(index + PREFETCH_STACKS, grower->stacks.count - 1)];
    __builtin_prefetch(later->frames);
    __builtin_prefetch(later->frames + later->depth / 2);
    __builtin_prefetch(later->frames + later->depth - 1);
    return &grower->stacks.items[index];
}

static void measure_share(void *context, size_t thread)
{
    const struct grower *grower = context;
    size_t count = grower->stacks.count, threads = view_threads(grower->view);
    size_t end = parallel_share(count, thread + 1, threads);
    for (size_t i = MAX(parallel_share(count, thread, threads), 1); i < end; i++) {
        const struct stack *stack = stack_at(grower, i), *last = stack - 1;
        uint32_t depth = 0, most = MIN(stack->depth, last->depth);
        while (depth < most &&
               function_below(grower, stack, depth) == function_below(grower, last, depth))
            depth++;
        grower->shared[i] = depth;
    }
}

/* Growing the array by doubling would cost as much as filling it. */
static void reserve_nodes(struct grower *grower)
{
    size_t count = 1;
    for (size_t i = 0; i < grower->stacks.count; i++)
        count += grower->stacks.items[i].depth - grower->shared[i];
    ARRAY_RESERVE(grower->tree.nodes, count);
}

static void add_stack(struct grower *grower, const struct stack *stack, size_t shared)
{
    const struct view *view = grower->view;
    climb_to(grower, shared);
    for (size_t depth = shared; depth < stack->depth; depth++) {
        function_id function = function_below(grower, stack, depth);
        grower->times_open[function]++;
        descend(grower, function);
    }
    uint64_t weight = stack_weight(view, stack);
    struct sides sides = stack_is_baseline(view, stack) ? (struct sides){.before = weight}
                                                        : (struct sides){.after = weight};
    sides_add(&open_node(grower, stack->depth)->total, sides);
    sides_add(&grower->tree.costs[stack_function(view, stack, 0)].self, sides);
}

struct full_tree full_tree_build(const struct view *view, bool reverse)
{
    struct grower grower = {view, reverse, sorted_stacks(view, reverse),
                            .tree.costs = NEW(struct function_cost, view->functions.count),
                            .times_open = NEW(uint32_t, view->functions.count)};
    grower.shared = NEW(uint32_t, grower.stacks.count);
    parallel_run(view_threads(view), measure_share, &grower);
    reserve_nodes(&grower);
    descend(&grower, ROOT_FUNCTION);
    for (size_t i = 0; i < grower.stacks.count; i++)
        add_stack(&grower, stack_at(&grower, i), grower.shared[i]);
    climb_to(&grower, 0);
    open_node(&grower, 0)->size = (uint32_t)grower.tree.nodes.count;
    free(grower.stacks.items);
    free(grower.shared);
    free(grower.path.items);
    free(grower.times_open);
    return grower.tree;
}

void full_tree_release(struct full_tree *tree)
{
    free(tree->nodes.items);
    free(tree->costs);
}
