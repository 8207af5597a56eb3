/* symbols/dso.h: everything that code can be in, and the frames at each place in it.
 * A dso is a binary, a JIT's memory, the kernel or a module. Nothing is read until it is hit, and
 * each place is looked up once. One thread at a time adds dsos; any thread may ask about them. */
#ifndef SYMBOLS_DSO_H
#define SYMBOLS_DSO_H

#include "profile/profile.h"
#include "symbols/kernel/kallsyms.h"
#include "symbols/unwind/code.h"

#define KERNEL_DSO_NAME "[kernel.kallsyms]"
#define DSO_HIGH_ADDRESS ((uint64_t)1 << 63) /* set in the kernel's addresses */

/* In a binary, a place is an offset in the file. In the others it is an address. */
enum dso_kind {
    DSO_BINARY,
    DSO_JIT,
    DSO_KERNEL,
    DSO_MODULE,
    DSO_KERNEL_FUNCTION, /* made at run time, such as a BPF program; its name is its symbol */
    DSO_KERNEL_STRAY,    /* kernel addresses that no mapping covers */
    DSO_NAMELESS,
};

/* The frames at one place, innermost first. */
struct frame_list {
    uint32_t count;
    unsigned fields; /* FIELD_INLINED and FIELD_SRCLINE, as they apply */
    frame_id ids[];
};

struct dsos;
struct dso;

/* `provenance` must outlive the set. `needs` is a set of enum need. */
struct dsos *dsos_new(struct profile *profile, const struct provenance *provenance, unsigned needs);

/* Adds a warning for each file that was hit but could not lend its symbols, lists the JIT files,
 * and frees the set. */
void dsos_finish(struct dsos *dsos, struct input *input);

/* Finds or adds the dso. The identity is copied. */
struct dso *dsos_get(struct dsos *dsos, enum dso_kind kind, const struct identity *identity);

/* Applies to dsos of that path that have no build id of their own, and are yet to be hit. */
void dsos_set_build_id(struct dsos *dsos, struct span path, const struct build_id *id);

/* Only the first call counts. */
void dsos_set_kernel(struct dsos *dsos, struct span anchor, uint64_t address,
                     const struct build_id *id);

/* The frames at a place, which last as long as the set. Unless told to `wait`, returns NULL while
 * another thread is busy with the dso. */
const struct frame_list *dso_frames(struct dso *dso, uint64_t place, bool is_return, bool wait);

/* The rule for unwinding from a place; never NULL. */
const struct rule *dso_rule(struct dso *dso, const struct architecture *architecture,
                            uint64_t place);

/* False for data, and for addresses that are not mapped. */
bool dso_may_hold_code(const struct dso *dso);

/* A binary's machine code, for this thread alone until it unlocks the dso. NULL, with nothing to
 * unlock, if the dso is no binary of that architecture or is not at hand. */
struct code *dso_lock_code(struct dso *dso, const struct architecture *architecture);
void dso_unlock_code(struct dso *dso);

#endif
