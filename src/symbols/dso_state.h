/* symbols/dso_state.h: what the files that implement dso.h share. */
#ifndef SYMBOLS_DSO_STATE_H
#define SYMBOLS_DSO_STATE_H

#include "symbols/dso.h"
#include "symbols/elf/binary.h"
#include "symbols/jit/jitdump.h"

/* A JIT may leave a file for each function. So small binaries are closed again, the oldest first.
 */
#define MOST_OPEN_SMALL_BINARIES 512
#define SMALL_BINARY_BYTES ((size_t)64 << 10)

/* Names and rules each have their own lock and their own view of the file, so that unwinding never
 * waits for DWARF to be unpacked. */
struct dso {
    struct dsos *set;
    enum dso_kind kind;
    struct identity identity;
    bool identity_is_final; /* under the set's lock */
    const char *name;       /* as perf prints it */
    char *module;           /* as kallsyms has it */

    pthread_mutex_t own_names_lock, *names_lock;
    bool names_were_sought;
    const char *problem;
    struct mapping mapping;
    struct binary *binary;
    struct jit_map jit_map;
    struct jitdump jitdump;
    bool has_ambiguous_places;
    bool wants_debug_file; /* which has a build id to be found by, and would tell more of a place */
    struct arena storage;
    struct interner place_index; /* to an index in `frame_lists` */
    ARRAY(const struct frame_list *) frame_lists;
    struct interner frame_index; /* struct frame_key to frame_id */
    source_places places;

    pthread_mutex_t rules_lock;
    bool rules_were_sought;
    struct rules *rules;
    struct code *code; /* borrows the rules and their file */
};

struct dsos {
    struct profile *profile;
    const struct provenance *provenance;
    unsigned needs;
    struct interner index;
    ARRAY(struct dso *) all;

    pthread_mutex_t lock;
    struct interner build_id_index;
    ARRAY(struct build_id) build_ids;
    struct dso *small_binaries[MOST_OPEN_SMALL_BINARIES];
    size_t small_binary_count;

    pthread_mutex_t kernel_lock; /* the names lock of the kernel and all its modules */
    struct kernel_identity kernel;
    struct kallsyms *kallsyms;
};

/* Each fills in a missing build id from those that the recording lists, once. */
void dsos_complete_build_id(struct dsos *dsos, const char *path, struct build_id *id,
                            bool *is_final);
void dso_complete_identity(struct dso *dso);

/* For a JIT's memory, the process's map; for its jitdump, that. */
void dso_load_jit_names(struct dso *dso);

/* Adds a warning for each dso that was hit but could not name all that it might have. */
void dsos_warn(const struct dsos *dsos, struct notes *notes);

/* The frames that have been found stay. */
void dso_close_binary(struct dso *dso);

#endif
