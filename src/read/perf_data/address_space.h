/* read/perf_data/address_space.h: what a process, or the kernel, had mapped at one time.
 * A space that is shared never changes, so any thread may read it while later records are applied.
 * Its regions are a search tree, and a changed copy shares all of that but one path.
 * Only one thread at a time may count references. NULL is the empty space. */
#ifndef READ_PERF_DATA_ADDRESS_SPACE_H
#define READ_PERF_DATA_ADDRESS_SPACE_H

#include "symbols/dso.h"

struct region {
    uint64_t start, end;
    uint64_t bias; /* an address less this is a place in the dso */
    struct dso *dso;
    bool is_binary; /* one that the dynamic linker knows */
};

struct address_space {
    size_t references;
    struct region_node *regions;       /* none overlaps another */
    struct address_space *before_exec; /* in which execve itself was called */
    uint64_t linkage; /* a hash of the binaries that have come and gone; a JIT leaves it as it is */
};

/* Returns its argument. */
struct address_space *address_space_share(struct address_space *space);
void address_space_release(struct address_space *space);

/* These two replace *space by a changed copy if it is shared. A region replaces whatever it
 * overlaps, and one without a dso leaves a gap. */
void address_space_map(struct address_space **space, struct region region);
void address_space_exec(struct address_space **space);

/* NULL if nothing is there. */
const struct region *address_space_find(const struct address_space *space, uint64_t address);

/* The first region that starts at the address or after it, or NULL. */
const struct region *address_space_next(const struct address_space *space, uint64_t address);

#endif
