/* profile/row_table.h: one thread's stacks and rows, until they move to the profile.
 * All zeros is empty. */
#ifndef PROFILE_ROW_TABLE_H
#define PROFILE_ROW_TABLE_H

#include "profile/sample.h"

#define BATCH_SAMPLES 96

/* Finding a stack misses the cache three times in a row. Samples wait in batches, so that the
 * misses of a whole batch overlap. */
struct waiting_sample {
    size_t first; /* in waiting_frames */
    uint32_t depth, hash, context;
    struct timed_sample timed;
};

struct row_table {
    bool keeps_times, merges_times; /* the second as for NEED_SLOTS */
    struct interner stack_index;    /* frames and then flags, to the stack's latest row */
    struct interner row_index;      /* stack and context, for the stacks that have several rows */
    ARRAY(struct stack) stacks;
    ARRAY(struct row) rows;
    ARRAY(struct timed_sample) timed;
    ARRAY(size_t) last_timed; /* by row, where times are merged */
    uint64_t least_ns, most_ns;

    struct waiting_sample waiting[BATCH_SAMPLES];
    size_t waiting_count;
    ARRAY(frame_id) waiting_frames;
};

/* `timed` has all but its row. */
void row_table_add(struct row_table *table, const struct sample *sample, const frame_id *frames,
                   uint32_t depth, uint32_t context, struct timed_sample timed);

/* Promises that no context so far will come again. */
void row_table_end_contexts(struct row_table *table);

/* Leaves the table empty, and holding no memory. */
void row_table_move(struct row_table *table, struct profile *profile);

#endif
