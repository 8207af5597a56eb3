#include "query/rename.h"

#include "query/pattern.h"
#include "query/short_name.h"
#include "query/stable_name.h"

#define REWRITE_ARROW "=>"

static const char *const default_rewrites[] = {
    "^PHP::.+\\.php::=>PHP::", /* HHVM puts the file before the function */
};

struct rewrite {
    struct pattern *pattern;
    struct span replacement;
};

struct renamer {
    const struct rename_options *options;
    ARRAY(struct rewrite) rewrites;
    struct buffer before, name;
};

static bool add_rewrites(struct renamer *renamer, const char *const *rules, size_t count,
                         struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        const char *arrow = NULL; /* the last, for a pattern may hold one: (?=>) */
        for (const char *at = rules[i]; (at = strstr(at, REWRITE_ARROW)); at++)
            arrow = at;
        if (!arrow)
            return fail(err, "--rewrite takes 'REGEX=>TEXT', not '%s'", rules[i]);
        struct pattern *pattern = pattern_new(span_between(rules[i], arrow),
                                              (struct pattern_style){.is_regex = true}, err);
        if (!pattern)
            return false;
        ARRAY_PUSH(renamer->rewrites,
                   (struct rewrite){pattern, span_of(arrow + strlen(REWRITE_ARROW))});
    }
    return true;
}

struct renamer *renamer_new(const struct rename_options *options, bool compares_runs,
                            struct error *err)
{
    struct renamer *renamer = NEW(struct renamer, 1);
    renamer->options = options;
    bool drops_variants = compares_runs || options->short_names;
    if (add_rewrites(renamer, default_rewrites, COUNT_OF(default_rewrites), err) &&
        add_rewrites(renamer, options->rewrites.items, options->rewrites.count, err) &&
        (!drops_variants || add_rewrites(renamer, clone_rewrites, clone_rewrite_count, err)) &&
        (!(drops_variants || options->drops_tiers) ||
         add_rewrites(renamer, tier_rewrites, tier_rewrite_count, err)) &&
        (!compares_runs ||
         add_rewrites(renamer, stable_name_rewrites, stable_name_rewrite_count, err)))
        return renamer;
    renamer_free(renamer);
    return NULL;
}

void renamer_free(struct renamer *renamer)
{
    if (!renamer)
        return;
    for (size_t i = 0; i < renamer->rewrites.count; i++)
        pattern_free(renamer->rewrites.items[i].pattern);
    free(renamer->rewrites.items);
    buffer_release(&renamer->before);
    buffer_release(&renamer->name);
    free(renamer);
}

static void name_by_granularity(const struct frame *frame, enum granularity granularity,
                                struct buffer *name)
{
    struct span dso = span_basename(span_of(frame->mapping ? frame->mapping->path : "[unknown]"));
    if (granularity == BY_FILE && frame->file)
        buffer_append(name, span_of(frame->file));
    else if (granularity == BY_FILE && dso.data[0] != '[')
        buffer_printf(name, "[%s]", dso.data);
    else if (granularity == BY_FILE || granularity == BY_DSO)
        buffer_append(name, dso);
    else
        buffer_append(name, span_of(frame->name));
    if (granularity == BY_LINE && frame->file)
        buffer_printf(name, " %s:%u", span_basename(span_of(frame->file)).data, frame->line);
}

bool renamer_apply(struct renamer *renamer, const struct frame *frame, struct span *before,
                   struct span *name, struct error *err)
{
    bool is_group = frame->flags & FRAME_GROUP; /* of a profile that was saved with --by */
    renamer->before.size = renamer->name.size = 0;
    name_by_granularity(frame, is_group ? BY_FUNCTION : renamer->options->granularity,
                        &renamer->before);
    *before = buffer_span(&renamer->before);
    buffer_append(&renamer->name, *before);
    for (size_t i = 0; i < renamer->rewrites.count; i++) {
        const struct rewrite *rewrite = &renamer->rewrites.items[i];
        if (!pattern_replace(rewrite->pattern, rewrite->replacement, &renamer->name, err))
            return false;
    }
    if (renamer->options->short_names && renamer->options->granularity <= BY_LINE)
        shorten_name(&renamer->name);
    *name = (struct span){buffer_text(&renamer->name), renamer->name.size};
    return true;
}
