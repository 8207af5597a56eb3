/* analyze/tree/outline.h: all of a tree, flat, for a page that lets its reader choose.
 * The tree is expanded a branch at a time, and each is collapsed again once it is listed. */
#ifndef ANALYZE_TREE_OUTLINE_H
#define ANALYZE_TREE_OUTLINE_H

#include "analyze/tree/call_tree.h"

struct outline_node {
    function_id function;
    uint32_t size; /* of its subtree, in nodes, with itself */
};

/* In preorder, from the root. A node's first child, if it has one, is right after it, and its next
 * sibling `size` places on. */
struct outline {
    ARRAY(struct outline_node) nodes;
    ARRAY(struct cost) costs; /* by node, then by column */
};

struct outline outline_of(const struct view *view, bool reverse, struct tree_limits limits);
void outline_release(struct outline *outline);

#endif
