#include "analyze/frameless.h"

#include "analyze/overview.h"
#include "analyze/roles.h"

/* The samples in which a function is both a root and the innermost outside the kernel. */
struct leaf {
    uint64_t samples;
    const struct frame *frame;
    bool may_be_unwound;
};

/* Stubs, and the C library's routines for strings and system calls. */
static bool is_frameless_kind(const struct frame *frame)
{
    struct span name = span_of(frame->name);
    return is_in_c_library(frame) || span_ends_with(name, "@plt") ||
           span_starts_with(name, "__mem") || span_starts_with(name, "__str");
}

/* Frame pointers seldom lead this far, and perf's unwinding always does. */
static bool is_outermost(const struct frame *frame)
{
    struct span name = span_of(frame->name);
    return span_is(name, "_start") || span_ends_with(name, "clone") ||
           span_ends_with(name, "clone3");
}

static void add_row(const struct view *view, const struct row *row, struct leaf *leaves)
{
    const struct stack *stack = &view->profile->stacks.items[row->stack];
    bool is_root = !view->symbol;
    for (uint32_t level = 0; level < stack->depth; level++) {
        const struct frame *frame = view_frame(view, stack->frames[level]);
        is_root |= !(frame->flags & FRAME_KERNEL) &&
                   (view->marks.items[stack->frames[level]] & MARK_PICKS);
        if (frame->flags & (FRAME_KERNEL | FRAME_INLINED))
            continue;
        if (is_root && !(frame->flags & FRAME_JIT) && level + 1 < stack->depth) {
            struct leaf *leaf = &leaves[stack_function(view, stack, level)];
            leaf->samples += row->samples;
            leaf->frame = frame;
            leaf->may_be_unwound |= is_outermost(view_frame(view, stack->frames[stack->depth - 1]));
        }
        return;
    }
}

const char *find_frameless_root(const struct view *view)
{
    const struct profile *profile = view->profile;
    const struct column *column = first_column(view);
    if (column_fields(view, column).all & FIELD_REPAIRED)
        return NULL;
    struct leaf *leaves = NEW(struct leaf, view->functions.count);
    for (size_t i = 0; i < profile->rows.count; i++)
        if (!row_column(view, &profile->rows.items[i]))
            add_row(view, &profile->rows.items[i], leaves);

    function_id best = 0;
    uint64_t samples = 0;
    for (function_id id = 0; id < view->functions.count; id++) {
        int order = COMPARE(leaves[id].samples, leaves[best].samples);
        best = (order ? order : compare_functions(view, best, id)) > 0 ? id : best;
        samples += leaves[id].samples;
    }
    /* Compilers leave out the frame of a function that calls nothing. */
    struct stack_limits limits = overview_limits(view, column);
    bool is_bare_leaf = view->symbol && samples >= column->shown.samples && limits.max_stack &&
                        samples && !leaves[best].may_be_unwound;
    bool is_likely = samples && (limits.max_stack || !limits.dump_bytes) &&
                     (is_bare_leaf || is_frameless_kind(leaves[best].frame));
    free(leaves);
    return is_likely ? function_name(view, best) : NULL;
}
