#include "analyze/near_names.h"

#include "base/escape.h"

#define MOST_SYMBOL_BYTES 64 /* the bits in a word; a longer symbol is judged by its start */

#define MOST_NEAR_NAMES 3

struct candidate {
    const char *name;
    size_t edits, size;
};

/* glibc does the work of some functions in one of another name. */
static const char *const twins[][2] = {
    {"memcpy", "__memmove_"}, {"bcopy", "__memmove_"}, {"bzero", "__memset_"},
    {"bcmp", "__memcmp_"},    {"index", "__strchr_"},  {"rindex", "__strrchr_"},
};

static bool is_twin(const char *symbol, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (span_starts_with(span_of(name), twins[i][1]) && strcmp(symbol, twins[i][0]) == 0)
            return true;
    return false;
}

/* The fewest edits that make the symbol a part of the name: Myers' bit-parallel search (1999), in
 * which bit i of `up` and `down` says how the distance changes at byte i of the symbol. */
static size_t edits_to_match(const uint64_t places_of[256], size_t symbol_size, const char *name)
{
    uint64_t up = UINT64_MAX, down = 0, last = (uint64_t)1 << (symbol_size - 1);
    size_t edits = symbol_size, fewest = edits;
    for (; *name; name++) {
        uint64_t equal = places_of[(unsigned char)*name];
        uint64_t same = (((equal & up) + up) ^ up) | equal | down;
        uint64_t rises = down | ~(same | up), falls = up & same;
        edits = edits + ((rises & last) != 0) - ((falls & last) != 0);
        up = falls << 1 | ~(same | rises << 1);
        down = same & rises << 1;
        fewest = MIN(fewest, edits);
    }
    return fewest;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = a->edits != b->edits ? COMPARE(a->edits, b->edits) : COMPARE(a->size, b->size);
    return order ? order : strcmp(a->name, b->name);
}

static size_t near_names(const struct view *view, const char *symbol,
                         const char *names[MOST_NEAR_NAMES])
{
    size_t size = strnlen(symbol, MOST_SYMBOL_BYTES);
    uint64_t places_of[256] = {0};
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)symbol[i];
        places_of[byte] |= (uint64_t)1 << i;
        places_of[is_letter(symbol[i]) ? byte ^ 0x20 : byte] |= (uint64_t)1 << i;
    }

    ARRAY(struct candidate) candidates = {0};
    for (function_id function = 0; size && function < view->functions.count; function++) {
        const char *name = function_name(view, function);
        size_t edits = is_twin(symbol, name) ? 0 : edits_to_match(places_of, size, name);
        if (edits <= MIN((size + 1) / 3, 4) && strcmp(name, "[other]") != 0 &&
            strcmp(name, "[kernel]") != 0)
            ARRAY_PUSH(candidates, (struct candidate){name, edits, strlen(name)});
    }
    ARRAY_SORT(candidates, compare_candidates);
    size_t count = MIN(candidates.count, MOST_NEAR_NAMES);
    for (size_t i = 0; i < count; i++)
        names[i] = candidates.items[i].name;
    free(candidates.items);
    return count;
}

void append_near_names(struct buffer *text, const struct view *view, const char *symbol)
{
    const char *names[MOST_NEAR_NAMES];
    size_t count = near_names(view, symbol, names);
    if (count && strcmp(names[0], symbol) == 0) {
        buffer_add(text,
                   " in these samples; it is only in those of another event, or filtered out");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        buffer_printf(text, "%s'", !i ? "; did you mean " : i + 1 < count ? ", " : " or ");
        append_brief(text, names[i]);
        buffer_printf(text, "'%s", i + 1 < count ? "" : "?");
    }
}

void note_twin(struct notes *notes, const struct view *view, const char *symbol)
{
    const char *twin = NULL;
    for (function_id function = 0; function < view->functions.count; function++) {
        const char *name = function_name(view, function);
        if (is_twin(symbol, name) && (!twin || strcmp(name, twin) < 0))
            twin = name;
    }
    if (twin)
        notes_add(notes, "note: '%s' runs as '%s', which it does not match", symbol, twin);
}
