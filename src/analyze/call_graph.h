/* analyze/call_graph.h: the calls between functions, and what each cost.
 *
 * A stack's weight goes only to the outermost call of each function in it. So the calls into a
 * function, with its stacks that have no caller, add up to its total, also under recursion. */
#ifndef ANALYZE_CALL_GRAPH_H
#define ANALYZE_CALL_GRAPH_H

#include "analyze/stack_sum.h"
#include "query/view.h"

#define NO_CALLER UINT32_MAX
#define NO_CALLEE UINT32_MAX

/* With NO_CALLEE, the weight spent in the calling frame itself. */
struct call {
    frame_id caller; /* or NO_CALLER */
    function_id callee;
    struct stack_sum samples;
    uint64_t weight;
};

/* In no order, and a pair may come more than once. Free `items`. */
typedef ARRAY(struct call) call_list;

call_list call_graph_build(const struct view *view);

#endif
