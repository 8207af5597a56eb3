/* analyze/neighbors.h: who calls the frames that the one symbol matches, and whom they call.
 * Each caller and callee counts once a sample. */
#ifndef ANALYZE_NEIGHBORS_H
#define ANALYZE_NEIGHBORS_H

#include "query/view.h"

struct neighbor {
    const char *name;
    uint64_t total;
};

typedef ARRAY(struct neighbor) neighbor_list; /* heaviest first */

struct neighbors {
    neighbor_list callers, callees; /* "<no caller>" is among the callers */
    uint64_t self;
};

struct neighbors neighbors_find(const struct view *view);
void neighbors_release(struct neighbors *neighbors);

#endif
