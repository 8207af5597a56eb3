#include "query/short_name.h"

#include "base/memory.h"

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* The size of the operator that `rest` starts with, if it follows the word "operator". */
static size_t operator_size(struct span before, struct span rest)
{
    static const char *const operators[] = {"()", "<=>", "<<=", ">>=", "<<", ">>",
                                            "<=", ">=",  "->*", "->",  "<",  ">"};
    if (!span_drop_suffix(&before, "operator") ||
        (before.size && is_word_byte(span_end(before)[-1])))
        return 0;
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (span_starts_with(rest, operators[i]))
            return strlen(operators[i]);
    return 0;
}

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

static struct span after_qualifiers(struct span rest)
{
    while (span_drop_prefix(&rest, " const") || span_drop_prefix(&rest, " volatile") ||
           span_drop_prefix(&rest, " &&") || span_drop_prefix(&rest, " &"))
        ;
    return rest;
}

void shorten_name(struct buffer *name)
{
    struct span rest = buffer_span(name), kept = {rest.data, 0};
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
