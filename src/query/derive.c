#include "query/derive.h"

#include "base/parallel.h"
#include "query/frame_rules.h"

/* What one thread counts. */
struct select_thread {
    struct amount all[2], shown[2]; /* after a change, and in the baseline */
    struct amount *counted;         /* by pattern */
    size_t *counted_in;             /* by pattern: the stack that it was last counted in */
    ARRAY(struct function_mark) functions;
    size_t stack_number;
    char apart[64]; /* from the next thread's cache line */
};

struct function_mark {
    uint64_t matched_weight;
    size_t matched_in;
    uint32_t level; /* while recursion is collapsed */
};

struct selector {
    struct frame_rules rules;
    const struct select_options *options;
    struct view *view;
    bool has_own_frames;
    frame_id kernel_frame, other_frame;
    ARRAY(frame_id) group_frames; /* by owner */
    ARRAY(struct select_thread) threads;
};

struct selector *selector_new(const struct select_options *options, struct view *view,
                              struct error *err)
{
    struct selector *selector = NEW(struct selector, 1);
    selector->options = options;
    selector->view = view;
    view->symbol = options->use != SYMBOLS_COUNTED ? options->symbols.items[0] : NULL;
    if (frame_rules_init(&selector->rules, options, view, err))
        return selector;
    selector_free(selector);
    return NULL;
}

void selector_free(struct selector *selector)
{
    if (!selector)
        return;
    for (size_t i = 0; i < selector->threads.count; i++) {
        free(selector->threads.items[i].counted);
        free(selector->threads.items[i].counted_in);
        free(selector->threads.items[i].functions.items);
    }
    free(selector->threads.items);
    free(selector->group_frames.items);
    frame_rules_release(&selector->rules);
    free(selector);
}

static frame_id add_group_frame(struct selector *selector, const struct owner *owner)
{
    enum grouping grouping = selector->options->grouping;
    int32_t number = grouping == GROUP_PID ? owner->pid : owner->tid;
    struct buffer name = {0};
    if (grouping == GROUP_COMM)
        buffer_append(&name, span_of(owner->comm));
    else if (number != NO_NUMBER)
        buffer_printf(&name, "%d", number);
    frame_id frame = frame_rules_add_own(&selector->rules, buffer_span(&name), FRAME_GROUP);
    buffer_release(&name);
    return frame;
}

/* Catches up with the profile, and makes `thread_count` threads ready. */
static bool prepare(struct selector *selector, size_t thread_count, struct error *err)
{
    struct frame_rules *rules = &selector->rules;
    const struct view *view = selector->view;
    if (!frame_rules_update(rules, err))
        return false;
    if (!selector->has_own_frames) {
        selector->has_own_frames = true;
        selector->kernel_frame = frame_rules_add_own(rules, span_of("[kernel]"), FRAME_KERNEL);
        selector->other_frame = frame_rules_add_own(rules, span_of("[other]"), 0);
    }
    while (selector->options->grouping &&
           selector->group_frames.count < view->profile->owners.count) {
        frame_id frame =
            add_group_frame(selector, &view->profile->owners.items[selector->group_frames.count]);
        ARRAY_PUSH(selector->group_frames, frame);
    }

    while (selector->threads.count < thread_count)
        ARRAY_PUSH(selector->threads, (struct select_thread){
                                          .counted = NEW(struct amount, rules->counted.count + 8),
                                          .counted_in = NEW(size_t, rules->counted.count + 8),
                                      });
    for (size_t i = 0; i < thread_count; i++)
        while (selector->threads.items[i].functions.count < view->functions.count)
            ARRAY_PUSH(selector->threads.items[i].functions, (struct function_mark){0});
    return true;
}

static void add_amount(struct amount *sum, struct amount more)
{
    sum->samples += more.samples;
    sum->weight += more.weight;
}

