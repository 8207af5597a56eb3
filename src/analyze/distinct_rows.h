/* analyze/distinct_rows.h: the view's rows, each once, in an order that depends on content alone.
 * The caller says what makes frames and contexts equal, and their order, by ranking them. */
#ifndef ANALYZE_DISTINCT_ROWS_H
#define ANALYZE_DISTINCT_ROWS_H

#include "query/view.h"

struct row_ranks {
    const uint32_t *frames;      /* by frame id */
    const uint32_t *last_frames; /* the same, for the frame that ends a stack */
    const uint32_t *contexts;    /* by context id. With NULL, only the frames make a difference. */
    bool innermost_first;
};

struct distinct_row {
    struct stack stack; /* its frames are the view's */
    uint32_t context;
    struct amount amount;
};

typedef ARRAY(struct distinct_row) distinct_row_list; /* free `items` */

distinct_row_list distinct_rows(const struct view *view, const struct row_ranks *ranks);

/* Numbers `count` items from 0 in the order of `compare`, which takes pointers to two indices.
 * Equal items share a number. The caller frees the result. */
uint32_t *rank_items(size_t count, int (*compare)(const void *, const void *, void *),
                     void *context);

/* Ranks by function id, in the order of their names. */
uint32_t *rank_functions(const struct view *view);

#endif
