#include "analyze/frameless.h"

#include "analyze/overview.h"
#include "analyze/roles.h"

/* The samples in which a function is both a root and the innermost outside the kernel. */
struct leaf {
    uint64_t samples;
    const struct frame *frame;
    bool may_be_unwound;
};

/* Stubs, and the routines for strings that are written in assembly, have no frame in any build. */
static bool never_has_frame(const struct frame *frame)
{
    struct span name = span_of(frame->name);
    return span_ends_with(name, "@plt") || span_starts_with(name, "__mem") ||
           span_starts_with(name, "__str") ||
           (is_in_c_library(frame) &&
            (span_starts_with(name, "mem") || span_starts_with(name, "str")));
}

/* Frame pointers lead this far only where the C library keeps them. Unwinding always does. */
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

/* `samples` are those of all the roots that are leaves. */
static bool is_frameless(const struct view *view, const struct leaf *leaf, uint64_t samples)
{
    struct stack_limits limits = overview_limits(view, first_column(view));
    if (!limits.max_stack)
        return !limits.dump_bytes && never_has_frame(leaf->frame);
    /* Compilers leave out the frame of a function that calls nothing. */
    bool calls_nothing = view->symbol && samples >= first_column(view)->shown.samples;
    return never_has_frame(leaf->frame) ||
           (!leaf->may_be_unwound && (calls_nothing || is_in_c_library(leaf->frame)));
}

const char *find_frameless_root(const struct view *view)
{
    const struct profile *profile = view->profile;
    if (column_fields(view, first_column(view)).all & FIELD_REPAIRED)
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
    bool is_likely = samples && is_frameless(view, &leaves[best], samples);
    free(leaves);
    return is_likely ? function_name(view, best) : NULL;
}
