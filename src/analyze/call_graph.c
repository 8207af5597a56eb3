#include "analyze/call_graph.h"

#include "base/parallel.h"

struct graph_thread {
    struct interner index;
    call_list calls;
    const struct stack **last_seen; /* by function */
};

struct graph_builder {
    const struct view *view;
    call_list *lists; /* by thread */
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

static void add_stack(const struct view *view, struct graph_thread *thread,
                      const struct stack *stack)
{
    uint64_t weight = stack_weight(view, stack);
    frame_id caller = NO_CALLER;
    for (uint32_t level = stack->depth; level-- > 0; caller = stack->frames[level]) {
        function_id callee = stack_function(view, stack, level);
        struct call *call = call_between(thread, caller, callee);
        stack_sum_add(&call->samples, stack, stack->samples);
        call->weight += thread->last_seen[callee] != stack ? weight : 0;
        thread->last_seen[callee] = stack;
    }
    call_between(thread, caller, NO_CALLEE)->weight += weight;
}

static void add_share(void *context, size_t index)
{
    const struct graph_builder *builder = context;
    const struct view *view = builder->view;
    struct graph_thread thread = {.last_seen = NEW(const struct stack *, view->functions.count)};

    for (struct stack_range range = view_share(view, index); range.next < range.end; range.next++)
        add_stack(view, &thread, range.next);
    builder->lists[index] = thread.calls;
    interner_release(&thread.index);
    free(thread.last_seen);
}

call_list call_graph_build(const struct view *view)
{
    struct graph_builder builder = {view, NEW(call_list, view_threads(view))};
    parallel_run(view_threads(view), add_share, &builder);
    call_list calls = {0};
    for (size_t thread = 0; thread < view_threads(view); thread++) {
        for (size_t i = 0; i < builder.lists[thread].count; i++)
            ARRAY_PUSH(calls, builder.lists[thread].items[i]);
        free(builder.lists[thread].items);
    }
    free(builder.lists);
    return calls;
}
