/* profile/naming.h: from what an input says of a frame to the frame in the profile.
 * Every reader names frames here, which is why kinds of input merge and compare. */
#ifndef PROFILE_NAMING_H
#define PROFILE_NAMING_H

#include "profile/profile.h"

#define RUST_HASH_DIGITS 16
#define AMBIGUOUS_NAME "[ambiguous JIT code]" /* it has several names, and no time tells which */

/* An empty span is something not known. */
struct frame_text {
    struct span symbol;     /* without an offset; mangled or not */
    struct span mangled;    /* where `symbol` is demangled already and the input has both */
    struct span dso;        /* a path or a name in brackets, with or without " (deleted)" */
    struct mapping mapping; /* what else is known of the dso; its path is ignored */
    uint64_t address;
    struct span file;
    uint32_t line;
    bool high_address; /* the top bit is set: with no dso, that means the kernel */
    bool inlined, is_jit, is_group;
};

/* Demangles `_Z` and `_R` names, drops a Rust hash, and names a missing symbol after its dso.
 * Safe on any thread, but slow: cache the result. */
frame_id name_frame(struct profile *profile, const struct frame_text *text);

/* Whether a mapped file is a JIT compiler's log, jit-PID.dump. */
bool is_jitdump(struct span path);

/* Appends a `_Z` or `_R` name as `c++filt -i` has it. False, with nothing appended, for others. */
bool demangle_in_full(struct span symbol, struct buffer *out);

#endif
