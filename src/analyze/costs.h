/* analyze/costs.h: self and total weight for each function, source line, caller and callee.
 * A row counts once in a total, however often its stack passes through. */
#ifndef ANALYZE_COSTS_H
#define ANALYZE_COSTS_H

#include "query/view.h"

enum cost_order { BY_SELF, BY_TOTAL };

struct cost {
    uint64_t self, total;
};

struct site {
    function_id function; /* NO_FUNCTION for the caller of an outermost frame */
    uint32_t line;
    const char *file;   /* NULL for a whole function, and for its frames that have no line */
    struct cost *costs; /* by column */
};

/* Heaviest first, or with a baseline the most changed. What is in no stack is not listed.
 * Free `items`; the costs live in the arena. */
typedef ARRAY(struct site) site_list;

site_list costs_of_functions(const struct view *view, enum cost_order order, struct arena *arena);

/* With a baseline, lines are numbered as they are after the change. */
site_list costs_of_lines(const struct view *view, enum cost_order order, struct arena *arena);

/* Who calls the frames that the one symbol matches, and whom they call, by total. */
struct neighbors {
    site_list callers, callees;
    struct cost *own;
};

struct neighbors costs_of_neighbors(const struct view *view, struct arena *arena);

/* A weight before and after a change, as shares of the baseline. `costs` is by column. */
struct change_percents {
    double before, after, change;
};

struct change_percents cost_change(const struct view *view, const struct cost *costs,
                                   enum cost_order which);

/* The share that limits apply to: the first column's, or with a baseline the larger side's. */
double cost_share(const struct view *view, const struct cost *costs, enum cost_order which);

static inline uint64_t cost_part(struct cost cost, enum cost_order which)
{
    return which == BY_SELF ? cost.self : cost.total;
}

/* By frame id: the first frame of the same function and, `by_line`, of the same line. Frames differ
 * in more than that. The caller frees it. */
frame_id *frames_alike(const struct view *view, bool by_line);

/* Whether some frames have a source line; with a baseline, on both sides. */
bool view_has_lines(const struct view *view);
bool column_has_lines(const struct column *column);

#endif
