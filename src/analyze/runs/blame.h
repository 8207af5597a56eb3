/* analyze/runs/blame.h: where a change lies: which of the nested suspects to name, and on what
 * path. */
#ifndef ANALYZE_RUNS_BLAME_H
#define ANALYZE_RUNS_BLAME_H

#include "analyze/runs/gains.h"
#include "analyze/runs/suspects.h"

/* One change makes its callers and callees stand out too. This settles `largest`, which must have
 * the largest gain of the unsettled, and those that mostly share its stacks. *chain gets the ones
 * with nearly all of its gain, outermost first, and the outermost is returned. */
const struct suspect *blame_chain(struct suspects *suspects, struct suspect *largest,
                                  name_list *chain);

/* The callers through which the suspect gained the most, outermost first, and then itself. The
 * path starts below the root where the gain is spread over many callers. */
name_list blame_path(const struct suspect *suspect, enum side side, struct gains *scratch);

#endif
