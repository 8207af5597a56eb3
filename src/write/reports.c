#include "write/writers.h"

const struct report reports[] = {
    {"tree", "the pruned call tree", tree_text, tree_data, tree_columns,
     .symbols = SYMBOLS_AT_MOST_ONE, .baseline = BASELINE_ALLOWED},
    {"summary", "the share of each symbol", summary_text, summary_data, summary_columns},
    {"functions", "self and total cost of each function", functions_text, functions_data,
     functions_columns, .needs = NEED_LINES, .symbols = SYMBOLS_AT_MOST_ONE},
    {"lines", "the same for each source line", lines_text, lines_data, lines_columns,
     .needs = NEED_LINES, .required_fields = FIELD_SRCLINE, .symbols = SYMBOLS_AT_MOST_ONE},
    {"about", "one symbol's callers, callees and hot lines", about_text, about_data, about_columns,
     .needs = NEED_LINES, .symbols = SYMBOLS_ONE},
    {"hotpath", "the heavy paths only", hotpath_text, hotpath_data, hotpath_columns,
     .needs = NEED_LINES, .symbols = SYMBOLS_AT_MOST_ONE},
    {"samples", "each sample, in input order", .needs = NEED_COMMS | NEED_RUNS,
     .symbols = SYMBOLS_AT_MOST_ONE, .streams = true},
    {"info", "events, commands, threads and the recording's health", info_text, info_data,
     info_columns, .needs = NEED_COMMS | NEED_THREADS, .symbols = SYMBOLS_AT_MOST_ONE,
     .counts_frames = true},
    {"compare", "what grew since the baseline, with a verdict", compare_text, compare_data,
     compare_columns, compare_markdown, .symbols = SYMBOLS_AT_MOST_ONE,
     .baseline = BASELINE_REQUIRED},
    {0},
};
