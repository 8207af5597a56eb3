#include "write/page/colors.h"

#include <math.h>

#include "base/hash.h"

#define SHADES 4

/* A function is of the first kind whose flag it has. */
static const struct kind {
    uint32_t flag;
    const char *name;
} kinds[] = {
    {FRAME_GROUP, "group"}, {FRAME_KERNEL, "kernel"},   {FRAME_INLINED, "inlined"},
    {FRAME_JIT, "JIT"},     {FRAME_UNKNOWN, "unknown"}, {0, "user"},
};

static const struct legend_entry changes[] = {
    {"grew-3", "grew"}, {"same", "about the same"}, {"shrank-3", "shrank"}, {"removed", "removed"}};

static size_t kind_of(const struct function *function)
{
    size_t kind = 0;
    while (kinds[kind].flag && !(function->flags & kinds[kind].flag))
        kind++;
    return kind;
}

void append_function_color(struct buffer *out, const struct function *function)
{
    buffer_printf(out, "%s shade-%u", kinds[kind_of(function)].name,
                  hash_bytes(function->name, strlen(function->name)) % SHADES);
}

void append_change_color(struct buffer *out, struct change_percents percents)
{
    static const double steps[] = {CHANGE_STEPS};
    size_t level = 0;
    while (level < COUNT_OF(steps) &&
           fabs(percents.change) > steps[level] * sqrt(percents.before + percents.after))
        level++;
    if (level && percents.after > 0)
        buffer_printf(out, "%s-%zu", percents.change > 0 ? "grew" : "shrank", level);
    else
        buffer_append(out, span_of(level ? "removed" : "same"));
}

legend legend_of(const struct page *page)
{
    const struct view *view = page->view;
    legend entries = {0};
    if (first_column(view)->baseline) {
        for (size_t i = 0; i < COUNT_OF(changes); i++)
            ARRAY_PUSH(entries, changes[i]);
        return entries;
    }
    bool is_used[COUNT_OF(kinds)] = {0};
    for (size_t i = 0; i < page->flame->functions.count; i++)
        is_used[kind_of(&view->functions.items[page->flame->functions.items[i].function])] = true;
    for (size_t kind = COUNT_OF(kinds); kind-- > 0;)
        if (is_used[kind])
            ARRAY_PUSH(entries, (struct legend_entry){kinds[kind].name, kinds[kind].name});
    ARRAY_PUSH(entries, (struct legend_entry){"merged", "merged"});
    return entries;
}
