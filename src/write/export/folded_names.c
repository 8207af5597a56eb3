#include "write/export/folded_names.h"

#include "write/escape.h"

void folded_names_update(struct folded_names *folded, const struct result *result)
{
    struct buffer name = {0};
    while (folded->names.count < result->view->functions.count) {
        name.size = 0;
        append_folded_name(&name,
                           span_of(function_name(result->view, (function_id)folded->names.count)),
                           result->options->terminal.is_terminal);
        buffer_append(&name, span_of(";"));
        ARRAY_PUSH(folded->names,
                   (struct span){arena_copy(&folded->arena, name.data, name.size), name.size});
    }
    buffer_release(&name);
}

void folded_names_release(struct folded_names *folded)
{
    free(folded->names.items);
    arena_release(&folded->arena);
}

void append_folded_stack(struct buffer *out, const struct folded_names *folded,
                         const struct result *result, const struct stack *stack)
{
    for (uint32_t i = 0; i < stack->depth; i++) {
        uint32_t level = result->options->reverse ? i : stack->depth - 1 - i;
        buffer_append(out, folded->names.items[stack_function(result->view, stack, level)]);
    }
    out->size--;
}
