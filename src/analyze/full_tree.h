/* analyze/full_tree.h: every path of the profile as one flat tree, and what each function costs.
 *
 * Where call_tree.h makes the few nodes that a report prints, this makes them all, for a page that
 * lets its reader choose. Nodes lie in preorder with siblings in the order of their names, so the
 * layout depends on content alone. Nothing here recurses. */
#ifndef ANALYZE_FULL_TREE_H
#define ANALYZE_FULL_TREE_H

#include "query/view.h"

#define ROOT_FUNCTION UINT32_MAX

/* Without a baseline, all weight is `after`. */
struct sides {
    uint64_t after, before;
};

struct full_node {
    function_id function;
    uint32_t size; /* of its subtree, in nodes, with itself */
    struct sides total;
};

/* A stack counts once in a total, however often it passes through. */
struct function_cost {
    struct sides self, total;
    bool is_reached;
};

struct full_tree {
    ARRAY(struct full_node) nodes; /* the first is the root, which stands for all that is shown */
    struct function_cost *costs;   /* by function id */
};

/* With `reverse`, it grows from the innermost frames. */
struct full_tree full_tree_build(const struct view *view, bool reverse);
void full_tree_release(struct full_tree *tree);

/* The first node outside the subtree: the next sibling, if there is one. A node's first child, if
 * it has one, is the node right after it. */
static inline const struct full_node *node_end(const struct full_node *node)
{
    return node + node->size;
}

static inline void sides_add(struct sides *sum, struct sides more)
{
    sum->after += more.after;
    sum->before += more.before;
}

#endif
