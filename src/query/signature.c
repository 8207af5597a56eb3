#include "query/signature.h"

#define LONGEST_OPERATOR 3

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool ends_in_operator_word(struct span text)
{
    return span_drop_suffix(&text, "operator") && !(text.size && is_word_byte(span_end(text)[-1]));
}

size_t operator_size(struct span before, struct span rest)
{
    static const char *const operators[] = {"()", "<=>", "<<=", ">>=", "<<", ">>",
                                            "<=", ">=",  "->*", "->",  "<",  ">"};
    if (!ends_in_operator_word(before))
        return 0;
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (span_starts_with(rest, operators[i]))
            return strlen(operators[i]);
    return 0;
}

struct span after_qualifiers(struct span rest)
{
    while (span_drop_prefix(&rest, " const") || span_drop_prefix(&rest, " volatile") ||
           span_drop_prefix(&rest, " &&") || span_drop_prefix(&rest, " &"))
        ;
    return rest;
}

/* The size of such an operator at the end of the text, or 0. */
static size_t final_operator_size(struct span text)
{
    for (size_t size = MIN(text.size, LONGEST_OPERATOR); size > 0; size--) {
        struct span before = {text.data, text.size - size};
        if (operator_size(before, span_after(text, before.size)) == size)
            return size;
    }
    return 0;
}

/* Takes the last operator, bracketed group or byte off the text. Angles within other brackets may
 * be comparisons, and are not counted. False if a group has no start. */
static bool drop_last_part(struct span *text)
{
    size_t round = 0, angle = 0;
    do {
        char c = span_end(*text)[-1];
        size_t size = strchr("<>=)", c) ? final_operator_size(*text) : 0;
        text->size -= MAX(size, 1);
        if (size)
            continue;
        if (c == ')' || c == ']' || c == '}')
            round++;
        else if ((c == '(' || c == '[' || c == '{') && round)
            round--;
        else if (c == '>' && !round)
            angle++;
        else if (c == '<' && !round && angle)
            angle--;
    } while ((round || angle) && text->size);
    return !round && !angle;
}

/* Not so the blanks of `operator<< <char>` and `Knot::tie() const::{lambda()#1}`. */
static bool ends_return_type(struct span before, struct span rest)
{
    return rest.data[0] == ' ' && !final_operator_size(before) &&
           !span_starts_with(after_qualifiers(rest), "::");
}

/* Reads from the end, for a return type may hold any expression. A conversion has no return type,
 * and the blanks of `operator unsigned long` are its own. False for a name such as `RegExp:a b(c)`,
 * whose lone colon no language puts before a function. */
static bool split_head(struct span head, struct signature *signature)
{
    const char *start = NULL;
    bool has_dots = false;
    for (struct span before = head; before.size && drop_last_part(&before);) {
        struct span rest = span_after(head, before.size);
        if (rest.data[0] == ':' && !span_ends_with(before, ":") && !span_starts_with(rest, "::"))
            return false;
        if (rest.data[0] == ' ' && ends_in_operator_word(before))
            start = NULL;
        else if (!start && ends_return_type(before, rest))
            start = rest.data + 1;
        has_dots |= rest.data[0] == '.';
    }
    signature->function = span_between(start ? start : head.data, span_end(head));
    /* In C++, only a template's name has a return type. */
    signature->is_cpp = !has_dots && (!start || span_ends_with(head, ">"));
    return true;
}

/* Nothing, @plt, .NET's [tier], or the file and line that --granularity adds. Not the rest of a
 * name that has a function's type in it, as in `<fn(u8) -> u8 as Clone>::clone`. */
static bool is_tail(struct span tail)
{
    if (span_starts_with(tail, " "))
        return !span_find(tail, ">") && !span_find(tail, "]") && !span_find(tail, "}");
    return !tail.size || tail.data[0] == '@' || tail.data[0] == '[';
}

/* The function that such a stub leads to has its arguments in every spelling. */
static bool is_thunk(struct span name)
{
    return span_find(name, " thunk to ") || span_starts_with(name, "transaction clone for ");
}

bool signature_parse(struct span name, struct signature *signature)
{
    const char *close = span_find_last(name, ')');
    if (!close)
        return false;
    struct span head = span_between(name.data, close + 1);
    const struct span clones = after_qualifiers(span_after(name, head.size));
    struct span tail = clones;
    while (span_starts_with(tail, " [clone "))
        span_split(&tail, ']');
    if (!is_tail(tail) || final_operator_size(head) || !drop_last_part(&head) || !head.size ||
        strchr(" .:", span_end(head)[-1]))
        return false;
    *signature = (struct signature){span_between(name.data, clones.data), tail, true};
    return is_thunk(name) ? tail.size < clones.size : split_head(head, signature);
}

bool append_plain_name(struct span name, struct buffer *out)
{
    struct signature signature;
    if (!signature_parse(name, &signature) || !signature.is_cpp)
        return false;
    buffer_append(out, signature.function);
    buffer_append(out, signature.tail);
    return true;
}
