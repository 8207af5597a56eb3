#include "write/layouts.h"

#define PICTURE_USES (USES_PRUNING | USES_REVERSE | USES_BASELINE)

/* The first row whose pattern fits an -o name is taken. */
const struct format formats[] = {
    {"text", "for reading", "*.txt", SYNTAX_TEXT},
    {"chrome", "a timeline for Perfetto and chrome://tracing", "*.trace.json *.trace *.chrome",
     SYNTAX_OWN, make_trace, write_chrome, USES_MIN_PERCENT | USES_MAX_PERCENT,
     NEED_COMMS | NEED_THREADS | NEED_TIMES},
    {"json", "any report, for scripts", "*.json", SYNTAX_JSON},
    {"csv", "any report, for spreadsheets", "*.csv", SYNTAX_CSV},
    {"markdown", "a verdict or a report, for a pull request", "*.md *.markdown", SYNTAX_MARKDOWN},
    {"folded", "one line for each distinct stack", "*.folded *.collapsed", SYNTAX_OWN,
     make_folded_stacks, write_folded, USES_REVERSE},
    {"svg", "a flame graph, with zoom and search", "*.svg", SYNTAX_OWN, make_flame, write_svg,
     PICTURE_USES},
    {"html", "one offline page: flame graph, trees and functions", "*.html *.htm", SYNTAX_OWN,
     make_flame, write_html, PICTURE_USES | USES_ORDER},
    {"dot", "the pruned call graph, for Graphviz", "*.dot *.gv", SYNTAX_OWN, make_call_graph,
     write_dot, USES_MIN_PERCENT | USES_TOP},
    {"callgrind", "for KCachegrind", "*.callgrind callgrind.out*", SYNTAX_OWN, make_line_calls,
     write_callgrind, .needs = NEED_LINES},
    {"pprof", "a saved profile, also for go tool pprof",
     "*.pb.gz *.pb *.prof *.pprof *.prof.gz *.pprof.gz", SYNTAX_OWN, make_saved_stacks, write_pprof,
     USES_EVENTS, NEED_COMMS | NEED_THREADS | NEED_LINES | NEED_ADDRESSES},
    {0},
};
