#include "profile/naming.h"

#include <libiberty/demangle.h>

#include "base/buffer.h"

/* The mangled name ends where a suffix such as @plt starts. */
bool demangle_in_full(struct span symbol, struct buffer *out)
{
    if (!span_starts_with(symbol, "_Z") && !span_starts_with(symbol, "_R"))
        return false;
    size_t size = 0;
    while (size < symbol.size && (is_letter(symbol.data[size]) || is_digit(symbol.data[size]) ||
                                  (symbol.data[size] && strchr("_$.", symbol.data[size]))))
        size++;
    char *mangled = memory_checked(strndup(symbol.data, size));
    char *plain = cplus_demangle(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO);
    bool demangled = plain != NULL;
    if (demangled) {
        buffer_append(out, span_of(plain));
        buffer_append(out, span_after(symbol, size));
    }
    free(plain);
    free(mangled);
    return demangled;
}

/* quarry::sift::hda80361b2edb6708 */
static struct span without_rust_hash(struct span name)
{
    struct span stem = name;
    while (stem.size && name.size - stem.size < RUST_HASH_DIGITS && is_hex(span_end(stem)[-1]))
        stem.size--;
    bool hashed = name.size - stem.size == RUST_HASH_DIGITS && span_drop_suffix(&stem, "::h");
    return hashed && stem.size ? stem : name;
}

/* Old versions of perf took Rust's names for C++, which left their escapes:
 * _$LT$shop..Cart$u20$as$u20$core..ops..Drop$GT$::drop. Mangled again, such a name can be finished.
 */
static bool demangle_rust_escapes(struct span name, struct buffer *out)
{
    if (!span_find(name, "$LT$") && !span_find(name, "$u7b$"))
        return false;
    struct buffer mangled = {0};
    buffer_printf(&mangled, "_ZN");
    while (name.size) {
        struct span part = span_split(&name, ':');
        if (part.size)
            buffer_printf(&mangled, "%zu%.*s", part.size, SPAN_ARGS(part));
    }
    buffer_printf(&mangled, "17h0123456789abcdefE");
    char *plain = rust_demangle(buffer_text(&mangled), 0);
    bool demangled = plain != NULL;
    buffer_append(out, span_of(plain));
    free(plain);
    buffer_release(&mangled);
    return demangled;
}

static bool in_brackets(struct span name)
{
    return span_starts_with(name, "[") && span_ends_with(name, "]");
}

bool is_jitdump(struct span path)
{
    return span_starts_with(span_basename(path), "jit-") && span_ends_with(path, ".dump");
}

static bool is_jit_dso(struct span dso)
{
    struct span base = span_basename(dso);
    return (span_starts_with(base, "perf-") && span_ends_with(base, ".map")) || is_jitdump(dso) ||
           span_starts_with(base, "jitted-") || span_starts_with(dso, "[JIT") ||
           span_is(dso, "//anon") || span_is(dso, "/memfd:doublemapper"); /* .NET's */
}

static bool is_kernel_dso(struct span dso)
{
    /* perf puts the kernel and its modules in brackets, and these user mappings too. */
    static const char *const user_mappings[] = {"[vdso",     "[vsyscall]", "[vvar", "[stack",
                                                "[heap]",    "[anon",      "[JIT",  "[uprobes]",
                                                "[vectors]", "[sigpage]"};
    if (!span_starts_with(dso, "[")) {
        struct span base = span_basename(dso);
        return span_starts_with(base, "vmlinux") || span_starts_with(dso, "bpf_prog_") ||
               span_starts_with(dso, "bpf_trampoline_") || span_ends_with(base, ".ko") ||
               span_find(base, ".ko.");
    }
    for (size_t i = 0; i < COUNT_OF(user_mappings); i++)
        if (span_starts_with(dso, user_mappings[i]))
            return false;
    return true;
}

/* Also true of a name that an earlier run made from a dso, in folded stacks or pprof. */
static bool is_placeholder(struct span name)
{
    return in_brackets(name) && !span_is(name, "[kernel]") && !span_is(name, "[other]") &&
           !span_is(name, "[runtime]") && !span_is(name, AMBIGUOUS_NAME);
}

static const char *string_or_null(struct profile *profile, struct span text)
{
    return text.size ? profile_string(profile, text) : NULL;
}

frame_id name_frame(struct profile *profile, const struct frame_text *text)
{
    struct span dso = text->dso, name = text->symbol, mangled = text->mangled;
    span_drop_suffix(&dso, " (deleted)");
    if (span_is(dso, "[unknown]") || span_is(dso, "unknown"))
        dso.size = 0;

    struct buffer made = {0};
    if (!text->is_group && (!name.size || span_is(name, "[unknown]"))) {
        if (dso.size && !in_brackets(dso))
            buffer_printf(&made, "[%.*s]", SPAN_ARGS(span_basename(dso)));
        name = made.size ? buffer_span(&made) : dso.size ? dso : span_of("[unknown]");
    } else {
        if (demangle_in_full(name, &made) || demangle_rust_escapes(without_rust_hash(name), &made))
            name = buffer_span(&made);
        name = without_rust_hash(name);
        if (!mangled.size)
            mangled = text->symbol;
    }

    bool kernel = dso.size ? is_kernel_dso(dso) : text->high_address;
    struct mapping mapping = text->mapping;
    mapping.path = string_or_null(profile, dso);
    struct frame frame = {
        .name = profile_string(profile, name),
        .mangled = span_equal(mangled, name) ? NULL : string_or_null(profile, mangled),
        .mapping = dso.size ? profile_mapping(profile, &mapping) : NULL,
        .address = text->address,
        .file = string_or_null(profile, text->file),
        .line = text->file.size ? text->line : 0,
        .flags = (kernel ? FRAME_KERNEL : 0) | (text->inlined ? FRAME_INLINED : 0) |
                 (text->is_jit || is_jit_dso(dso) ? FRAME_JIT : 0) |
                 (text->is_group         ? FRAME_GROUP
                  : is_placeholder(name) ? FRAME_UNKNOWN
                                         : 0),
    };
    buffer_release(&made);
    memory_check_errno();
    return profile_frame(profile, &frame);
}
