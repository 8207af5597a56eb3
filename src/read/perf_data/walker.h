/* read/perf_data/walker.h: from a sample's callchain and saved stack to the locations in it. */
#ifndef READ_PERF_DATA_WALKER_H
#define READ_PERF_DATA_WALKER_H

#include "read/perf_data/locations.h"
#include "read/perf_data/sequencer.h"

/* One for each thread. Set the first two, and zero the rest. */
struct walker {
    const char *machine; /* as uname has it, or NULL */
    struct dso *nowhere; /* of addresses that are not mapped */

    struct locations locations;
    ARRAY(location_id) path;
};

/* Appends the sample's locations to walker->path, innermost first. Returns whether the stack went
 * on beyond the bytes that were saved of it. */
bool walker_walk(struct walker *walker, const struct placed_sample *sample);

void walker_release(struct walker *walker);

#endif
