#include "read/perf_script/frame_cache.h"

#include "read/perf_script/damage.h"

struct known_symbol {
    frame_id frame;
    pattern_id patterns[4]; /* by the line's size, which varies with the offset's */
};

struct frame_cache *frame_cache_new(struct profile *profile)
{
    struct frame_cache *cache = NEW(struct frame_cache, 1);
    cache->profile = cache->headers.profile = profile;
    cache->line_cache = line_cache_new();
    return cache;
}

void frame_cache_free(struct frame_cache *cache)
{
    if (!cache)
        return;
    header_cache_release(&cache->headers);
    line_cache_free(cache->line_cache);
    interner_release(&cache->symbols);
    interner_release(&cache->variants);
    interner_release(&cache->srcline_index);
    buffer_release(&cache->key);
    free(cache->lines.starts.items);
    free(cache->stack.items);
    free(cache->known_symbols.items);
    free(cache->srclines.items);
    free(cache);
}

void frame_cache_begin_block(struct frame_cache *cache, struct span text, bool has_dsos)
{
    line_index_build(&cache->lines, text);
    if (line_cache_begin_block(cache->line_cache, &cache->lines, !has_dsos))
        for (size_t i = 0; i < cache->known_symbols.count; i++)
            cache->known_symbols.items[i] =
                (struct known_symbol){cache->known_symbols.items[i].frame};
    ARRAY_RESERVE(cache->stack, cache->lines.count + 2);
}

/* A new address is most often in a known function. */
static struct known_symbol *symbol_of(struct frame_cache *cache, const struct frame_text *text)
{
    char *key = buffer_reserve(&cache->key, text->symbol.size + text->dso.size + 2);
    char *end = mempcpy(key, text->symbol.data, text->symbol.size);
    *end++ = '\n';
    end = text->dso.size ? mempcpy(end, text->dso.data, text->dso.size) : end;
    *end++ = (char)text->high_address;
    bool added;
    struct interned *known = interner_put(&cache->symbols, key, (size_t)(end - key), &added);
    if (added)
        ARRAY_PUSH(cache->known_symbols, (struct known_symbol){name_frame(cache->profile, text)});
    return &cache->known_symbols.items[known->value];
}

bool frame_cache_frame(struct frame_cache *cache, const struct layout *layout, struct span line,
                       uint32_t part, uint32_t *meaning, struct error *err)
{
    if (line_cache_find(cache->line_cache, line, meaning))
        return true;
    struct frame_text text;
    unsigned fields = frame_line_read(span_trim_end(line), &text);
    if (!check_frame(layout, span_trim_end(line), fields, &text, err))
        return false;
    *meaning = part | (text.inlined ? MEANS_INLINED : 0);
    text.inlined = false;
    struct known_symbol *symbol = symbol_of(cache, &text);
    *meaning |= symbol->frame;

    struct span holes[2];
    frame_line_holes(span_trim_end(line), &text, holes);
    pattern_id *pattern = &symbol->patterns[line.size % COUNT_OF(symbol->patterns)];
    *pattern = line_cache_add(cache->line_cache, line, *meaning, *pattern, holes);
    return true;
}

uint32_t frame_cache_srcline(struct frame_cache *cache, struct span line)
{
    bool added;
    struct interned *known = interner_put(&cache->srcline_index, line.data, line.size, &added);
    if (added) {
        struct frame_text text;
        srcline_read(span_trim_end(line), &text);
        const char *file = text.file.size ? profile_string(cache->profile, text.file) : NULL;
        ARRAY_PUSH(cache->srclines, (struct frame){.file = file, .line = file ? text.line : 0});
        known->value |= MEANS_SRCLINE | (text.inlined ? MEANS_INLINED : 0);
    }
    return known->value;
}

uint32_t frame_cache_known_srcline(const struct frame_cache *cache, struct span line)
{
    const struct interned *known = interner_find(&cache->srcline_index, line.data, line.size);
    return known ? known->value : 0;
}

bool frame_cache_has_file(const struct frame_cache *cache, uint32_t srcline)
{
    return cache->srclines.items[MEANING_ID(srcline)].file != NULL;
}

/* `other` is a source line's meaning, or the id of a host frame. */
static frame_id variant_of(struct frame_cache *cache, frame_id id, uint32_t other)
{
    const uint32_t key[] = {id, other};
    bool added;
    struct interned *known = interner_put(&cache->variants, key, sizeof key, &added);
    if (!added)
        return known->value;

    struct frame frame = profile_frame_at(cache->profile, id);
    if (other & MEANS_SRCLINE) {
        frame.file = cache->srclines.items[MEANING_ID(other)].file;
        frame.line = cache->srclines.items[MEANING_ID(other)].line;
    } else {
        struct frame host = profile_frame_at(cache->profile, other);
        frame.mapping = host.mapping;
        frame.flags |= FRAME_INLINED | (host.flags & (FRAME_KERNEL | FRAME_JIT));
    }
    return known->value = profile_frame(cache->profile, &frame);
}

frame_id frame_cache_at_srcline(struct frame_cache *cache, frame_id frame, uint32_t srcline)
{
    return variant_of(cache, frame, srcline | MEANS_SRCLINE);
}

frame_id frame_cache_inlined_in(struct frame_cache *cache, frame_id frame, frame_id host)
{
    return variant_of(cache, frame, host);
}
