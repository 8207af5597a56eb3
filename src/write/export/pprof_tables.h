/* write/export/pprof_tables.h: the tables of a pprof profile, each entry packed when first needed.
 * Messages that follow one another merge, so each entry is packed as a profile of its own. */
#ifndef WRITE_EXPORT_PPROF_TABLES_H
#define WRITE_EXPORT_PPROF_TABLES_H

#include "base/buffer.h"
#include "profile/pprof.h"
#include "report/stacks.h"

struct packed_tables {
    const struct stack_listing *listing;
    struct buffer bytes;
    struct buffer escaped, built; /* the lists for PPROF_ESCAPED and PPROF_BUILT */
    bool has_built_times;

    /* The rest is private. */
    struct interner strings, mappings, functions, locations;
    uint64_t *plain_locations; /* by frame id, of a frame with nothing inlined in it */
    ARRAY(uint64_t) location_ids;
    ARRAY(uint32_t) ranks;
};

void packed_tables_init(struct packed_tables *tables, const struct report *report);
void packed_tables_release(struct packed_tables *tables);

void pack_part(struct buffer *out, const Pprof__Profile *part);

/* NULL is the empty string. */
int64_t packed_string(struct packed_tables *tables, const char *text);

/* Gives the sample the stack's locations, which last until the next call. */
void packed_locations(struct packed_tables *tables, const struct stack *stack,
                      Pprof__Sample *sample);

#endif
