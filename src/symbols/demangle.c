#include "symbols/demangle.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <stdlib.h>

#include "profile/naming.h"

static void append_byte(struct buffer *out, char byte)
{
    buffer_append(out, (struct span){&byte, 1});
}

static bool demangle_with(int options, const char *symbol, struct buffer *out)
{
    char *plain = cplus_demangle(symbol, options);
    bool demangled = plain != NULL;
    buffer_append(out, span_of(plain));
    free(plain);
    return demangled;
}

/* camlStdlib__List__$40_123 is Stdlib.List.@_123 */
static bool demangle_ocaml(const char *symbol, struct buffer *out)
{
    struct span rest = span_of(symbol);
    if (!span_drop_prefix(&rest, "caml") || !isupper((unsigned char)rest.data[0]))
        return false;
    while (rest.size) {
        const char *at = rest.data;
        if (span_drop_prefix(&rest, "__")) {
            append_byte(out, '.');
        } else if (at[0] == '$' && isxdigit((unsigned char)at[1]) &&
                   isxdigit((unsigned char)at[2])) {
            append_byte(out, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
            rest = span_after(rest, 3);
        } else {
            append_byte(out, at[0]);
            rest = span_after(rest, 1);
        }
    }
    return true;
}

/* Takes "java/lang/String;" from *rest. */
static void append_java_class(struct span *rest, struct buffer *out)
{
    struct span name = span_split(rest, ';');
    for (size_t i = 0; i < name.size; i++)
        append_byte(out, (char)(name.data[i] == '/' ? '.' : name.data[i]));
}

static bool append_java_type(struct span *rest, struct buffer *out)
{
    static const char *const primitives[] = {"Bbyte", "Cchar", "Ddouble", "Ffloat",
                                             "Iint",  "Jlong", "Sshort",  "Zboolean"};
    size_t dimensions = 0;
    while (span_drop_prefix(rest, "["))
        dimensions++;
    bool known = span_drop_prefix(rest, "L");
    if (known)
        append_java_class(rest, out);
    for (size_t i = 0; !known && rest->size && i < sizeof primitives / sizeof *primitives; i++) {
        known = rest->data[0] == primitives[i][0];
        if (known) {
            buffer_append(out, span_of(primitives[i] + 1));
            *rest = span_after(*rest, 1);
        }
    }
    while (dimensions--)
        buffer_append(out, span_of("[]"));
    return known;
}

/* Ljava/lang/String;indexOf([BI)I is java.lang.String.indexOf(byte[], int) */
static bool demangle_java(const char *symbol, struct buffer *out)
{
    const char *close = strrchr(symbol, ')');
    struct span rest = span_between(symbol, close ? close : symbol);
    if (!span_drop_prefix(&rest, "L") || !span_find(rest, ";") || !span_find(rest, "("))
        return false;
    append_java_class(&rest, out);
    struct span method = span_split(&rest, '(');
    buffer_printf(out, "%s%.*s(", is_letter(method.data[0]) ? "." : "", SPAN_ARGS(method));
    while (rest.size) {
        if (!append_java_type(&rest, out))
            return false;
        if (rest.size)
            buffer_append(out, span_of(", "));
    }
    append_byte(out, ')');
    return true;
}

void demangle_as_perf(const char *symbol, struct buffer *out)
{
    size_t size = out->size;
    if (demangle_with(DMGL_AUTO, symbol, out) || demangle_ocaml(symbol, out) ||
        demangle_java(symbol, out))
        return;
    out->size = size;
    buffer_append(out, span_of(symbol));
}

void demangle_as_scope(const char *symbol, struct buffer *out)
{
    if (!demangle_with(DMGL_GNU_V3 | DMGL_PARAMS | DMGL_RET_DROP, symbol, out))
        buffer_add(out, symbol);
}

bool demangle_type(const char *symbol, struct buffer *out)
{
    return symbol && demangle_with(DMGL_GNU_V3 | DMGL_TYPES, symbol, out);
}

/* Rust's older symbols look like C++'s, but end in a hash: _ZN6quarry4sift17hda80361b2edb6708E */
bool is_cpp_symbol(const char *symbol)
{
    const char *hash = strstr(symbol, "17h");
    while (hash && strspn(hash + strlen("17h"), "0123456789abcdef") != RUST_HASH_DIGITS)
        hash = strstr(hash + 1, "17h");
    return span_starts_with(span_of(symbol), "_Z") && !hash;
}