/* A sample counts once for a symbol, and once for each function that the symbol matches. */
static void count_matches(const struct selector *selector, struct select_thread *thread,
                          const struct stack *stack, struct amount amount)
{
    const struct frame_rules *rules = &selector->rules;
    size_t number = ++thread->stack_number, patterns = rules->counted.count;
    for (uint32_t level = 0; level < stack->depth; level++) {
        frame_id frame = stack->frames[level];
        if (!(rules->marks.items[frame] & MARK_COUNTED))
            continue;
        struct function_mark *function =
            &thread->functions.items[selector->view->function_of.items[frame]];
        function->matched_weight += function->matched_in != number ? amount.weight : 0;
        function->matched_in = number;
        for (size_t i = 0; i < patterns; i++) {
            if (rules->counted_matches.items[frame * patterns + i] &&
                thread->counted_in[i] != number) {
                thread->counted_in[i] = number;
                add_amount(&thread->counted[i], amount);
            }
        }
    }
}

/* Leaves the match as the outermost frame, or as the innermost for callers. */
static void cut(const struct selector *selector, struct stack *stack)
{
    const uint8_t *marks = selector->rules.marks.items;
    bool innermost = selector->options->reverse != selector->options->root_last;
    uint32_t level = innermost ? 0 : stack->depth - 1;
    while (!(marks[stack->frames[level]] & MARK_PICKS))
        level = innermost ? level + 1 : level - 1;
    stack->frames += selector->options->reverse ? level : 0;
    stack->depth = selector->options->reverse ? stack->depth - level : level + 1;
}

static void drop_frames(const struct selector *selector, struct stack *stack)
{
    const struct select_options *options = selector->options;
    const uint8_t *marks = selector->rules.marks.items;
    uint32_t cut_level = options->use != SYMBOL_CUTS ? UINT32_MAX
                         : options->reverse          ? 0
                                                     : stack->depth - 1;
    unsigned spared = options->use == SYMBOL_PICKS ? MARK_PICKS : 0, common = MARK_KERNEL;
    uint32_t depth = 0;
    for (uint32_t level = 0; level < stack->depth; level++) {
        frame_id frame = stack->frames[level];
        stack->frames[depth] = frame;
        depth +=
            !(marks[frame] & MARK_DROPPED) | ((marks[frame] & spared) != 0) | (level == cut_level);
        common &= marks[frame];
    }
    if (!depth)
        stack->frames[depth++] = common ? selector->kernel_frame : selector->other_frame;
    stack->depth = depth;
}

/* Going inward, a function that comes again takes the place of its first frame. The repeat's frame
 * is the one kept, since its line is the one that makes the next call. Nothing is collapsed across
 * a frame that the symbol picks. */
static void collapse_recursion(const struct selector *selector, struct select_thread *thread,
                               struct stack *stack)
{
    const struct view *view = selector->view;
    bool spares_picks = selector->options->use == SYMBOL_PICKS;
    uint32_t innermost = stack->depth, outermost = stack->depth - 1;
    for (uint32_t level = stack->depth; level-- > 0;) {
        function_id function = stack_function(view, stack, level);
        uint32_t *earlier = &thread->functions.items[function].level;
        bool repeats = *earlier >= innermost && *earlier <= outermost &&
                       stack_function(view, stack, *earlier) == function;
        innermost = *earlier = repeats ? *earlier : innermost - 1;
        stack->frames[innermost] = stack->frames[level];
        if (spares_picks && view->is_match.items[stack->frames[level]])
            outermost = innermost;
    }
    stack->frames += innermost;
    stack->depth -= innermost;
}

static void select_stack(const struct selector *selector, struct select_thread *thread,
                         struct stack *stack)
{
    const struct select_options *options = selector->options;
    const struct view *view = selector->view;
    unsigned marks = 0;
    for (uint32_t level = 0; selector->rules.all_marks && level < stack->depth; level++)
        marks |= selector->rules.marks.items[stack->frames[level]];

    bool is_baseline = stack_is_baseline(view, stack);
    struct amount amount = {stack->samples, stack_weight(view, stack)};
    if (!(marks & MARK_EXCLUDES)) {
        add_amount(&thread->all[is_baseline], amount);
        if ((marks & MARK_COUNTED) && !is_baseline)
            count_matches(selector, thread, stack, amount);
    }
    if ((marks & MARK_EXCLUDES) || (view->symbol && !(marks & MARK_PICKS))) {
        stack->depth = 0;
        return;
    }
    add_amount(&thread->shown[is_baseline], amount);

