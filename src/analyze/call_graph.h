/* analyze/call_graph.h: the calls between functions, and what each cost. */
#ifndef ANALYZE_CALL_GRAPH_H
#define ANALYZE_CALL_GRAPH_H

#include "analyze/costs.h"
#include "analyze/row_sum.h"

/* The callee of a frame whose callees have been cut off, where calls are by line. */
#define CUT_CALLEES (NO_FUNCTION - 1)

struct call {
    frame_id caller;    /* NO_FRAME for the call of an outermost frame */
    function_id callee; /* NO_FUNCTION for the time in the calling frame itself */
    struct row_sum samples, weight;

    /* Of the rows in which it is the outermost call of its callee. So this, over the calls into a
     * function, adds up to its total, also under recursion. */
    uint64_t outermost_weight;
};

/* In no order, and a pair may come more than once. Free `items`. */
typedef ARRAY(struct call) call_list;

/* A caller is one frame for each line, or for each function. The view has one column. */
call_list call_graph_build(const struct view *view, bool by_line);

#endif
