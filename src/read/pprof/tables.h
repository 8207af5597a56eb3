/* read/pprof/tables.h: a pprof profile's strings and locations, checked and turned into frames. */
#ifndef READ_PPROF_TABLES_H
#define READ_PPROF_TABLES_H

#include "profile/pprof.h"
#include "read/reader.h"

struct pprof_tables {
    const Pprof__Profile *message;
    struct interner mappings, functions, locations; /* id to index */
    uint32_t *first_frames; /* by location index, and one more: where its frames start */
    ARRAY(frame_id) frames;
    int64_t *built_ns; /* by mapping index */
};

/* Also sets the input's fields. Release the tables whether or not this succeeds. */
bool pprof_tables_init(struct pprof_tables *tables, const Pprof__Profile *message,
                       struct reading *reading, struct error *err);
void pprof_tables_release(struct pprof_tables *tables);

bool pprof_string(const Pprof__Profile *message, int64_t index, struct span *text,
                  struct error *err);

/* What follows the prefix in a comment of that event, which is NULL for the first; or no data. */
struct span pprof_comment(const Pprof__Profile *message, const char *event, const char *prefix);

/* Gives back, in place, the bytes that a saved profile had to escape. */
void pprof_unescape_strings(const Pprof__Profile *message);

/* A location's frames, innermost first. */
bool pprof_location(const struct pprof_tables *tables, uint64_t id, const frame_id **frames,
                    size_t *count, struct error *err);

#endif