    if (options->use == SYMBOL_CUTS)
        cut(selector, stack);
    if (marks & MARK_DROPPED)
        drop_frames(selector, stack);
    if (options->collapse_recursion)
        collapse_recursion(selector, thread, stack);
    if (options->grouping)
        stack->frames[stack->depth++] = selector->group_frames.items[stack->owner];
}

bool selector_take(struct selector *selector, struct stack *stack, struct error *err)
{
    if (!prepare(selector, 1, err))
        return false;
    select_stack(selector, &selector->threads.items[0], stack);
    return true;
}

static void select_share(void *context, size_t thread)
{
    struct selector *selector = context;
    for (struct stack_range range = view_share(selector->view, thread); range.next < range.end;
         range.next++)
        select_stack(selector, &selector->threads.items[thread], range.next);
}

static void remove_dropped_stacks(struct profile *profile)
{
    size_t *moved_to = profile->moments.count ? NEW(size_t, profile->stacks.count) : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < profile->stacks.count; i++) {
        if (moved_to)
            moved_to[i] = profile->stacks.items[i].depth ? kept : SIZE_MAX;
        if (profile->stacks.items[i].depth)
            profile->stacks.items[kept++] = profile->stacks.items[i];
    }
    profile->stacks.count = kept;

    kept = 0;
    for (size_t i = 0; moved_to && i < profile->moments.count; i++) {
        struct moment moment = profile->moments.items[i];
        moment.stack = moved_to[moment.stack];
        if (moment.stack != SIZE_MAX)
            profile->moments.items[kept++] = moment;
    }
    profile->moments.count = kept;
    free(moved_to);
}

static struct symbol_count count_symbol(const struct selector *selector, const char *symbol,
                                        size_t pattern)
{
    const struct frame_rules *rules = &selector->rules;
    const struct view *view = selector->view;
    struct symbol_count count = {symbol};
    for (size_t i = 0; i < selector->threads.count; i++)
        add_amount(&count.amount, selector->threads.items[i].counted[pattern]);

    bool *is_listed = NEW(bool, view->functions.count);
    for (size_t frame = 0; frame < rules->marks.count; frame++) {
        struct function_share share = {view->function_of.items[frame]};
        if (!rules->counted_matches.items[frame * rules->counted.count + pattern] ||
            is_listed[share.function])
            continue;
        is_listed[share.function] = true;
        for (size_t i = 0; i < selector->threads.count; i++)
            share.weight +=
                selector->threads.items[i].functions.items[share.function].matched_weight;
        if (share.weight)
            ARRAY_PUSH(count.functions, share);
    }
    free(is_listed);
    function_shares_sort(view, count.functions.items, count.functions.count);
    return count;
}

bool selector_run(struct selector *selector, struct error *err)
{
    const struct select_options *options = selector->options;
    struct view *view = selector->view;
    if (!prepare(selector, view_threads(view), err))
        return false;
    parallel_run(view_threads(view), select_share, selector);
    if (view->symbol || (selector->rules.all_marks & MARK_EXCLUDES))
        remove_dropped_stacks(view->profile);

    for (size_t i = 0; i < selector->threads.count; i++) {
        const struct select_thread *thread = &selector->threads.items[i];
        add_amount(&view->all, thread->all[false]);
        add_amount(&view->shown, thread->shown[false]);
        add_amount(&view->baseline_all, thread->all[true]);
        add_amount(&view->baseline_shown, thread->shown[true]);
    }
    for (size_t i = 0; i < options->symbols.count; i++)
        ARRAY_PUSH(view->symbols, count_symbol(selector, options->symbols.items[i], i));
    for (size_t i = 0; i < options->budgets.count; i++)
        ARRAY_PUSH(view->budgets,
                   count_symbol(selector, options->budgets.items[i], options->symbols.count + i));
    return true;
}
