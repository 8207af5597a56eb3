#include "analyze/tree/call_tree.h"

#include "base/parallel.h"

#define PREFETCH_PATHS 64

/* A stack on its way down the tree. */
struct path {
    const frame_id *frame; /* the next to be matched with a node */
    uint64_t weight;
    function_id function; /* of that frame, or builder.ended */
    uint32_t frames_left : 31, is_baseline : 1;
};

/* A node whose children are yet to be found, and the paths through it. */
struct branch {
    struct node *node;
    size_t first, count;
};

struct tally {
    uint64_t weight[2]; /* by is_baseline */
    size_t count;
    struct path *next; /* where its next path goes; NULL if it is pruned */
};

struct builder {
    const struct view *view;
    const struct tree_options *options;
    struct call_tree *tree;
    function_id ended;     /* stands for no function, and has a tally too */
    struct path *paths[2]; /* a level's paths move from one to the other */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    ARRAY(struct branch) branches;
    size_t busy_threads;
};

struct builder_thread {
    struct tally *tallies; /* by function */
    ARRAY(function_id) met;
    ARRAY(struct branch) children;
    uint64_t *frame_weights; /* by frame id */
};

static double larger_percent(const struct view *view, uint64_t weight, uint64_t baseline_weight)
{
    return MAX(view_percent(view, weight), view_baseline_percent(view, baseline_weight));
}

static bool passes(const struct builder *builder, const uint64_t weight[2])
{
    return larger_percent(builder->view, weight[0], weight[1]) >= builder->options->min_percent;
}

struct node *call_tree_child(const struct call_tree *tree, const struct node *parent,
                             function_id function)
{
    struct node_key key = {(struct node *)parent, function};
    struct node *child;
    HASH_FIND(hh, tree->nodes, &key, sizeof key, child);
    return child;
}

static struct node *add_node(struct builder *builder, struct node *parent, function_id function,
                             const uint64_t weight[2])
{
    struct call_tree *tree = builder->tree;
    pthread_mutex_lock(&builder->lock);
    struct node *node = arena_alloc(&tree->arena, sizeof *node);
    *node = (struct node){
        .key = {parent, function},
        .name = function == BODY_FUNCTION ? "<body>" : function_name(builder->view, function),
        .depth = parent->depth + 1,
        .total = weight[0],
        .baseline_total = weight[1],
    };
    HASH_ADD(hh, tree->nodes, key, sizeof node->key, node);
    pthread_mutex_unlock(&builder->lock);
    return node;
}

static ptrdiff_t step_of(const struct builder *builder)
{
    return builder->options->reverse ? 1 : -1;
}

