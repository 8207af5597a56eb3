#include "query/short_name.h"

#include "query/signature.h"

/* The size of the bracketed group that `rest` starts with, or 0 if it is not closed. */
static size_t group_size(struct span rest)
{
    size_t round = 0, angle = 0;
    for (size_t i = 0; i < rest.size; i++) {
        char c = rest.data[i];
        size_t skipped = operator_size((struct span){rest.data, i}, span_after(rest, i));
        if (skipped)
            i += skipped - 1;
        else if (c == '(' || c == '[')
            round++;
        else if ((c == ')' || c == ']') && round)
            round--;
        else if (c == '<' && !round)
            angle++;
        else if (c == '>' && !round && angle && rest.data[i - 1] != '-')
            angle--;
        if (!round && !angle)
            return i + 1;
    }
    return 0;
}

/* Arguments follow a name directly; after an operator, templates may follow a blank. */
static bool opens_arguments(struct span before, struct span rest, bool follows_operator)
{
    char first = rest.data[0], last = before.size ? span_end(before)[-1] : ' ';
    if (first == '[')
        return span_starts_with(rest, "[go.shape.") || span_starts_with(rest, "[...]");
    if (first == '<' && span_ends_with(before, "::")) {
        /* Rust's sort::<u8> has arguments; Java's <init> and Python's <module>:file are names. */
        struct span after = span_after(rest, group_size(rest));
        return (!after.size || span_starts_with(after, "::")) &&
               !span_starts_with(rest, "<init>") && !span_starts_with(rest, "<clinit>") &&
               !span_starts_with(rest, "<impl ") && !span_starts_with(rest, "<lambda");
    }
    return (first == '(' || first == '<') &&
           (follows_operator ||
            (last != ' ' && last != '.' && last != ':' && last != '<' && last != '('));
}

void shorten_name(struct buffer *name)
{
    struct span rest = buffer_span(name), kept = {rest.data, 0};
    struct signature signature;
    if (signature_parse(rest, &signature))
        rest = span_between(signature.function.data, span_end(rest));
    bool follows_operator = false, is_balanced = true;
    while (rest.size) {
        size_t size = operator_size(kept, rest);
        if (follows_operator && span_starts_with(rest, " <"))
            rest = span_after(rest, 1);
        if (!size && is_balanced && opens_arguments(kept, rest, follows_operator)) {
            size_t group = group_size(rest);
            is_balanced = group > 0;
            rest = rest.data[0] == '(' && group ? after_qualifiers(span_after(rest, group))
                                                : span_after(rest, group);
            if (span_ends_with(kept, "::") && group)
                kept.size -= 2;
            continue;
        }
        follows_operator = size > 0;
        size = MAX(size, 1);
        memmove(name->data + kept.size, rest.data, size);
        kept.size += size;
        rest = span_after(rest, size);
    }
    name->size = kept.size;
}
