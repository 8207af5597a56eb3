#include "report/stacks.h"

#include "base/escape.h"

static void release_stacks(struct report *report)
{
    free(report->stacks->rows.items);
    free(report->stacks->frame_ranks);
}

static struct stack_listing *add_listing(struct report *report)
{
    report->release_part = release_stacks;
    return report->stacks = arena_zeroed(&report->arena, sizeof *report->stacks);
}

bool make_samples(struct report *report, struct error *err)
{
    (void)report;
    (void)err;
    return true;
}

static int compare_tokens(const void *left, const void *right, void *context)
{
    const char *const *tokens = context;
    return strcmp(tokens[*(const uint32_t *)left], tokens[*(const uint32_t *)right]);
}

/* Lines sort as their tokens do: token 2f is "name;" and token 2f+1 ends a stack, "name 1". */
static uint32_t *rank_tokens(const struct view *view)
{
    const char **tokens = NEW(const char *, 2 * view->functions.count);
    struct arena arena = {0};
    struct buffer token = {0};
    for (size_t i = 0; i < view->functions.count; i++, token.size = 0) {
        escape_folded(&token, span_of(view->functions.items[i].name), false);
        buffer_add(&token, ";");
        tokens[2 * i] = arena_copy(&arena, token.data, token.size--);
        buffer_add(&token, " 1");
        tokens[2 * i + 1] = arena_copy(&arena, token.data, token.size);
    }
    uint32_t *ranks = rank_items(2 * view->functions.count, compare_tokens, (void *)tokens);
    buffer_release(&token);
    arena_release(&arena);
    free((void *)tokens);
    return ranks;
}

/* The format has no unit and is read back as samples, so it holds those, or a clock's ticks, where
 * it can. */
static uint64_t folded_count(const struct view *view, struct amount amount)
{
    const struct weighing *weighing = &first_column(view)->weighing;
    if (!weighing->by_period || view->query->weight == WEIGHT_PERIOD)
        return amount.weight;
    if (!weighing->periods_vary)
        return amount.samples;
    return weighing->tick ? (amount.weight + weighing->tick / 2) / weighing->tick : amount.weight;
}

bool make_folded_stacks(struct report *report, struct error *err)
{
    (void)err;
    const struct view *view = report->view;
    struct stack_listing *listing = add_listing(report);
    uint32_t *tokens = rank_tokens(view);
    uint32_t *inner = NEW(uint32_t, view->function_of.count),
             *last = NEW(uint32_t, view->function_of.count);
    for (size_t frame = 0; frame < view->function_of.count; frame++) {
        inner[frame] = tokens[2 * (size_t)view->function_of.items[frame]];
        last[frame] = tokens[2 * (size_t)view->function_of.items[frame] + 1];
    }
    listing->rows =
        distinct_rows(view, &(struct row_ranks){inner, last, NULL, view->query->reverse});
    listing->decimals = view->profile->decimals;
    for (size_t i = 0; i < listing->rows.count; i++)
        listing->rows.items[i].amount.weight = folded_count(view, listing->rows.items[i].amount);
    free(tokens);
    free(inner);
    free(last);
    return true;
}

static struct frame saved_frame(const struct view *view, frame_id id)
{
    struct frame frame = *view_frame(view, id);
    const char *shown = function_name(view, view->function_of.items[id]);
    /* A rewrite may be there to hide a type that only the mangled name's arguments tell. */
    if (frame.mangled && (strcmp(shown, frame.name) != 0 || view->query->rename.rewrites.count))
        frame.mangled = NULL;
    frame.name = shown;
    if (view->marks.items[id] & MARK_HIDES_DSO) {
        frame.mapping = NULL;
        frame.address = 0;
    }
    if (view->marks.items[id] & MARK_HIDES_FILE) {
        frame.file = NULL;
        frame.line = 0;
    }
    return frame;
}

static int compare_mappings(const struct mapping *a, const struct mapping *b)
{
    if (a == b || !a || !b)
        return COMPARE(a != NULL, b != NULL);
    int order = compare_strings(a->path, b->path);
    order = order ? order : compare_strings(a->build_id, b->build_id);
    order = order ? order : COMPARE(a->built_ns, b->built_ns);
    order = order ? order : COMPARE(a->offset, b->offset);
    order = order ? order : COMPARE(a->address, b->address);
    return order ? order : COMPARE(a->size, b->size);
}

