#include "analyze/tree/outline.h"

#include <stdatomic.h>

#include "base/parallel.h"

#define TRUNK_PERCENT 0.5 /* each lighter branch is one thread's job */
#define MOST_RESERVED_NODES ((size_t)4 << 20)
#define ROUNDS 16 /* in which the branches are listed, so that few wait to be copied */

/* Where the outline of one branch lies. */
struct piece {
    const struct node *node;
    const struct outline *outline;
    size_t first;
};

struct outliner {
    struct call_tree *trunk;
    struct tree_limits limits;
    ARRAY(struct piece) pieces; /* a node's number is its place here, from 1 */
    atomic_size_t next_piece;
    size_t round_end, threads;
    struct outline *outlines; /* by thread */
};

static void append(struct outline *to, const struct outline_node *nodes, const struct cost *costs,
                   size_t count, size_t columns)
{
    ARRAY_RESERVE(to->nodes, to->nodes.count + count);
    ARRAY_RESERVE(to->costs, to->costs.count + count * columns);
    for (size_t i = 0; i < count; i++)
        to->nodes.items[to->nodes.count++] = nodes[i];
    for (size_t i = 0; i < count * columns; i++)
        to->costs.items[to->costs.count++] = costs[i];
}

/* Most of a tree is the ends of stacks that share them with no other, and need no sorting. */
static void list_lone_path(struct outline *outline, const struct call_tree *tree,
                           const struct node *node, size_t max_depth)
{
    const struct path *path = node->paths;
    size_t columns = tree->view->columns.count;
    uint32_t end = (uint32_t)MIN(path->depth, max_depth ? max_depth : SIZE_MAX);
    for (uint32_t depth = node->depth; depth < end; depth++) {
        function_id function = tree->view->function_of.items[path->first[tree->step * depth]];
        append(outline, &(struct outline_node){function, end - depth}, node->costs, 1, columns);
    }
    if (end > node->depth && end == path->depth)
        outline->costs.items[outline->costs.count - columns + path->column].self = path->weight;
}

/* Lists a node, and what is below it unless that has nodes of its own. */
typedef void node_lister(struct outliner *outliner, struct outline *outline, struct call_tree *tree,
                         struct node *node);

static void list_and_expand(struct outliner *outliner, struct outline *outline,
                            struct call_tree *tree, struct node *node)
{
    append(outline, &(struct outline_node){(function_id)node->key.function}, node->costs, 1,
           tree->view->columns.count);
    if (node->path_count == 1)
        list_lone_path(outline, tree, node, outliner->limits.max_depth);
    else if (node->depth != outliner->limits.max_depth)
        call_tree_expand(tree, node, outliner->limits.min_percent);
}

/* Once a node is listed, its number is its place in the outline. */
static void walk(struct outliner *outliner, struct outline *outline, struct call_tree *tree,
                 node_lister *list)
{
    for (struct node *node = tree->root; node;) {
        size_t place = outline->nodes.count;
        list(outliner, outline, tree, node);
        node->number = (uint32_t)place;
        struct node *next = node->first_child;
        for (; node && !next; node = node->key.parent) {
            outline->nodes.items[node->number].size = (uint32_t)outline->nodes.count - node->number;
            call_tree_collapse(tree, node);
            next = node->next_sibling;
        }
        node = next;
    }
}

static void outline_pieces(void *context, size_t thread)
{
    struct outliner *outliner = context;
    struct outline outline = outliner->outlines[thread];
    struct call_tree *branch = NULL;
    outline.nodes.count = outline.costs.count = 0;
    for (size_t i; (i = outliner->next_piece++) < outliner->round_end;) {
        struct piece *piece = &outliner->pieces.items[i];
        piece->outline = &outliner->outlines[thread];
        piece->first = outline.nodes.count;
        branch = call_tree_branch(branch, outliner->trunk, piece->node);
        walk(outliner, &outline, branch, list_and_expand);
    }
    outliner->outlines[thread] = outline;
    call_tree_free(branch);
}

static void outline_next_round(struct outliner *outliner)
{
    outliner->next_piece = outliner->round_end;
    for (size_t paths = 0; outliner->round_end < outliner->pieces.count &&
                           paths <= outliner->trunk->root->path_count / ROUNDS;)
        paths += outliner->pieces.items[outliner->round_end++].node->path_count;
    parallel_run(outliner->threads, outline_pieces, outliner);
}

static void list_from_pieces(struct outliner *outliner, struct outline *outline,
                             struct call_tree *tree, struct node *node)
{
    size_t columns = tree->view->columns.count;
    const struct piece *piece = node->number ? &outliner->pieces.items[node->number - 1] : NULL;
    if (node->number > outliner->round_end)
        outline_next_round(outliner);
    if (piece)
        append(outline, &piece->outline->nodes.items[piece->first],
               &piece->outline->costs.items[piece->first * columns],
               piece->outline->nodes.items[piece->first].size, columns);
    else
        append(outline, &(struct outline_node){(function_id)node->key.function}, node->costs, 1,
               columns);
}

struct outline outline_of(const struct view *view, bool reverse, struct tree_limits limits)
{
    size_t threads = view_threads(view, view->row_count);
    struct outliner outliner = {call_tree_new(view, reverse), limits, .threads = threads,
                                .outlines = NEW(struct outline, threads)};
    call_tree_grow(outliner.trunk, TRUNK_PERCENT, limits);
    for (struct node *node = outliner.trunk->root; node; node = node_next(node)) {
        if (node->depth && !node->first_child) {
            ARRAY_PUSH(outliner.pieces, (struct piece){node});
            node->number = (uint32_t)outliner.pieces.count;
        }
    }

    /* Room for the most that there can be costs nothing until it is used, and growing would. */
    struct outline outline = {0};
    size_t most_nodes = 1;
    for (size_t i = 0; i < view->row_count; i++)
        most_nodes += outliner.trunk->paths[i].depth;
    ARRAY_RESERVE(outline.nodes, MIN(most_nodes, MOST_RESERVED_NODES));
    ARRAY_RESERVE(outline.costs, MIN(most_nodes, MOST_RESERVED_NODES) * view->columns.count);
    walk(&outliner, &outline, outliner.trunk, list_from_pieces);
    for (size_t i = 0; i < threads; i++)
        outline_release(&outliner.outlines[i]);
    free(outliner.outlines);
    free(outliner.pieces.items);
    call_tree_free(outliner.trunk);
    return outline;
}

void outline_release(struct outline *outline)
{
    free(outline->nodes.items);
    free(outline->costs.items);
}
