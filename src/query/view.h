/* query/view.h: a profile as one query sees it: weighed, renamed, filtered and cut.
 * It is a pure function of the two, and borrows both. It shares whatever it did not have to change.
 *
 * Frames with the same shown name are one function. Function ids, like frame ids, differ from run
 * to run, so break ties with compare_functions. A stack may be in more than one row. */
#ifndef QUERY_VIEW_H
#define QUERY_VIEW_H

#include "query/weighing.h"

#define NO_COLUMN UINT32_MAX
#define NO_FUNCTION UINT32_MAX

typedef uint32_t function_id;

struct function {
    const char *name; /* as shown; empty only for the command of a sample that has none */
    uint32_t flags;   /* each enum frame_flag that any of its frames has */
};

/* What the query says of a frame. */
enum mark {
    MARK_EXCLUDES = 1 << 0, /* its sample goes */
    MARK_COUNTED = 1 << 1,  /* it matches a symbol or a budget */
    MARK_PICKS = 1 << 2,    /* it matches the one symbol */
    MARK_DROPPED = 1 << 3,
    MARK_KERNEL = 1 << 4, /* with MARK_DROPPED, under --no-kernel */
    MARK_INTERRUPT = 1 << 5,
    MARK_HIDES_DSO = 1 << 6, /* its name showed that, until a rewrite took it out */
    MARK_HIDES_FILE = 1 << 7,
    MARK_RUNTIME = 1 << 8, /* with MARK_DROPPED, under --no-runtime */
};

typedef uint16_t mark_set;

struct amount {
    uint64_t samples, weight;
};

static inline void amount_add(struct amount *sum, struct amount more)
{
    sum->samples += more.samples;
    sum->weight += more.weight;
}

/* One event over some runs. */
struct column {
    const char *title; /* the event as it was asked for */
    const char *event; /* as the first input that names it does; NULL if none does */
    const struct metric *const
        *metrics; /* by input, also outside its runs; NULL for an empty one */
    size_t first_run, run_count;
    const struct column *baseline; /* the same event in the runs before a change, or NULL */
    struct weighing weighing;
    struct amount all;   /* the samples that passed the filters */
    struct amount shown; /* those in the rows: fewer, where one symbol picks them */
};

struct function_share {
    function_id function;
    uint64_t weight;
};

/* What a symbol or a budget matched, before any frame was dropped. */
struct symbol_count {
    const char *symbol;
    struct amount *amounts;                 /* by column */
    ARRAY(struct function_share) functions; /* in the first column, heaviest first */
};

struct view {
    const struct profile *profile;
    const struct query *query;
    struct notes notes;     /* on what it did unasked */
    unsigned dropped_kinds; /* FRAME_INLINED and FRAME_PUT_BACK, where such frames are left out */

    /* First one for each event, of which the first orders and prunes; then their baselines. */
    ARRAY(struct column) columns;
    size_t event_count;
    uint32_t *column_of; /* by context */

    /* A row's weight is in its column's unit. Only a comparison and saving set in_interrupt. */
    const struct row *rows;
    size_t row_count;
    const struct stack *stacks;
    const struct timed_sample *timed; /* their rows are the view's */
    size_t timed_count;

    /* By frame id. Those past the profile's are the view's own, such as [other]. */
    ARRAY(function_id) function_of;
    ARRAY(mark_set) marks;
    ARRAY(struct function) functions;

    bool keeps_no_frame; /* all are dropped, as by a mistyped --only */
    const char *symbol;  /* the one that picks the stacks, or NULL */
    ARRAY(struct symbol_count) symbols, budgets;

    /* The rest is private. */
    ARRAY(struct frame) own_frames;
    struct interner function_index;
    struct arena arena;
    ARRAY(struct arena) frame_storage;
};

/* Fails on a bad pattern, and on inputs whose events or units do not go together. */
struct view *view_new(const struct profile *profile, const struct query *query, struct error *err);
void view_free(struct view *view);

/* For the query stage alone: gives the next frame id its function and marks; adds a frame that
 * stands for no code. */
const char *view_name_frame(struct view *view, struct span name, uint32_t flags);
frame_id view_add_frame(struct view *view, struct span name, uint32_t flags);

static inline const struct frame *view_frame(const struct view *view, frame_id frame)
{
    size_t recorded = view->profile->frames.count;
    return frame < recorded ? &view->profile->frames.items[frame]
                            : &view->own_frames.items[frame - recorded];
}

static inline const struct stack *row_stack(const struct view *view, const struct row *row)
{
    return &view->stacks[row->stack];
}

static inline const struct context *row_context(const struct view *view, const struct row *row)
{
    return &view->profile->contexts.items[row->context];
}

static inline uint32_t row_column(const struct view *view, const struct row *row)
{
    return view->column_of[row->context];
}

/* The function `level` frames out from the innermost. */
static inline function_id stack_function(const struct view *view, const struct stack *stack,
                                         size_t level)
{
    return view->function_of.items[stack->frames[level]];
}

static inline const char *function_name(const struct view *view, function_id function)
{
    return view->functions.items[function].name;
}

static inline const struct column *first_column(const struct view *view)
{
    return view->columns.items;
}

static inline size_t column_index(const struct view *view, const struct column *column)
{
    return (size_t)(column - view->columns.items);
}

/* How many threads a pass over that many rows or stacks is worth. */
static inline size_t view_threads(const struct view *view, size_t count)
{
    enum { ITEMS_PER_THREAD = 16384 };
    return MIN(view->query->threads, 1 + count / ITEMS_PER_THREAD);
}

/* The rows that one of view_threads(view, view->row_count) works on. */
struct row_range {
    const struct row *next, *end;
};

struct row_range view_share(const struct view *view, size_t thread);

/* A weight as a share of what the column shows. With a baseline, it is the mean of the runs as a
 * share of the baseline's mean, so that the two differ only where the cost does. */
double column_percent(const struct column *column, uint64_t weight);

/* How many counts a weight is as sure as; at least 1. That is its samples, but a wait is measured,
 * and is taken to be as sure as samples of a millisecond. */
double column_counts_of(const struct column *column, double weight, double samples);

/* Counts with fractions were each rounded up, so this takes their sum from its weight instead. */
void amount_settle(const struct view *view, struct amount *amount);

/* The fields that all, and that any, of the inputs with kept samples have for the column. */
struct field_sets {
    unsigned all, any;
};

struct field_sets column_fields(const struct view *view, const struct column *column);

/* By name. A group may have the name of a function. */
int compare_functions(const struct view *view, function_id a, function_id b);

void function_shares_sort(const struct view *view, struct function_share *shares, size_t count);

#endif
