/* analyze/tree/call_tree.h: the tree of callees or of callers, expanded on demand.
 *
 * A large profile has millions of paths, and a report shows a few hundred. So a node holds the
 * stacks that pass through it, and its children are made by sorting those, when they are asked for
 * and only as far down in weight as is asked. Nothing here recurses. */
#ifndef ANALYZE_TREE_CALL_TREE_H
#define ANALYZE_TREE_CALL_TREE_H

#include "analyze/costs.h"
#include "base/hash.h"

/* A row on its way down the tree. */
struct path {
    const frame_id *first; /* the frame next to the root */
    uint64_t weight;
    uint32_t depth : 20, column : 12;
    uint32_t slot; /* while its node is being expanded */
};

struct node {
    struct node_key {
        struct node *parent; /* NULL at the root, which stands for all that is shown */
        size_t function;
    } key;
    struct node *first_child, *next_sibling; /* those made so far, heaviest first */
    uint32_t depth;                          /* 0 at the root */
    uint32_t number;                         /* for the caller's use; 0 at first */
    struct path *paths;
    uint32_t path_count, paths_in_children; /* those come first */
    UT_hash_handle hh;
    struct cost costs[]; /* by column. Self is the weight of the stacks that end here. */
};

/* A share is of the first column, or with a baseline of either side. */
struct tree_limits {
    double min_percent;
    size_t max_depth; /* 0 for no limit */
};

struct call_tree {
    const struct view *view;
    ptrdiff_t step; /* from one frame of a path to the next */
    struct node *root;

    /* The rest is private. */
    struct node *nodes; /* all but the root, keyed by parent and function */
    struct node *spare_nodes;
    struct path *paths, *spare_paths;
    bool is_branch;
    struct expander *expander;
    struct arena arena;
    pthread_mutex_t lock;
};

/* With `reverse`, it grows from the innermost frames. */
struct call_tree *call_tree_new(const struct view *view, bool reverse);

/* A tree for another thread, whose root stands for a node that has no children yet. Its nodes are
 * its own, but it sorts that node's paths. Another call moves it on to another node. */
struct call_tree *call_tree_branch(struct call_tree *branch, const struct call_tree *tree,
                                   const struct node *node);
void call_tree_free(struct call_tree *tree);

/* Makes the node's children that have at least that share. */
void call_tree_expand(struct call_tree *tree, struct node *node, double min_percent);

/* Expands all the nodes that have `least_percent`, within the limits, on all threads. */
void call_tree_grow(struct call_tree *tree, double least_percent, struct tree_limits limits);

/* Ends the life of the node's children, which must have none of their own. */
void call_tree_collapse(struct call_tree *tree, struct node *node);

/* Expands the parent if that is needed to tell. NULL if it has no such child. */
struct node *call_tree_child(struct call_tree *tree, struct node *parent, function_id function);

/* The frame of the node's function in which most was spent there. `line_of` maps each frame to one
 * that stands for all on its line. */
frame_id call_tree_hottest_frame(struct call_tree *tree, const struct node *node,
                                 const frame_id *line_of);

/* The next node in preorder, or NULL. Start at the root. */
struct node *node_next(const struct node *node);

#endif
