/* query/query.h: a question to a profile: which weights, under which names, of which frames.
 * It borrows its strings. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "query/pattern.h"
#include "query/rename.h"

#define MOST_EVENTS 64 /* side by side */

enum weight_choice { WEIGHT_DEFAULT, WEIGHT_PERIOD, WEIGHT_SAMPLES };
enum grouping { GROUP_NONE, GROUP_COMM, GROUP_PID, GROUP_TID, GROUP_INPUT };

/* What the one symbol does to the stacks. */
enum symbol_use {
    SYMBOLS_COUNTED, /* nothing; there may be any number of symbols */
    SYMBOL_CUTS,     /* picks those that it matches, and cuts each at one match */
    SYMBOL_PICKS,    /* picks them whole; it may also be file:function */
};

struct query {
    string_list events; /* none for the default */
    enum weight_choice weight;
    size_t baseline_runs; /* the first inputs are the runs before a change */
    bool compares_runs;   /* with a baseline, or in a history */
    bool prefers_wall;    /* as the default event, where the inputs have it */
    bool is_for_saving;   /* all events follow those asked for, and rows keep their periods */

    struct rename_options rename;
    struct pattern_style style;
    string_list symbols, budgets, excludes, skips, onlys;
    enum symbol_use use;
    bool reverse, root_last;
    bool no_kernel, no_inline, no_runtime, no_repair, collapse_recursion;
    bool agrees_on_inlining; /* no_inline and no_repair apply where the inputs differ in them */
    enum grouping grouping;

    size_t threads;
};

/* Fails as view_new would on a bad pattern. */
bool query_check(const struct query *query, struct error *err);

/* What a profile must keep to answer it: a set of enum need. */
unsigned query_needs(const struct query *query);

#endif
