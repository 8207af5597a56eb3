/* analyze/runs/blame.h: where a change lies: which of the nested suspects to name, on what path,
 * and on which line. */
#ifndef ANALYZE_RUNS_BLAME_H
#define ANALYZE_RUNS_BLAME_H

#include "analyze/runs/suspects.h"

/* One change makes its callers and callees stand out too. This settles `largest`, which must have
 * the largest gain of the unsettled, and those that mostly share its stacks. It returns the one to
 * name, and *chain gets that one and its callees with nearly all of the gain, outermost first.
 * `whole` is the weight of a run on the lighter side. */
const struct suspect *blame_chain(struct suspects *suspects, struct suspect *largest, double whole,
                                  string_list *chain);

struct blamed_place {
    /* The callers through which it gained the most, outermost first, and then itself. It starts
     * below the root where the gain is spread over many callers. */
    string_list path;
    bool starts_unnamed;

    /* Its heaviest line, on the side where it is heavier; NULL and 0 if that is not known. */
    const char *file;
    uint32_t line;
};

struct blamed_place blame_place(const struct suspects *suspects, const struct suspect *suspect);

#endif
