#include "write/export/folded_names.h"

#include "base/escape.h"

struct folded_names folded_names_of(const struct view *view, const struct terminal *terminal)
{
    struct folded_names folded = {view, NEW(struct span, view->functions.count)};
    struct buffer name = {0};
    for (function_id i = 0; i < view->functions.count; i++, name.size = 0) {
        escape_folded(&name, span_of(function_name(view, i)), terminal->is_terminal);
        buffer_add(&name, ";");
        folded.names[i] = (struct span){arena_copy(&folded.arena, name.data, name.size), name.size};
    }
    buffer_release(&name);
    return folded;
}

void folded_names_release(struct folded_names *folded)
{
    free(folded->names);
    arena_release(&folded->arena);
}

void append_folded_stack(struct buffer *out, const struct folded_names *folded,
                         const struct stack *stack)
{
    const struct view *view = folded->view;
    for (uint32_t i = 0, depth = stack->depth; i < depth; i++) {
        uint32_t level = view->query->reverse ? i : depth - 1 - i;
        buffer_append(out, folded->names[stack_function(view, stack, level)]);
    }
    out->size--;
}
