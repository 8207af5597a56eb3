/* report/flame.h: what the pictures show: the whole tree, and each function's cost. */
#ifndef REPORT_FLAME_H
#define REPORT_FLAME_H

#include "analyze/tree/outline.h"
#include "report/report.h"

struct flame {
    struct outline tree;
    site_list functions; /* widest first */
    uint64_t quantum;    /* every weight is a multiple of it */
    const char *unit;    /* that such multiples count */
};

static inline const struct cost *flame_costs(const struct report *report, size_t node)
{
    return &report->flame->tree.costs.items[node * report->view->columns.count];
}

/* What sets a frame's width: the sum of all columns' shares, so that with a baseline, code which
 * only one side has is seen. */
double flame_width(const struct view *view, const struct cost *costs);

#endif
