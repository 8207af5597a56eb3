#include "query/derive.h"

#include "base/parallel.h"

#define PREFETCH_STACKS 8

struct deriver {
    struct view *view;
    unsigned all_marks;
    frame_id kernel_frame, runtime_frame, other_frame;
    struct derived_stacks derived;
    size_t threads;
};

/* What one thread works with. */
struct scratch {
    frame_id *frames; /* room for the deepest stack */
    uint32_t *levels; /* by function, while recursion is collapsed */
    struct arena storage;
};

/* Leaves the match as the outermost frame, or as the innermost for callers. A stack that loses its
 * callees keeps its leaf only if that is the match's own function. */
static void cut(const struct view *view, struct stack *stack)
{
    const struct query *query = view->query;
    const mark_set *marks = view->marks.items;
    bool innermost = query->reverse != query->root_last;
    uint32_t level = innermost ? 0 : stack->depth - 1U, leaf = 0;
    while (!(marks[stack->frames[level]] & MARK_PICKS))
        level = innermost ? level + 1 : level - 1;
    if (!query->reverse) {
        stack->depth = (level + 1) & INT32_MAX;
        return;
    }
    while (leaf < level && (marks[stack->frames[leaf]] & MARK_DROPPED))
        leaf++;
    bool is_own = stack_function(view, stack, leaf) == stack_function(view, stack, level);
    stack->leaf = is_own && stack->leaf != NO_FRAME ? stack->frames[leaf] : NO_FRAME;
    stack->frames += level;
    stack->depth = (stack->depth - level) & INT32_MAX;
}

static bool is_kept_group(const struct view *view, frame_id frame)
{
    return (view_frame(view, frame)->flags & FRAME_GROUP) &&
           !(view->marks.items[frame] & MARK_DROPPED);
}

/* These two write to `kept`, which may be where the stack's frames are. */

static void drop_frames(const struct deriver *deriver, struct stack *stack, frame_id *kept)
{
    const struct query *query = deriver->view->query;
    const mark_set *marks = deriver->view->marks.items;
    uint32_t cut_level = query->use != SYMBOL_CUTS ? UINT32_MAX
                         : query->reverse          ? 0
                                                   : stack->depth - 1U;
    unsigned spared = query->use == SYMBOL_PICKS ? MARK_PICKS : 0,
             common = MARK_KERNEL | MARK_RUNTIME;
    uint32_t depth = 0, level = 0, end = stack->depth;
    /* The groups of a saved profile are no functions, so they stay above [runtime]. */
    while (query->no_runtime && end > 1 && is_kept_group(deriver->view, stack->frames[end - 1]))
        end--;
    for (; level < end; level++) {
        frame_id frame = kept[depth] = stack->frames[level];
        depth +=
            !(marks[frame] & MARK_DROPPED) | ((marks[frame] & spared) != 0) | (level == cut_level);
        common &= marks[frame];
    }
    if (!depth)
        kept[depth++] = common & MARK_KERNEL    ? deriver->kernel_frame
                        : common & MARK_RUNTIME ? deriver->runtime_frame
                                                : deriver->other_frame;
    while (level < stack->depth)
        kept[depth++] = stack->frames[level++];
    if (stack->leaf == stack->frames[0])
        stack->leaf = kept[0];
    stack->frames = kept;
    stack->depth = depth & INT32_MAX;
}

/* Going inward, a function that comes again takes the place of its first frame. The repeat's frame
 * is the one kept, since its line is the one that makes the next call. Nothing is collapsed across
 * a frame that the symbol picks. */
static void collapse_recursion(const struct view *view, uint32_t *levels, struct stack *stack,
                               frame_id *kept)
{
    const function_id *function_of = view->function_of.items;
    bool spares_picks = view->query->use == SYMBOL_PICKS;
    uint32_t depth = stack->depth, innermost = depth, outermost = depth - 1;
    for (uint32_t level = depth; level-- > 0;) {
        frame_id frame = stack->frames[level];
        uint32_t *earlier = &levels[function_of[frame]];
        bool repeats = *earlier >= innermost && *earlier <= outermost &&
                       function_of[kept[*earlier]] == function_of[frame];
        innermost = *earlier = repeats ? *earlier : innermost - 1;
        kept[innermost] = frame;
        if (spares_picks && (view->marks.items[frame] & MARK_PICKS))
            outermost = innermost;
    }
    stack->frames = kept + innermost;
    stack->depth = (depth - innermost) & INT32_MAX;
}