static int compare_lines(const struct frame *a, const struct frame *b)
{
    int order = compare_strings(a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

/* The paths have just passed the node. */
static frame_id hottest_frame(const struct builder *builder, struct builder_thread *thread,
                              const struct path *paths, size_t count)
{
    const struct frame *frames = builder->view->profile->frames.items;
    uint64_t *weights = thread->frame_weights;
    ptrdiff_t step = step_of(builder);
    frame_id best = paths[0].frame[-step];
    for (size_t i = 0; i < count; i++) {
        frame_id frame = paths[i].frame[-step];
        weights[frame] += paths[i].weight;
        if (frame != best &&
            (weights[frame] > weights[best] ||
             (weights[frame] == weights[best] && compare_lines(&frames[frame], &frames[best]) < 0)))
            best = frame;
    }
    for (size_t i = 0; i < count; i++)
        weights[paths[i].frame[-step]] = 0;
    return best;
}

static void tally_paths(struct builder_thread *thread, const struct path *paths, size_t count)
{
    thread->met.count = 0;
    for (const struct path *path = paths; path < paths + count; path++) {
        struct tally *tally = &thread->tallies[path->function];
        if (!tally->count++)
            ARRAY_PUSH(thread->met, path->function);
        tally->weight[path->is_baseline] += path->weight;
    }
}

/* Sorts the paths by child, one frame further on, and leaves out those of pruned children. */
static void advance_paths(const struct builder *builder, struct tally *tallies,
                          const struct path *paths, size_t count)
{
    const function_id *function_of = builder->view->function_of.items, ended = builder->ended;
    ptrdiff_t step = step_of(builder);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(paths[MIN(i + PREFETCH_PATHS, count - 1)].frame + step);
        const struct path *path = &paths[i];
        if (!tallies[path->function].next)
            continue;
        bool goes_on = path->frames_left > 1;
        function_id next = function_of[path->frame[goes_on ? step : 0]];
        *tallies[path->function].next++ =
            (struct path){path->frame + step, path->weight, goes_on ? next : ended,
                          path->frames_left - 1, path->is_baseline};
    }
}

/* Leaves the branch's children in thread->children. */
static void expand(struct builder *builder, struct builder_thread *thread, struct branch branch)
{
    const struct tree_options *options = builder->options;
    struct node *node = branch.node;
    const struct path *paths = builder->paths[node->depth % 2] + branch.first;
    tally_paths(thread, paths, branch.count);
    const uint64_t *self = thread->tallies[builder->ended].weight;
    node->self = self[0];
    node->baseline_self = self[1];
    if (options->with_lines && node->depth)
        node->hot_frame = hottest_frame(builder, thread, paths, branch.count);

    bool may_grow = !options->max_depth || node->depth < options->max_depth;
    size_t next = branch.first;
    for (size_t i = 0; may_grow && i < thread->met.count; i++) {
        struct tally *tally = &thread->tallies[thread->met.items[i]];
        if (thread->met.items[i] == builder->ended || !passes(builder, tally->weight))
            continue;
        struct node *child = add_node(builder, node, thread->met.items[i], tally->weight);
        ARRAY_PUSH(thread->children, (struct branch){child, next, tally->count});
        tally->next = builder->paths[child->depth % 2] + next;
        next += tally->count;
    }
    if (next > branch.first) {
        advance_paths(builder, thread->tallies, paths, branch.count);
        if (options->with_bodies && (self[0] || self[1]) && passes(builder, self))
            add_node(builder, node, BODY_FUNCTION, self);
    }
    for (size_t i = 0; i < thread->met.count; i++)
        thread->tallies[thread->met.items[i]] = (struct tally){0};
}

/* Hands in the thread's new branches and takes one, waiting while other threads may yet add some.
 */
static bool trade_branches(struct builder *builder, struct builder_thread *thread, bool was_busy,
                           struct branch *branch)
{
    pthread_mutex_lock(&builder->lock);
    while (thread->children.count)
        ARRAY_PUSH(builder->branches, thread->children.items[--thread->children.count]);
    builder->busy_threads -= was_busy;
    if (builder->branches.count > 1 || !builder->busy_threads)
        pthread_cond_broadcast(&builder->changed);
    while (!builder->branches.count && builder->busy_threads)
        pthread_cond_wait(&builder->changed, &builder->lock);
    bool found = builder->branches.count > 0;
    if (found)
        *branch = builder->branches.items[--builder->branches.count];
    builder->busy_threads += found;
    pthread_mutex_unlock(&builder->lock);
    return found;
}

static void expand_branches(void *context, size_t thread_index)
{
    (void)thread_index;
    struct builder *builder = context;
    const struct view *view = builder->view;
    struct builder_thread thread = {
        .tallies = NEW(struct tally, view->functions.count + 1),
        .frame_weights = NEW(uint64_t, builder->options->with_lines ? view->function_of.count : 0),
    };
    struct branch branch;
    for (bool was_busy = false; trade_branches(builder, &thread, was_busy, &branch);
         was_busy = true)
        expand(builder, &thread, branch);
    free(thread.tallies);
    free(thread.frame_weights);
    free(thread.met.items);
    free(thread.children.items);
}

static void start_paths(void *context, size_t thread)
{
    const struct builder *builder = context;
    const struct view *view = builder->view;
    for (struct stack_range range = view_share(view, thread); range.next < range.end;
         range.next++) {
        const struct stack *stack = range.next;
        const frame_id *frame = stack->frames + (builder->options->reverse ? 0 : stack->depth - 1);
        builder->paths[0][stack - view->profile->stacks.items] =
            (struct path){frame, stack_weight(view, stack), view->function_of.items[*frame],
                          stack->depth & INT32_MAX, stack_is_baseline(view, stack)};
    }
}

static int compare_lightest_first(const void *left, const void *right, void *context)
{
    const struct node *a = *(struct node *const *)right, *b = *(struct node *const *)left;
    const struct view *view = context;
    int order = view->baseline_inputs ? COMPARE(larger_percent(view, b->total, b->baseline_total),
                                                larger_percent(view, a->total, a->baseline_total))
                                      : 0;
    order = order ? order : compare_by_weight(a->total, a->name, b->total, b->name);
    return order ? order : COMPARE(a->key.function, b->key.function); /* a function named <body> */
}

static void link_children(struct call_tree *tree, const struct view *view)
{
    ARRAY(struct node *) nodes = {0};
    for (struct node *node = tree->nodes; node; node = node->hh.next)
        ARRAY_PUSH(nodes, node);
    if (nodes.count)
        qsort_r(nodes.items, nodes.count, sizeof(struct node *), compare_lightest_first,
                (void *)view);
    for (size_t i = 0; i < nodes.count; i++) {
        struct node *parent = nodes.items[i]->key.parent;
        nodes.items[i]->next_sibling = parent->first_child;
        parent->first_child = nodes.items[i];
    }
    free(nodes.items);
}

struct call_tree *call_tree_build(const struct view *view, const struct tree_options *options)
{
    struct call_tree *tree = NEW(struct call_tree, 1);
    tree->root = (struct node){
        .name = "all", .total = view->shown.weight, .baseline_total = view->baseline_shown.weight};
    size_t count = view->profile->stacks.count;
    struct builder builder = {
        view,
        options,
        tree,
        (function_id)view->functions.count,
        {memory_alloc(count, sizeof(struct path)), memory_alloc(count, sizeof(struct path))},
        PTHREAD_MUTEX_INITIALIZER,
        PTHREAD_COND_INITIALIZER,
    };
    parallel_run(view_threads(view), start_paths, &builder);
    ARRAY_PUSH(builder.branches, (struct branch){&tree->root, 0, count});
    parallel_run(view_threads(view), expand_branches, &builder);
    link_children(tree, view);
    free(builder.paths[0]);
    free(builder.paths[1]);
    free(builder.branches.items);
    return tree;
}

void call_tree_free(struct call_tree *tree)
{
    if (!tree)
        return;
    HASH_CLEAR(hh, tree->nodes);
    arena_release(&tree->arena);
    free(tree);
}

const struct node *node_next(const struct node *node)
{
    if (node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->key.parent;
    return node ? node->next_sibling : NULL;
}
