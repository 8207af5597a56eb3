#include "query/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "query/spelling.h"

#define JIT_STACK_BYTES ((size_t)32 << 10)
#define MOST_JIT_STACK_BYTES ((size_t)16 << 20)

struct pattern {
    struct span text;
    bool ends_in_parenthesis, has_arguments, is_mangled;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    struct buffer scratch, full_name;
};

static bool fail_with_code(struct span text, int code, struct error *err)
{
    PCRE2_UCHAR reason[256];
    pcre2_get_error_message(code, reason, sizeof reason);
    return fail(err, "pattern '%.*s': %s", SPAN_ARGS(text), (const char *)reason);
}

/* Names are bytes. Only a pattern that goes beyond ASCII needs them to be characters. */
static uint32_t utf_flags(struct span text)
{
    bool is_ascii = true;
    for (size_t i = 0, size; i < text.size; i += size) {
        size = utf8_size(span_after(text, i));
        if (!size)
            return 0;
        is_ascii &= size == 1;
    }
    return is_ascii ? 0 : PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
}

static bool has_arguments(struct span text, struct pattern_style style)
{
    for (; text.size; text = span_after(text, 1)) {
        struct span rest = text;
        bool opens = style.is_regex
                         ? span_drop_prefix(&rest, "\\(") || span_drop_prefix(&rest, "[(]")
                         : span_drop_prefix(&rest, "(");
        if (opens && !span_starts_with(rest, "anonymous"))
            return true;
    }
    return false;
}

struct pattern *pattern_new(struct span text, struct pattern_style style, struct error *err)
{
    uint32_t flags = (style.is_regex ? 0 : PCRE2_LITERAL) |
                     (style.ignores_case ? PCRE2_CASELESS : 0) | utf_flags(text);
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)text.data, text.size, flags, &code, &offset, NULL);
    if (!compiled) {
        fail_with_code(text, code, err);
        return NULL;
    }
    pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);

    struct pattern *pattern = NEW(struct pattern, 1);
    *pattern = (struct pattern){
        .text = text,
        .ends_in_parenthesis = !style.is_regex && span_ends_with(text, "("),
        .has_arguments = has_arguments(text, style),
        .is_mangled = span_find(text, "_Z") != NULL,
        .code = compiled,
        .match = memory_checked(pcre2_match_data_create_from_pattern(compiled, NULL)),
        .context = memory_checked(pcre2_match_context_create(NULL)),
        .stack = style.is_regex
                     ? pcre2_jit_stack_create(JIT_STACK_BYTES, MOST_JIT_STACK_BYTES, NULL)
                     : NULL,
    };
    pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    buffer_release(&pattern->scratch);
    buffer_release(&pattern->full_name);
    free(pattern);
}

bool pattern_match(struct pattern *pattern, const char *name, bool *matched, struct error *err)
{
    if (*matched || !name)
        return true;
    struct span subject = span_of(name);
    if (pattern->ends_in_parenthesis && !span_ends_with(subject, ")")) {
        pattern->scratch.size = 0;
        buffer_append(&pattern->scratch, subject);
        buffer_append(&pattern->scratch, span_of("("));
        subject = buffer_span(&pattern->scratch);
    }
    int code = pcre2_match(pattern->code, (PCRE2_SPTR)subject.data, subject.size, 0, 0,
                           pattern->match, pattern->context);
    *matched = code >= 0;
    return code >= 0 || code == PCRE2_ERROR_NOMATCH || fail_with_code(pattern->text, code, err);
}

/* NULL if the frame has no more to tell than its name does. */
static const char *full_name_of(struct pattern *pattern, const struct frame *frame)
{
    pattern->full_name.size = 0;
    return append_full_name(frame, &pattern->full_name) ? buffer_text(&pattern->full_name) : NULL;
}

bool pattern_match_frame(struct pattern *pattern, const struct frame *frame, const char *shown,
                         bool *matched, struct error *err)
{
    bool as_recorded = false;
    if (!pattern_match(pattern, shown, matched, err) ||
        !pattern_match(pattern, strcmp(shown, frame->name) != 0 ? frame->name : NULL, matched,
                       err) ||
        !pattern_match(pattern, *matched ? NULL : frame->mangled, &as_recorded, err))
        return false;
    *matched |= as_recorded && (pattern->is_mangled || !full_name_of(pattern, frame));
    return *matched || !pattern->has_arguments ||
           pattern_match(pattern, full_name_of(pattern, frame), matched, err);
}

bool pattern_replace(struct pattern *pattern, struct span replacement, struct buffer *name,
                     struct error *err)
{
    const uint32_t flags =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    struct buffer *result = &pattern->scratch;
    PCRE2_SIZE size = name->size;
    int code;
    do { /* a first try may only find the size */
        result->size = 0;
        PCRE2_UCHAR *room = (PCRE2_UCHAR *)buffer_reserve(result, size);
        size = result->capacity;
        code = pcre2_substitute(pattern->code, (PCRE2_SPTR)buffer_span(name).data, name->size, 0,
                                flags, pattern->match, pattern->context,
                                (PCRE2_SPTR)replacement.data, replacement.size, room, &size);
    } while (code == PCRE2_ERROR_NOMEMORY && size > result->capacity);
    if (code > 0) {
        name->size = 0;
        buffer_append(name, (struct span){result->data, size});
    }
    return code >= 0 || fail_with_code(pattern->text, code, err);
}
