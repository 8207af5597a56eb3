/* analyze/distinct_stacks.h: the view's stacks, each once, in an order that depends on content
 * alone. The caller says what makes frames and owners equal, and their order, by ranking them. */
#ifndef ANALYZE_DISTINCT_STACKS_H
#define ANALYZE_DISTINCT_STACKS_H

#include "query/view.h"

struct stack_ranks {
    const uint32_t *frames;      /* by frame id */
    const uint32_t *last_frames; /* the same, for the frame that ends a stack */
    const uint32_t *owners;      /* by owner id; NULL to make no difference */
    bool innermost_first;
};

/* Their frames are the view's. Free `items`. */
typedef ARRAY(struct stack) stack_list;

stack_list distinct_stacks(const struct view *view, const struct stack_ranks *ranks);

/* Numbers `count` items from 0 in the order of `compare`, which takes pointers to two indices.
 * Equal items share a number. The caller frees the result. */
uint32_t *rank_items(size_t count, int (*compare)(const void *, const void *, void *),
                     void *context);

/* Ranks by function id, in the order of their names. */
uint32_t *rank_functions(const struct view *view);

#endif
