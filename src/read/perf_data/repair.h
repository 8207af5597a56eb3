/* read/perf_data/repair.h: the caller that a frameless function hides from frame pointers.
 *
 * While a function has no frame, the frame pointer is still that of the nearest caller that has
 * one. So the chain goes on with that caller's return address, and leaves the caller itself out.
 * The call before that address tells which function it is, unless tail calls leave a choice. */
#ifndef READ_PERF_DATA_REPAIR_H
#define READ_PERF_DATA_REPAIR_H

#include "read/perf_data/address_space.h"
#include "read/perf_data/locations.h"

/* One for each thread. Set the first three, and zero the rest. */
struct repairer {
    const struct architecture *architecture; /* NULL leaves every chain as it was recorded */
    struct locations *locations;
    struct dso *nowhere; /* where [unknown] is */

    ARRAY(struct lesson) lessons; /* by location id */
    struct interner by_linkage;   /* the callees that depend on a process's libraries */
    ARRAY(struct suspect) suspects;
};

/* What belongs between two neighbours in a process's chain: a function, [unknown], or
 * NO_LOCATION for nothing. */
location_id repairer_find(struct repairer *repairer, const struct address_space *space,
                          location_id inner, location_id outer);

void repairer_release(struct repairer *repairer);

#endif