static int compare_frames(const void *left, const void *right, void *frames)
{
    const struct frame *a = (const struct frame *)frames + *(const uint32_t *)left,
                       *b = (const struct frame *)frames + *(const uint32_t *)right;
    int order = compare_strings(a->name, b->name);
    order = order ? order : compare_strings(a->mangled, b->mangled);
    order = order ? order : compare_mappings(a->mapping, b->mapping);
    order = order ? order : compare_strings(a->file, b->file);
    order = order ? order : COMPARE(a->line, b->line);
    order = order ? order : COMPARE(a->address, b->address);
    return order ? order : COMPARE(a->flags, b->flags);
}

static int compare_contexts(const void *left, const void *right, void *context)
{
    const struct view *view = context;
    uint32_t ids[] = {*(const uint32_t *)left, *(const uint32_t *)right};
    const struct context *a = &view->profile->contexts.items[ids[0]],
                         *b = &view->profile->contexts.items[ids[1]];
    int order = compare_strings(a->comm, b->comm);
    order = order ? order : COMPARE(a->pid, b->pid);
    order = order ? order : COMPARE(a->tid, b->tid);
    return order ? order : COMPARE(view->column_of[ids[0]], view->column_of[ids[1]]);
}

static bool may_be_program(const struct frame *frame)
{
    struct span path = span_of(frame_dso(frame)), name = span_basename(path);
    return path.size && path.data[0] != '[' && !(frame->flags & (FRAME_KERNEL | FRAME_JIT)) &&
           !span_ends_with(name, ".so") && !span_find(name, ".so.");
}

/* The one that is no library, and is the outermost such in the most samples. */
static const struct mapping *find_program(const struct view *view, const struct frame *frames,
                                          const distinct_row_list *rows)
{
    bool *is_candidate = NEW(bool, view->function_of.count), has_any = false;
    for (size_t i = 0; i < view->function_of.count; i++)
        has_any |= is_candidate[i] = may_be_program(&frames[i]);
    uint64_t *samples = NEW(uint64_t, view->profile->mappings.count), most = 0;
    const struct mapping *best = NULL;
    struct interner index = {0};
    for (size_t i = 0; has_any && i < rows->count; i++) {
        const struct stack *stack = &rows->items[i].stack;
        uint32_t level = stack->depth;
        while (level && !is_candidate[stack->frames[level - 1]])
            level--;
        if (!level)
            continue;
        const struct mapping *mapping = frames[stack->frames[level - 1]].mapping;
        uint64_t *sum =
            &samples[interner_put(&index, (const void *)&mapping, sizeof(void *), NULL)->value];
        *sum += rows->items[i].amount.samples;
        best = *sum > most ? mapping : best;
        most = MAX(most, *sum);
    }
    interner_release(&index);
    free(samples);
    free(is_candidate);
    return best;
}

bool make_saved_stacks(struct report *report, struct error *err)
{
    const struct view *view = report->view;
    struct stack_listing *listing = add_listing(report);
    struct frame *frames = arena_alloc(&report->arena, view->function_of.count * sizeof *frames);
    for (frame_id id = 0; id < view->function_of.count; id++)
        frames[id] = saved_frame(view, id);
    listing->frames = frames;
    listing->frame_ranks = rank_items(view->function_of.count, compare_frames, frames);
    uint32_t *context_ranks =
        rank_items(view->profile->contexts.count, compare_contexts, (void *)view);
    listing->rows = distinct_rows(
        view, &(struct row_ranks){listing->frame_ranks, listing->frame_ranks, context_ranks});
    listing->program = find_program(view, frames, &listing->rows);
    free(context_ranks);
    for (size_t i = 0; i < listing->rows.count; i++)
        if (listing->rows.items[i].stack.depth > MAX_STACK_DEPTH)
            return fail(err,
                        "with --by, a stack is deeper than the %d frames that can be read back",
                        MAX_STACK_DEPTH);
    return true;
}
