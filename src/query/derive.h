/* query/derive.h: the select stage: from the profile as read to the view.
 * Names and patterns are worked out once for each distinct frame; stacks then need only flags. */
#ifndef QUERY_DERIVE_H
#define QUERY_DERIVE_H

#include "query/pattern.h"
#include "query/rename.h"
#include "query/view.h"

enum grouping { GROUP_NONE, GROUP_COMM, GROUP_PID, GROUP_TID };

/* What the one symbol does to the stacks. */
enum symbol_use {
    SYMBOLS_COUNTED, /* nothing; there may be any number of symbols */
    SYMBOL_CUTS,     /* picks those that it matches, and cuts each at one match */
    SYMBOL_PICKS,    /* picks them whole; it may also be file:function */
};

struct select_options {
    struct rename_options rename;
    struct pattern_style style;
    string_list symbols, budgets, excludes, skips, onlys;
    enum symbol_use use;
    bool reverse, root_last;
    bool no_kernel, no_inline, collapse_recursion;
    bool keeps_interrupts; /* no filter drops the frame that enters one, for a comparison looks for
                              it */
    enum grouping grouping;
};

struct selector;

/* Compiles the patterns. The options and the view, which has its profile, must outlive it. */
struct selector *selector_new(const struct select_options *options, struct view *view,
                              struct error *err);
void selector_free(struct selector *selector);

/* Selects from all of the profile's stacks, in place, and completes the view. */
bool selector_run(struct selector *selector, struct error *err);

/* For samples that stream past: selects from one stack in place, and leaves its depth 0 if it is
 * dropped. Call selector_run after the last. */
bool selector_take(struct selector *selector, struct stack *stack, struct error *err);

#endif
