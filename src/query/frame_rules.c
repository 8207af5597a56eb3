#include "query/frame_rules.h"

/* Frames with exactly these names are always skipped. */
static const char *const default_skips[] = {
    "HHVM::retInlHelper", /* a stub between an inlined callee and its caller */
};

static bool compile(pattern_list *patterns, const string_list *texts, struct pattern_style style,
                    struct error *err)
{
    for (size_t i = 0; i < texts->count; i++) {
        struct pattern *pattern = pattern_new(span_of(texts->items[i]), style, err);
        if (!pattern)
            return false;
        ARRAY_PUSH(*patterns, pattern);
    }
    return true;
}

static void release(pattern_list *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        pattern_free(patterns->items[i]);
    free(patterns->items);
}

bool frame_rules_init(struct frame_rules *rules, const struct select_options *options,
                      struct view *view, struct error *err)
{
    *rules = (struct frame_rules){options, view, renamer_new(&options->rename, err)};
    return rules->renamer && compile(&rules->counted, &options->symbols, options->style, err) &&
           compile(&rules->counted, &options->budgets, options->style, err) &&
           compile(&rules->excludes, &options->excludes, options->style, err) &&
           compile(&rules->skips, &options->skips, options->style, err) &&
           compile(&rules->onlys, &options->onlys, options->style, err);
}

void frame_rules_release(struct frame_rules *rules)
{
    renamer_free(rules->renamer);
    release(&rules->counted);
    release(&rules->excludes);
    release(&rules->skips);
    release(&rules->onlys);
    interner_release(&rules->function_index);
    free(rules->marks.items);
    free(rules->counted_matches.items);
}

/* A frame matches under its name as shown, as read, or as recorded. */
static bool match(struct pattern *pattern, const struct frame *frame, const char *shown,
                  bool *matched, struct error *err)
{
    const char *names[] = {shown, strcmp(shown, frame->name) != 0 ? frame->name : NULL,
                           frame->mangled};
    for (size_t i = 0; i < COUNT_OF(names) && !*matched; i++)
        if (names[i] && !pattern_match(pattern, names[i], matched, err))
            return false;
    return true;
}

static bool match_any(const pattern_list *patterns, const struct frame *frame, const char *shown,
                      bool *matched, struct error *err)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!match(patterns->items[i], frame, shown, matched, err))
            return false;
    return true;
}

static const char *add_function(struct frame_rules *rules, struct span name, uint32_t flags)
{
    struct view *view = rules->view;
    bool added;
    const struct interned *known =
        interner_put(&rules->function_index, name.data, name.size, &added);
    if (added)
        ARRAY_PUSH(view->functions, (struct function){known->key});
    view->functions.items[known->value].flags |= flags;
    ARRAY_PUSH(view->function_of, known->value);
    return known->key;
}

static void add_marks(struct frame_rules *rules, unsigned marks)
{
    ARRAY_PUSH(rules->marks, (uint8_t)marks);
    ARRAY_PUSH(rules->view->is_match, (marks & MARK_PICKS) != 0);
    rules->all_marks |= marks;
}

static bool mark_counted(struct frame_rules *rules, const struct frame *frame, const char *shown,
                         unsigned *marks, struct error *err)
{
    for (size_t i = 0; i < rules->counted.count; i++) {
        bool matched = false, picks = i == 0 && rules->options->use != SYMBOLS_COUNTED;
        bool is_elsewhere =
            picks && rules->wanted_file.size &&
            !(frame->file && memmem(frame->file, strlen(frame->file), rules->wanted_file.data,
                                    rules->wanted_file.size));
        if (!is_elsewhere && !match(rules->counted.items[i], frame, shown, &matched, err))
            return false;
        ARRAY_PUSH(rules->counted_matches, matched);
        if (matched)
            *marks |= MARK_COUNTED | (picks ? MARK_PICKS : 0);
    }
    return true;
}

static bool mark_frame(struct frame_rules *rules, const struct frame *frame, struct error *err)
{
    const struct select_options *options = rules->options;
    struct span name;
    if (!renamer_apply(rules->renamer, frame, &name, err))
        return false;
    const char *shown = add_function(rules, name.size ? name : span_of("[other]"), frame->flags);

    unsigned marks = options->no_kernel && (frame->flags & FRAME_KERNEL) ? MARK_KERNEL : 0;
    bool excludes = false, wanted = !rules->onlys.count;
    bool skipped = marks || (options->no_inline && (frame->flags & FRAME_INLINED));
    for (size_t i = 0; i < COUNT_OF(default_skips); i++)
        skipped |= strcmp(frame->name, default_skips[i]) == 0;
    if (!mark_counted(rules, frame, shown, &marks, err) ||
        !match_any(&rules->excludes, frame, shown, &excludes, err) ||
        !match_any(&rules->skips, frame, shown, &skipped, err) ||
        !match_any(&rules->onlys, frame, shown, &wanted, err))
        return false;
    bool is_dropped =
        (skipped || !wanted) && !(options->keeps_interrupts && frame_enters_interrupt(frame));
    add_marks(rules, marks | (excludes ? MARK_EXCLUDES : 0) | (is_dropped ? MARK_DROPPED : 0));
    return true;
}

static bool mark_new_frames(struct frame_rules *rules, struct error *err)
{
    const struct profile *profile = rules->view->profile;
    while (rules->marks.count < profile->frames.count)
        if (!mark_frame(rules, &profile->frames.items[rules->marks.count], err))
            return false;
    return true;
}

/* Reads the symbol as weave.c:weave, and starts again. */
static bool retry_with_file(struct frame_rules *rules, struct error *err)
{
    struct span function = span_of(rules->options->symbols.items[0]);
    struct span file = span_split(&function, ':');
    if (!file.size || !function.size || function.data[0] == ':')
        return true;
    struct error no_pattern;
    struct pattern *pattern = pattern_new(function, rules->options->style, &no_pattern);
    if (!pattern)
        return true;
    pattern_free(rules->counted.items[0]);
    rules->counted.items[0] = pattern;
    rules->wanted_file = file;
    rules->marks.count = rules->counted_matches.count = 0;
    rules->view->function_of.count = rules->view->is_match.count = 0;
    return mark_new_frames(rules, err);
}

bool frame_rules_update(struct frame_rules *rules, struct error *err)
{
    return mark_new_frames(rules, err) &&
           (rules->options->use != SYMBOL_PICKS || (rules->all_marks & MARK_PICKS) ||
            retry_with_file(rules, err));
}

frame_id frame_rules_add_own(struct frame_rules *rules, struct span name, uint32_t flags)
{
    /* It is not interned, so that it cannot be taken for a recorded frame of the same name. */
    struct profile *profile = rules->view->profile;
    struct frame frame = {profile_string(profile, name), .flags = flags};
    frame_id id = (frame_id)profile->frames.count;
    ARRAY_PUSH(profile->frames, frame);
    add_function(rules, name, flags);
    add_marks(rules, 0);
    for (size_t i = 0; i < rules->counted.count; i++)
        ARRAY_PUSH(rules->counted_matches, false);
    return id;
}
