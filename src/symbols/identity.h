/* symbols/identity.h: what a recording tells of the code that ran, and of where it ran.
 * A file lends its symbols only if it agrees with these. */
#ifndef SYMBOLS_IDENTITY_H
#define SYMBOLS_IDENTITY_H

#include <time.h>

#include "base/files.h"
#include "symbols/debuginfod.h"

#define BUILD_ID_BYTES 20 /* perf keeps no more of a longer one */

struct build_id {
    uint8_t bytes[BUILD_ID_BYTES]; /* padded with zeros */
    uint8_t size;                  /* 0 if there is none */
};

/* A mapped file. */
struct identity {
    const char *path; /* or a name in brackets */
    struct build_id build_id;
    uint64_t inode, generation; /* 0 if not known */
    int32_t pid;                /* of a process that mapped it */
    uint64_t offset, size;      /* of the part that was first mapped */
    uint64_t mapped_ns;         /* when one first did, on the recording's clock; 0 if not known */
    bool has_own_build_id;      /* the kernel read it from the file as it was mapped */
    bool is_injected;           /* made by `perf inject --jit`, after the recording */
};

/* The recording as a whole. Every pointer may be NULL, and every number 0, for "not known". */
struct provenance {
    const char *symfs, *kallsyms;  /* the user's options */
    struct debuginfod *debuginfod; /* with --debuginfod */
    const char *kernel_release;
    int64_t began_ns, ended_ns; /* when the recording's file was made and last written */

    bool has_clock, has_wall_clock; /* as from `perf record -k` */
    clockid_t clock;
    int64_t wall_clock_lead_ns; /* over the recording's clock */
    uint64_t last_ns;           /* of any sample, on that clock */

    /* These are learnt from the records, while other threads look for files. */
    _Atomic uint64_t first_ns, kernel_anchor_address;
    const char *_Atomic kernel_anchor;
};

struct build_id build_id_from(const void *bytes, size_t size);

/* Old recordings pad every id to the full size, so sizes are not compared. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

void build_id_append_hex(const struct build_id *id, size_t first_byte, struct buffer *out);

/* Appends "ROOT/.build-id/ab/cdef...". The id must not be empty. */
void build_id_append_path(const struct build_id *id, const char *root, struct buffer *out);

/* Appends the directory of perf's build-id cache under --symfs, or with NULL the user's own. */
void append_perf_cache(const char *symfs, struct buffer *out);

/* Whether nothing says that the recording comes from another release of the kernel. */
bool is_running_release(const struct provenance *provenance);

/* Whether the recording's times are on the clock that jitdumps use. */
bool has_monotonic_clock(const struct provenance *provenance);

#endif
