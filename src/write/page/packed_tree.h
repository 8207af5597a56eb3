/* write/page/packed_tree.h: the tree as one string, at two or three characters a node.
 *
 * The string is numbers, each in base 32 with its lowest digit first; a digit is a character of
 * the base64 alphabet, from the upper half if more follow. The numbers are steps of a walk:
 *
 *     0 AFTER [BEFORE]   stacks of this weight end here; BEFORE only with a baseline
 *     1 N                climb N levels
 *     2                  descend into the function that this node's function last descended into
 *     3 + ROW            descend into that row of the page's functions */
#ifndef WRITE_PAGE_PACKED_TREE_H
#define WRITE_PAGE_PACKED_TREE_H

#include "write/page/page.h"

/* The rows that come before those of real functions. */
enum { ROW_ROOT, ROW_MERGED, FIRST_FUNCTION_ROW };

struct packed_tree {
    struct buffer steps;
    size_t node_count;
};

/* Children that are left out become one child of ROW_MERGED: those under --min-percent or past
 * --max-depth, those whose `row_of` is ROW_MERGED, and the lightest until the rest fits. */
struct packed_tree pack_tree(const struct page *page, const uint32_t *row_of, size_t row_count,
                             size_t most_bytes);

#endif
