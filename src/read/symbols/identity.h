/* read/symbols/identity.h: what a recording tells of the code that ran, and of where it ran.
 * A file lends its symbols only if it agrees with these. */
#ifndef READ_SYMBOLS_IDENTITY_H
#define READ_SYMBOLS_IDENTITY_H

#include "base/buffer.h"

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
};

/* The recording as a whole. Every pointer may be NULL, and every number 0, for "not known". */
struct provenance {
    const char *symfs, *kallsyms; /* the user's options */
    const char *kernel_release;
    int64_t began_ns, ended_ns; /* when the recording's file was made and last written */
};

struct build_id build_id_from(const void *bytes, size_t size);

/* Old recordings pad every id to the full size, so sizes are not compared. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

void build_id_append_hex(const struct build_id *id, size_t first_byte, struct buffer *out);

/* Appends "ROOT/.build-id/ab/cdef...". The id must not be empty. */
void build_id_append_path(const struct build_id *id, const char *root, struct buffer *out);

/* Appends the directory of perf's build-id cache. */
void append_perf_cache(const struct provenance *provenance, struct buffer *out);

/* Whether nothing says that the recording comes from another release of the kernel. */
bool is_running_release(const struct provenance *provenance);

/* Opens a file for reading if it is a regular one: a recording may name a device or a FIFO.
 * Returns -1 otherwise. */
int open_regular(const char *path);

/* Appends a regular file. False if it cannot be read, or is over 2 GiB. */
bool read_regular(const char *path, struct buffer *out);

#endif
