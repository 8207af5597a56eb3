/* read/perf_data/walker.h: from a sample's callchain and saved stack to the locations in it. */
#ifndef READ_PERF_DATA_WALKER_H
#define READ_PERF_DATA_WALKER_H

#include "read/perf_data/repair.h"
#include "read/perf_data/sequencer.h"

/* The callers in the user's part of the latest chain. */
struct callers {
    const struct address_space *space;
    struct span addresses;
    size_t path_end;        /* of their locations */
    ARRAY(uint32_t) depths; /* by a number of outermost addresses: how many locations they have */
};

/* One for each thread. */
struct walker {
    const char *machine; /* as uname has it, or NULL */
    struct dso *nowhere; /* of addresses that are not mapped */

    struct locations locations;
    struct repairer repairer;
    ARRAY(location_id) path;
    struct callers last;
};

/* The walker must not move afterwards. `needs` is a set of enum need. */
void walker_init(struct walker *walker, const struct metadata *metadata, unsigned needs);

/* Appends the sample's locations to walker->path, innermost first. Returns whether the stack went
 * on beyond the bytes that were saved of it. */
bool walker_walk(struct walker *walker, const struct placed_sample *sample);

/* Call this before the samples are released, or the path is emptied. */
void walker_end_batch(struct walker *walker);

void walker_release(struct walker *walker);

#endif
