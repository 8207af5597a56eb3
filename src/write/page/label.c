#include "write/page/label.h"

#include "base/memory.h"
#include "query/short_name.h"

#define KEPT_PARTS 2

/* V8 and Python put a function's file after its name. An anonymous one has only V8's mark of its
 * tier, and is better known by its file. */
static struct span without_location(struct span name)
{
    static const char *const starts[] = {" /", " node:", " file:", ":/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *at = span_find(name, starts[i]);
        if (at && at > name.data && !strchr(":*+^~", at[-1]))
            name = span_between(name.data, at);
    }
    return name;
}

/* A number is no part of its own, so that `unlink_chunk.constprop.0` stays whole. */
static bool starts_part(struct span name, size_t at)
{
    char before = name.data[at - 1];
    return !is_digit(name.data[at]) &&
           (before == '.' || before == ' ' || span_ends_with((struct span){name.data, at}, "::"));
}

static struct span last_parts(struct span name)
{
    int open_brackets = 0, parts = 0;
    for (size_t at = name.size; at-- > 1;) {
        open_brackets += !!strchr(")]>", name.data[at]) - !!strchr("([<", name.data[at]);
        if (!open_brackets &&
            (name.data[at - 1] == '/' || (starts_part(name, at) && ++parts == KEPT_PARTS)))
            return span_after(name, at);
    }
    return name;
}

struct span label_of(struct span name, struct buffer *scratch)
{
    scratch->size = 0;
    buffer_append(scratch, without_location(name));
    shorten_name(scratch);
    struct span label = last_parts(span_trim(buffer_span(scratch)));
    return label.size ? label : name;
}
