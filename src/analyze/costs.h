/* analyze/costs.h: self and total weight for each function and for each source line.
 * A stack counts once in a total, however often it passes through. The baseline is left out. */
#ifndef ANALYZE_COSTS_H
#define ANALYZE_COSTS_H

#include "query/view.h"

enum cost_order { BY_SELF, BY_TOTAL };

struct cost {
    function_id function;
    const char *name;
    const char *file; /* NULL for a whole function, and for its frames that have no line */
    uint32_t line;
    uint64_t self, total;
};

/* Heaviest first; free `items`. What is in no stack is not listed. */
typedef ARRAY(struct cost) cost_list;

cost_list costs_of_functions(const struct view *view, enum cost_order order);
cost_list costs_of_lines(const struct view *view, enum cost_order order);

/* Whether any frame has a source line. */
bool view_has_lines(const struct view *view);

#endif
