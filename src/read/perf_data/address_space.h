/* read/perf_data/address_space.h: what a process, or the kernel, had mapped at one moment.
 * A space that is shared never changes, so any thread may read it while later records are applied.
 * Only one thread at a time may count references. NULL is the empty space. */
#ifndef READ_PERF_DATA_ADDRESS_SPACE_H
#define READ_PERF_DATA_ADDRESS_SPACE_H

#include "read/symbols/dso.h"

struct mapping {
    uint64_t start, end;
    uint64_t bias; /* an address less this is a place in the dso */
    struct dso *dso;
};

struct address_space {
    size_t references;
    ARRAY(struct mapping) mappings;    /* in order, and apart */
    struct address_space *before_exec; /* in which execve itself was called */
};

/* Returns its argument. */
struct address_space *address_space_share(struct address_space *space);
void address_space_release(struct address_space *space);

/* These two replace *space by a changed copy if it is shared. A mapping replaces whatever it
 * overlaps, and one without a dso leaves a gap. */
void address_space_map(struct address_space **space, struct mapping mapping);
void address_space_exec(struct address_space **space);

/* NULL if nothing is there. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);

#endif
