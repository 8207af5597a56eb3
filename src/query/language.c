#include "query/language.h"

#include "query/pattern.h"

const struct language languages[LANGUAGE_COUNT] = {
    {
        /* py::price:/src/shop.py */
        "^py::",
        "py|pyx",
        "(?:lib)?python[\\d.]*[dmt]*",
        "_PyEval_",
        "Python's functions show only in whole stacks, and with python -X perf (3.12 or later)",
        "perf cannot unwind through Python's trampolines, so read the perf.data itself, where its "
        "perf-PID.map is",
    },
    {
        /* JS:*price /src/shop.js:2:15, and from older V8 LazyCompile:~price and so on */
        "^(?:JS|LazyCompile|InterpretedFunction|Function|Script|Eval):(?!:)",
        "[cm]?[jt]s",
        "(?:lib)?node(?:js)?",
        "Builtins_",
        "run node with --perf-basic-prof --interpreted-frames-native-stack",
    },
    {
        /* int Shop.price(int) from the JVM, Lcom/example/Shop:::price from perf-map-agent, and
         * com/example/Shop.price from async-profiler */
        "^\\S+ [\\w$/.+]+\\.[\\w$<>-]+\\(.*\\)$|[\\w$](?::::|;::)"
        "|^(?:[\\w$]+/)*[A-Z][\\w$]*(?:[/.]0x[0-9a-f]+)?\\.(?!cold$)[\\w$<>]+$",
        "java|kt|scala",
        "libjvm",
        "JavaCalls::",
        "run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
        "run java with -XX:+PreserveFramePointer",
    },
    {
        /* [JIT] price@shop.rb:2 */
        "^\\[JIT\\] .*@",
        "rb",
        "(?:lib)?ruby[-\\d.]*",
        "vm_exec_core",
        "run Ruby 3.3 or later with --yjit --yjit-perf",
        "run Ruby 3.3 or later with --yjit-perf",
    },
    {
        /* instance void [Shop] Shop.Cart::Add(int32)[OptimizedTier1] */
        "\\S \\[[\\w.]+\\] \\S+::",
        "cs|fs",
        "libcoreclr",
        .names_cure = "set DOTNET_PerfMapEnabled=1 for the program",
    },
    {
        /* $shop:price/1 */
        "^\\$[^:]+:[^:].*/\\d+",
        "erl|exs?",
        "beam\\.smp",
        .names_cure = "run erl with +JPperf true",
        .stacks_cure = "run erl with +JPperf true",
    },
    {"^(?:PHP::|(?:JIT|TRACE-\\d+)\\$(?!\\$))", "php"},
    {"^TRACE_\\d+::", "lua"},
    {"^julia_\\S+_\\d+$", "jl"},
};

/* What V8 generates beside functions. A regular expression may look like anything. */
#define V8_CODE "^(?:RegExp|Builtin|BytecodeHandler|Stub|Handler|\\w+IC)[:.]"

enum { CLUE_FUNCTION, CLUE_SOURCE, CLUE_BINARY, CLUE_ENGINE, CLUE_KINDS };

struct language_finder {
    struct pattern *patterns[CLUE_KINDS][LANGUAGE_COUNT], *v8_code;
    bool is_compiled[CLUE_KINDS];
    struct arena texts;
    struct interner runtimes; /* a path, to the index of its language or LANGUAGE_COUNT */
};

static struct pattern *compile(struct language_finder *finder, const char *before,
                               const char *middle, const char *after)
{
    if (!middle)
        return NULL;
    struct buffer text = {0};
    struct error never;
    buffer_printf(&text, "%s(?:%s)%s", before, middle, after);
    struct span kept = {arena_copy(&finder->texts, text.data, text.size), text.size};
    buffer_release(&text);
    return memory_checked(pattern_new(kept, (struct pattern_style){.is_regex = true}, &never));
}

/* Most profiles need only one kind. */
static void compile_clues(struct language_finder *finder, unsigned kind)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        const struct language *language = &languages[i];
        const char *const parts[CLUE_KINDS][3] = {
            [CLUE_FUNCTION] = {"", language->functions, ""},
            [CLUE_SOURCE] = {"\\w\\.", language->sources, "(?:$|:(?!:)|\\))"},
            [CLUE_BINARY] = {"(?:^|/)", language->binaries, "(?:\\.so[\\d.]*)?$"},
            [CLUE_ENGINE] = {"^", language->engine, ""},
        };
        finder->patterns[kind][i] = compile(finder, parts[kind][0], parts[kind][1], parts[kind][2]);
    }
    finder->is_compiled[kind] = true;
}

/* A name that PCRE2 gives up on is of no language. */
static bool matches(struct pattern *pattern, const char *text)
{
    bool matched = false;
    struct error ignored;
    return pattern && pattern_match(pattern, text, &matched, &ignored) && matched;
}

static const struct language *find(struct language_finder *finder, unsigned kind, const char *text)
{
    if (text && !finder->is_compiled[kind])
        compile_clues(finder, kind);
    for (size_t i = 0; text && i < LANGUAGE_COUNT; i++)
        if (matches(finder->patterns[kind][i], text))
            return &languages[i];
    return NULL;
}

static const struct language *find_runtime(struct language_finder *finder, const char *path)
{
    bool is_new;
    struct interned *known =
        interner_put(&finder->runtimes, (const void *)&path, sizeof path, &is_new);
    if (is_new) {
        const struct language *language = find(finder, CLUE_BINARY, path);
        known->value = language ? (uint32_t)(language - languages) : LANGUAGE_COUNT;
    }
    return known->value < LANGUAGE_COUNT ? &languages[known->value] : NULL;
}

struct language_finder *language_finder_new(void)
{
    struct language_finder *finder = NEW(struct language_finder, 1);
    finder->v8_code = compile(finder, "", V8_CODE, "");
    return finder;
}

void language_finder_free(struct language_finder *finder)
{
    if (!finder)
        return;
    for (size_t kind = 0; kind < CLUE_KINDS; kind++)
        for (size_t i = 0; i < LANGUAGE_COUNT; i++)
            pattern_free(finder->patterns[kind][i]);
    pattern_free(finder->v8_code);
    interner_release(&finder->runtimes);
    arena_release(&finder->texts);
    free(finder);
}

struct frame_language language_finder_ask(struct language_finder *finder, const struct frame *frame)
{
    if (frame->flags & (FRAME_KERNEL | FRAME_GROUP))
        return (struct frame_language){0};
    const struct language *own = find(finder, CLUE_SOURCE, frame->file);
    if (!own && frame->mapping && !(frame->flags & FRAME_JIT))
        return (struct frame_language){find_runtime(finder, frame->mapping->path)};
    if ((frame->flags & FRAME_UNKNOWN) || matches(finder->v8_code, frame->name))
        return (struct frame_language){0};
    own = own ? own : find(finder, CLUE_FUNCTION, frame->name);
    own = own ? own : find(finder, CLUE_SOURCE, frame->name);
    return (struct frame_language){own ? own : find(finder, CLUE_ENGINE, frame->name), own != NULL};
}
