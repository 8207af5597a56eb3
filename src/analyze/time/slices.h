/* analyze/time/slices.h: each thread's samples as nested slices of time.
 * A slice lasts while consecutive samples share its frame and all frames outside it. */
#ifndef ANALYZE_TIME_SLICES_H
#define ANALYZE_TIME_SLICES_H

#include "query/view.h"

struct slice {
    uint64_t start_ns, end_ns; /* never equal */
    function_id function;
    uint32_t depth; /* 0 for an outermost frame */
};

struct track {
    const struct context *context; /* as at its last sample */
    size_t first_slice, slice_count;
};

struct slicing {
    ARRAY(struct track) tracks;
    ARRAY(struct slice) slices; /* by track, each before those within it */
    uint64_t duration_ns;       /* of the whole run, which starts at 0 */
};

/* The profile must have been read with NEED_TIMES. */
struct slicing slicing_of(const struct view *view);
void slicing_release(struct slicing *slicing);

#endif
