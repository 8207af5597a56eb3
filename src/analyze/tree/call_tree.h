/* analyze/tree/call_tree.h: the pruned tree of callees or of callers.
 * Only nodes that pass the threshold are ever made: a large profile has millions of paths, and a
 * report shows a few hundred. Nothing here recurses. */
#ifndef ANALYZE_TREE_CALL_TREE_H
#define ANALYZE_TREE_CALL_TREE_H

#include "base/hash.h"
#include "query/view.h"

#define BODY_FUNCTION UINT32_MAX /* of the node that stands for its parent's own time */

struct node {
    struct node_key {
        struct node *parent; /* NULL at the root, which stands for all that is shown */
        size_t function;
    } key;
    struct node *first_child, *next_sibling; /* heaviest first */
    const char *name;
    uint32_t depth;     /* 0 at the root */
    frame_id hot_frame; /* with_lines: the frame of this function in which most was spent here */

    /* Self is the weight of the stacks that end here. Neither counts the baseline. */
    uint64_t total, self;
    uint64_t baseline_total, baseline_self;
    UT_hash_handle hh;
};

struct tree_options {
    bool reverse;       /* grow from the innermost frames */
    double min_percent; /* of view_percent, or with a baseline of either side */
    size_t max_depth;   /* 0 for no limit */
    bool with_bodies, with_lines;
};

struct call_tree {
    struct node root;
    struct node *nodes; /* all but the root, keyed by parent and function */
    struct arena arena;
};

struct call_tree *call_tree_build(const struct view *view, const struct tree_options *options);
void call_tree_free(struct call_tree *tree);

/* NULL if `parent` has no such child, or it was pruned. */
struct node *call_tree_child(const struct call_tree *tree, const struct node *parent,
                             function_id function);

/* The node printed after this one, or NULL. Start at the root. */
const struct node *node_next(const struct node *node);

#endif
