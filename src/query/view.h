/* query/view.h: a profile as the reports see it: filtered, renamed, cut and weighed.
 *
 * Frames with the same shown name are one function. Function ids, like frame ids, differ from run
 * to run, so break ties by name. A stack may be listed more than once. */
#ifndef QUERY_VIEW_H
#define QUERY_VIEW_H

#include "query/columns.h"

typedef uint32_t function_id;

struct function {
    const char *name; /* as shown; empty only for the command of a sample that has none */
    uint32_t flags;   /* each enum frame_flag that any of its frames has */
};

struct amount {
    uint64_t samples, weight;
};

struct function_share {
    function_id function;
    uint64_t weight;
};

/* What a symbol or a budget matched, before any frame was dropped, in all but the baseline. */
struct symbol_count {
    const char *symbol;
    struct amount amount;
    ARRAY(struct function_share) functions; /* heaviest first */
};

struct view {
    struct profile *profile; /* its stacks are the selected ones */
    struct weighing weighing;
    size_t threads;
    size_t baseline_inputs; /* the first inputs are the runs before a change */

    ARRAY(struct function) functions;
    ARRAY(function_id) function_of; /* by frame id */
    ARRAY(bool) is_match;           /* by frame id: it matches the one symbol */

    /* Neither of these counts the baseline. */
    struct amount all;   /* the samples that passed the filters */
    struct amount shown; /* those in the stacks: fewer, where one symbol picks them */
    struct amount baseline_all, baseline_shown;

    const char *symbol; /* the one that picks the stacks, or NULL */
    ARRAY(struct symbol_count) symbols, budgets;
};

static inline uint64_t stack_weight(const struct view *view, const struct stack *stack)
{
    return weigh(&view->weighing, stack->samples, stack->period);
}

/* The function `level` frames out from the innermost. */
static inline function_id stack_function(const struct view *view, const struct stack *stack,
                                         size_t level)
{
    return view->function_of.items[stack->frames[level]];
}

static inline const struct owner *stack_owner(const struct view *view, const struct stack *stack)
{
    return &view->profile->owners.items[stack->owner];
}

static inline bool stack_is_baseline(const struct view *view, const struct stack *stack)
{
    return view->baseline_inputs && stack_owner(view, stack)->input < view->baseline_inputs;
}

static inline const char *function_name(const struct view *view, function_id function)
{
    return view->functions.items[function].name;
}

/* How many threads a pass over the stacks is worth. */
static inline size_t view_threads(const struct view *view)
{
    enum { STACKS_PER_THREAD = 16384 };
    return MIN(view->threads, 1 + view->profile->stacks.count / STACKS_PER_THREAD);
}

/* The stacks that one of view_threads threads works on. */
struct stack_range {
    struct stack *next, *end;
};

struct stack_range view_share(const struct view *view, size_t thread);

/* A weight as a share of what is shown. With a baseline, each side's weight is its mean over the
 * runs, and both are shares of the baseline, so that they differ only where the cost does. */
double view_percent(const struct view *view, uint64_t weight);
double view_baseline_percent(const struct view *view, uint64_t baseline_weight);

/* Heaviest first, then by name. */
static inline int compare_by_weight(uint64_t weight_a, const char *name_a, uint64_t weight_b,
                                    const char *name_b)
{
    return weight_a != weight_b ? COMPARE(weight_b, weight_a) : strcmp(name_a, name_b);
}

void function_shares_sort(const struct view *view, struct function_share *shares, size_t count);

/* Frees what the view holds, but not its profile. */
void view_release(struct view *view);

#endif
