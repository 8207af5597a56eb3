#include "query/frame_rules.h"

#include "profile/naming.h"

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

bool frame_rules_init(struct frame_rules *rules, const struct query *query, struct error *err)
{
    *rules = (struct frame_rules){query, renamer_new(&query->rename, query->compares_runs, err)};
    rules->languages = query->no_runtime ? language_finder_new() : NULL;
    return rules->renamer && compile(&rules->counted, &query->symbols, query->style, err) &&
           compile(&rules->counted, &query->budgets, query->style, err) &&
           compile(&rules->excludes, &query->excludes, query->style, err) &&
           compile(&rules->skips, &query->skips, query->style, err) &&
           compile(&rules->onlys, &query->onlys, query->style, err);
}

void frame_rules_release(struct frame_rules *rules)
{
    renamer_free(rules->renamer);
    speller_free(rules->speller);
    release(&rules->counted);
    release(&rules->excludes);
    release(&rules->skips);
    release(&rules->onlys);
    free(rules->counted_matches.items);
    language_finder_free(rules->languages);
}

static bool match_any(const pattern_list *patterns, const struct frame *frame, const char *shown,
                      bool *matched, struct error *err)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!pattern_match_frame(patterns->items[i], frame, shown, matched, err))
            return false;
    return true;
}

static bool mark_counted(struct frame_rules *rules, const struct frame *frame, const char *shown,
                         unsigned *marks, struct error *err)
{
    for (size_t i = 0; i < rules->counted.count; i++) {
        bool matched = false, picks = i == 0 && rules->query->use != SYMBOLS_COUNTED;
        bool is_elsewhere =
            picks && rules->wanted_file.size &&
            !(frame->file && memmem(frame->file, strlen(frame->file), rules->wanted_file.data,
                                    rules->wanted_file.size));
        if (!is_elsewhere &&
            !pattern_match_frame(rules->counted.items[i], frame, shown, &matched, err))
            return false;
        ARRAY_PUSH(rules->counted_matches, matched);
        if (matched)
            *marks |= MARK_COUNTED | (picks ? MARK_PICKS : 0);
    }
    return true;
}

/* Whether a rewrite took the base name of a path out of a frame's name. */
static bool hides(struct span before, const char *shown, const char *path)
{
    const char *name = span_basename(span_of(path)).data;
    return path && span_find(before, name) && !strstr(shown, name);
}

/* Which of the options that drop a whole kind of code take the frame. */
static unsigned kind_marks(const struct frame_rules *rules, const struct frame *frame)
{
    /* Code with several names is likely the program's, and its caller must not get its time. */
    bool is_runtime = rules->languages && !(frame->flags & FRAME_GROUP) &&
                      strcmp(frame->name, AMBIGUOUS_NAME) != 0 && !frame_is_wait(frame) &&
                      !language_finder_ask(rules->languages, frame).is_own;
    return (rules->query->no_kernel && (frame->flags & FRAME_KERNEL) ? MARK_KERNEL : 0) |
           (is_runtime ? MARK_RUNTIME : 0);
}

static void set_marks(struct frame_rules *rules, struct view *view, unsigned marks)
{
    view->marks.items[view->marks.count - 1] = (mark_set)marks;
    rules->all_marks |= marks;
}

static bool mark_frame(struct frame_rules *rules, struct view *view, const struct frame *frame,
                       struct error *err)
{
    const struct query *query = rules->query;
    struct span before, name;
    if (!renamer_apply(rules->renamer, frame, &before, &name, err))
        return false;
    bool is_named = name.size || (frame->flags & FRAME_GROUP);
    const char *shown = view_name_frame(view, is_named ? name : span_of("[other]"), frame->flags);

    unsigned marks = kind_marks(rules, frame);
    /* A stack as it was recorded has no such frame, so no pattern may match it. */
    if (frame->flags & view->dropped_kinds & FRAME_PUT_BACK) {
        for (size_t i = 0; i < rules->counted.count; i++)
            ARRAY_PUSH(rules->counted_matches, false);
        set_marks(rules, view, marks | MARK_DROPPED);
        return true;
    }
    bool excludes = false, wanted = !rules->onlys.count;
    bool skipped = marks || (frame->flags & view->dropped_kinds);
    for (size_t i = 0; i < COUNT_OF(default_skips); i++)
        skipped |= strcmp(frame->name, default_skips[i]) == 0;
    if (!mark_counted(rules, frame, shown, &marks, err) ||
        !match_any(&rules->excludes, frame, shown, &excludes, err) ||
        !match_any(&rules->skips, frame, shown, &skipped, err) ||
        !match_any(&rules->onlys, frame, shown, &wanted, err))
        return false;
    marks |= (excludes ? MARK_EXCLUDES : 0) | (skipped || !wanted ? MARK_DROPPED : 0);
    if ((query->compares_runs || query->is_for_saving) && frame_enters_interrupt(frame))
        marks |= MARK_INTERRUPT;
    if (query->is_for_saving && query->rename.rewrites.count)
        marks |= (hides(before, shown, frame_dso(frame)) ? MARK_HIDES_DSO : 0) |
                 (hides(before, shown, frame->file) ? MARK_HIDES_FILE : 0);
    set_marks(rules, view, marks);
    return true;
}

static bool mark_frames(struct frame_rules *rules, struct view *view, struct error *err)
{
    rules->counted_matches.count = view->function_of.count = view->marks.count = 0;
    for (size_t i = 0; i < view->profile->frames.count; i++)
        if (!mark_frame(rules, view, speller_apply(rules->speller, &view->profile->frames.items[i]),
                        err))
            return false;
    view->keeps_no_frame = view->marks.count > 0;
    for (size_t i = 0; i < view->marks.count; i++)
        view->keeps_no_frame &= (view->marks.items[i] & MARK_DROPPED) != 0;
    return true;
}

/* Reads the symbol as weave.c:weave, if it can be. */
static bool take_file_from_symbol(struct frame_rules *rules)
{
    struct span function = span_of(rules->query->symbols.items[0]);
    struct span file = span_split(&function, ':');
    struct error no_pattern;
    struct pattern *pattern = file.size && function.size && function.data[0] != ':'
                                  ? pattern_new(function, rules->query->style, &no_pattern)
                                  : NULL;
    if (!pattern)
        return false;
    pattern_free(rules->counted.items[0]);
    rules->counted.items[0] = pattern;
    rules->wanted_file = file;
    return true;
}

bool frame_rules_apply(struct frame_rules *rules, struct view *view, struct error *err)
{
    rules->speller = speller_new(view->profile, &rules->query->rename, &view->notes);
    return mark_frames(rules, view, err) &&
           (rules->query->use != SYMBOL_PICKS || (rules->all_marks & MARK_PICKS) ||
            !take_file_from_symbol(rules) || mark_frames(rules, view, err));
}
