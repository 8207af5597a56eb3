#include "analyze/call_graph.h"

#include "base/parallel.h"

struct graph_thread {
    struct interner index;
    call_list calls;
    const struct row **last_seen; /* by function */
};

struct graph_builder {
    const struct view *view;
    frame_id *caller_of; /* by frame id */
    call_list *lists;    /* by thread */
    bool by_line;
};

static struct call *call_between(struct graph_thread *thread, frame_id caller, function_id callee)
{
    const uint64_t key = (uint64_t)caller << 32 | callee;
    uint32_t hash = (uint32_t)(key * 0x9e3779b97f4a7c15u >> 32);
    const struct interned *known = interner_find_hashed(&thread->index, &key, sizeof key, hash);
    if (!known) {
        known = interner_add_hashed(&thread->index, &key, sizeof key, hash,
                                    (uint32_t)thread->calls.count);
        ARRAY_PUSH(thread->calls, (struct call){caller, callee});
    }
    return thread->calls.items + known->value;
}

static void add_row(const struct graph_builder *builder, struct graph_thread *thread,
                    const struct row *row)
{
    const struct stack *stack = row_stack(builder->view, row);
    frame_id caller = NO_FRAME;
    for (uint32_t level = stack->depth; level-- > 0;
         caller = builder->caller_of[stack->frames[level]]) {
        function_id callee = stack_function(builder->view, stack, level);
        struct call *call = call_between(thread, caller, callee);
        row_sum_add(&call->samples, row, row->samples);
        row_sum_add(&call->weight, row, row->weight);
        call->outermost_weight += thread->last_seen[callee] != row ? row->weight : 0;
        thread->last_seen[callee] = row;
    }
    struct call *last = call_between(
        thread, caller, builder->by_line && stack->leaf == NO_FRAME ? CUT_CALLEES : NO_FUNCTION);
    last->samples.total += row->samples;
    last->outermost_weight += row->weight;
}

static void add_share(void *context, size_t index)
{
    const struct graph_builder *builder = context;
    const struct view *view = builder->view;
    struct graph_thread thread = {.last_seen = NEW(const struct row *, view->functions.count)};

    for (struct row_range range = view_share(view, index); range.next < range.end; range.next++)
        add_row(builder, &thread, range.next);
    builder->lists[index] = thread.calls;
    interner_release(&thread.index);
    free(thread.last_seen);
}

call_list call_graph_build(const struct view *view, bool by_line)
{
    size_t threads = view_threads(view, view->row_count);
    struct graph_builder builder = {view, frames_alike(view, by_line), NEW(call_list, threads),
                                    by_line};
    parallel_run(threads, add_share, &builder);
    call_list calls = {0};
    for (size_t i = 0; i < threads; i++)
        ARRAY_MOVE_ALL(calls, builder.lists[i]);
    free(builder.lists);
    free(builder.caller_of);
    return calls;
}
