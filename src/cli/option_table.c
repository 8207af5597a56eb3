#include "cli/completions.h"
#include "cli/option_values.h"

#define AT(member) offsetof(struct options, member)
#define TABLE(rows)                                                                                \
    {                                                                                              \
        rows, sizeof(rows)[0]                                                                      \
    }

/* In the order of their enums. An empty name is a default that cannot be chosen. */
static const char *const call_graphs[] = {"auto", "fp", "dwarf", NULL};
static const char *const weights[] = {"", "period", "samples", NULL};
static const char *const granularities[] = {"function", "line", "file", "dso", NULL};
static const char *const groupings[] = {"", "comm", "pid", "tid", "input", NULL};
static const char *const orders[] = {"self", "total", NULL};
static const char *const colors[] = {"auto", "always", "never", NULL};

const struct option_row option_rows[] = {
    {.help = "Input"},
    {"input", 'i', "PATH", "a file, a directory or a quoted glob; repeatable", parse_list,
     AT(inputs)},
    {"run", 0, "COMMAND...", "record the rest of the line with perf, then report"},
    {"attach", 'p', "PID", "record a running process, until Ctrl-C", parse_count,
     AT(record.process)},
    {"duration", 0, "SECONDS", "stop recording then", parse_seconds, AT(record.seconds)},
    {"call-graph", 0, "HOW", "how a recording finds callers", parse_choice, AT(record.call_graph),
     TABLE(call_graphs)},
    {"frequency", 0, "HZ", "samples a second", parse_count, AT(record.frequency)},
    {"save", 0, "PATH", "keep what is recorded", parse_text, AT(record.save)},
    {"symfs", 0, "DIR", "the root of the files that a perf.data names", parse_text, AT(read.symfs)},
    {"kallsyms", 0, "FILE", "the kernel symbols for a perf.data", parse_text, AT(read.kallsyms)},
    {"debuginfod", 0, NULL, "fetch debug files and source from DEBUGINFOD_URLS", parse_flag,
     AT(read.debuginfod)},
    {"threads", 'j', "N", "how many threads to use (default: all cores)", parse_count,
     AT(read.threads)},

    {.help = "Which samples"},
    {"event", 0, "NAME", "the event to count, or wall or off-cpu; repeatable", parse_list,
     AT(query.events)},
    {"exe", 0, "NAME", "only commands that start with NAME; repeatable", parse_list,
     AT(read.filter.commands)},
    {"pid", 0, "LIST", "only these processes, as in 3,8-11", parse_ranges, AT(read.filter.pids)},
    {"tid", 0, "LIST", "only these threads", parse_ranges, AT(read.filter.tids)},
    {"cpu", 0, "LIST", "only these CPUs", parse_ranges, AT(read.filter.cpus)},
    {"time", 0, "FROM,TO", "only these seconds: 812.1,812.4 or +2,+2.5 or 50%,75%", parse_time,
     AT(read.filter)},
    {"exclude", 0, "SYMBOL", "drop samples that have such a frame; repeatable", parse_list,
     AT(query.excludes)},
    {"weight", 0, "WHAT", "what a sample weighs", parse_choice, AT(query.weight), TABLE(weights)},

    {.help = "Names and matching"},
    {"regex", 'E', NULL, "each SYMBOL is a PCRE2 pattern, not a substring", parse_flag,
     AT(query.style.is_regex)},
    {"ignore-case", 0, NULL, "each SYMBOL matches in any letter case", parse_flag,
     AT(query.style.ignores_case)},
    {"granularity", 0, "WHAT", "what a frame is", parse_choice, AT(query.rename.granularity),
     TABLE(granularities)},
    {"rewrite", 0, "REGEX=>TEXT", "rename frames; $1 is a group; repeatable", parse_list,
     AT(query.rename.rewrites)},
    {"short-names", 0, NULL, "drop argument lists and template arguments", parse_flag,
     AT(query.rename.short_names)},
    {"full-names", 0, NULL, "show C++ argument lists", parse_flag, AT(query.rename.full_names)},

    {.help = "Which frames"},
    {"no-kernel", 0, NULL, "drop kernel frames", parse_flag, AT(query.no_kernel)},
    {"no-inline", 0, NULL, "drop inlined frames", parse_flag, AT(query.no_inline)},
    {"no-runtime", 0, NULL, "keep only Python, JavaScript, Java or such frames", parse_flag,
     AT(query.no_runtime)},
    {"no-repair", 0, NULL, "do not put back callers that frame pointers skip", parse_flag,
     AT(query.no_repair)},
    {"skip", 0, "SYMBOL", "drop the frames that match; repeatable", parse_list, AT(query.skips)},
    {"only", 0, "SYMBOL", "drop the frames that match none; repeatable", parse_list,
     AT(query.onlys)},
    {"collapse-recursion", 0, NULL, "show each function once in a stack", parse_flag,
     AT(query.collapse_recursion)},
    {"by", 0, "WHAT", "group stacks", parse_choice, AT(query.grouping), TABLE(groupings)},

    {.help = "Report"},
    {"report", 0, "NAME", "what to show; see the list below", parse_choice, AT(kind),
     TABLE(report_kinds)},
    {"reverse", 0, NULL, "show callers instead of callees", parse_flag, AT(query.reverse),
     .use = USES_REVERSE},
    {"root-last", 0, NULL, "cut each stack at the symbol's other match", parse_flag,
     AT(query.root_last)},
    {"min-percent", 0, "PERCENT", "leave out smaller nodes (default: 0.5)", parse_percent,
     AT(report.min_percent), .use = USES_MIN_PERCENT},
    {"max-percent", 0, "PERCENT", "leave out longer slices of a chrome trace", parse_percent,
     AT(report.max_percent), .use = USES_MAX_PERCENT},
    {"max-depth", 0, "N", "show N levels of a tree", parse_count, AT(report.max_depth),
     .use = USES_MAX_DEPTH},
    {"top", 0, "N", "show N rows", parse_count, AT(report.top), .use = USES_TOP},
    {"sort", 0, "BY", "the order of functions and lines", parse_choice, AT(report.order),
     TABLE(orders), USES_ORDER},
    {"source-dir", 0, "DIR", "where to look for source files", parse_text, AT(report.source_dir),
     .use = USES_SOURCE},

    {.help = "Output"},
    {"output", 'o', "FILE", "write there, in its extension's format; repeatable", parse_list,
     AT(outputs)},
    {"format", 'f', "NAME", "how to write it; see the list below", parse_choice, AT(format),
     TABLE(formats)},
    {"color", 0, "WHEN", "use colour", parse_choice, AT(color), TABLE(colors)},

    {.help = "Regression scans"},
    {"baseline", 0, "PATH", "the runs before a change, as -i is those after it", parse_list,
     AT(baselines)},
    {"before", 0, "COMMAND", "record this shell command and the next in pairs", parse_text,
     AT(record.before)},
    {"after", 0, "COMMAND", "the same work, after the change", parse_text, AT(record.after)},
    {"together", 0, NULL, "let each pair share the CPU, for far less noise", parse_flag,
     AT(record.together)},
    {"max-time", 0, "SECONDS", "give up on the pairs then (default: 120)", parse_seconds,
     AT(record.max_seconds)},
    {"bisect", 0, NULL, "exit 125 in place of 2 and 3, for git bisect run", parse_flag,
     AT(bisects)},
    {"min-growth", 0, "PERCENT", "the smallest growth that fails (default: 1)", parse_growth,
     AT(report.min_growth)},
    {"max-total-growth", 0, "PERCENT", "fail if whole runs grow more (default: 20; or off)",
     parse_growth_or_off, AT(report.max_total_growth)},
    {"budget", 0, "SYMBOL=PERCENT", "fail if SYMBOL's share is larger; repeatable", parse_budget},

    {.help = "Other"},
    {"completions", 0, "SHELL", "print a completion script", parse_choice, AT(completions),
     TABLE(shells)},
    {"help", 'h', NULL, "print this help", parse_flag, AT(help)},
    {"version", 0, NULL, "print the version", parse_flag, AT(version)},
    {0},
};