/* Where frames went only from the ends, the rest are still the profile's. */
static const frame_id *stored(struct scratch *scratch, const struct stack *stack,
                              struct stack whole)
{
    size_t bytes = stack->depth * sizeof(frame_id);
    const frame_id *outer_part = whole.frames + whole.depth - stack->depth;
    if (stack->depth == whole.depth && stack->frames[0] == whole.frames[0])
        return whole.frames;
    if (memcmp(stack->frames, outer_part, bytes) == 0)
        return outer_part;
    return memcpy(arena_alloc(&scratch->storage, bytes), stack->frames, bytes);
}

static mark_set derive(const struct deriver *deriver, struct scratch *scratch, struct stack *stack)
{
    const struct view *view = deriver->view;
    const struct query *query = view->query;
    unsigned marks = 0;
    for (uint32_t level = 0, end = deriver->all_marks ? stack->depth : 0; level < end; level++)
        marks |= view->marks.items[stack->frames[level]];
    if ((marks & MARK_EXCLUDES) || (view->symbol && !(marks & MARK_PICKS))) {
        stack->depth = 0;
        return (mark_set)marks;
    }
    stack->in_interrupt |= (marks & MARK_INTERRUPT) != 0;
    if (query->use == SYMBOL_CUTS)
        cut(view, stack);

    struct stack whole = *stack;
    if (marks & MARK_DROPPED)
        drop_frames(deriver, stack, scratch->frames);
    if (query->collapse_recursion)
        collapse_recursion(view, scratch->levels, stack, scratch->frames);
    if (stack->frames != whole.frames)
        stack->frames = stored(scratch, stack, whole);
    return (mark_set)marks;
}

static void derive_share(void *context, size_t thread)
{
    const struct deriver *deriver = context;
    struct view *view = deriver->view;
    const struct stack *stacks = view->profile->stacks.items;
    size_t count = view->profile->stacks.count;
    size_t end = parallel_share(count, thread + 1, deriver->threads);
    struct scratch scratch = {memory_alloc(MAX_STACK_DEPTH, sizeof(frame_id)),
                              NEW(uint32_t, view->functions.count)};
    for (size_t i = parallel_share(count, thread, deriver->threads); i < end; i++) {
        __builtin_prefetch(stacks[MIN(i + PREFETCH_STACKS, count - 1)].frames);
        struct stack stack = stacks[i];
        deriver->derived.marks[i] = derive(deriver, &scratch, &stack);
        deriver->derived.stacks[i] = stack;
    }
    view->frame_storage.items[thread] = scratch.storage;
    free(scratch.frames);
    free(scratch.levels);
}

struct derived_stacks stacks_derive(struct view *view, unsigned all_marks)
{
    const struct query *query = view->query;
    const struct profile *profile = view->profile;
    view->stacks = profile->stacks.items;
    if (!all_marks && !view->symbol && !query->collapse_recursion && !query->grouping)
        return (struct derived_stacks){0};

    struct deriver deriver = {view, all_marks};
    deriver.kernel_frame = view_add_frame(view, span_of("[kernel]"), FRAME_KERNEL);
    deriver.runtime_frame = view_add_frame(view, span_of("[runtime]"), 0);
    deriver.other_frame = view_add_frame(view, span_of("[other]"), 0);
    size_t room = profile->stacks.count + (query->grouping ? profile->rows.count : 0);
    view->stacks = deriver.derived.stacks = arena_alloc(&view->arena, room * sizeof(struct stack));
    deriver.derived.marks = memory_alloc(profile->stacks.count, sizeof(mark_set));
    deriver.threads = view_threads(view, profile->stacks.count);
    while (view->frame_storage.count < deriver.threads)
        ARRAY_PUSH(view->frame_storage, (struct arena){0});
    parallel_run(deriver.threads, derive_share, &deriver);
    return deriver.derived;
}
