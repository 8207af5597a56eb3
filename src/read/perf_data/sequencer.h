/* read/perf_data/sequencer.h: the one part of reading that must be done in order.
 * It applies the records to the machine, and gives each sample the command and the address spaces
 * of its time. Threads take turns at it, and each works on its batch while the others go on. */
#ifndef READ_PERF_DATA_SEQUENCER_H
#define READ_PERF_DATA_SEQUENCER_H

#include "read/perf_data/machine.h"
#include "read/reader.h"

/* A sample whose stack is yet to be walked. */
struct placed_sample {
    struct sample sample;
    uint64_t order;
    struct raw_sample raw;
    const struct event *layout;
    unsigned mode; /* PERF_RECORD_MISC_KERNEL, or another of those */
    struct address_space *user, *kernel;
    struct record_block *block;
};

typedef ARRAY(struct placed_sample) sample_batch;

struct sequencer;

/* Borrows its arguments. */
struct sequencer *sequencer_new(struct reading *reading, const struct metadata *metadata,
                                struct order *order);

/* Replaces the batch by the next samples. False, with the batch empty, when there are no more. */
bool sequencer_next(struct sequencer *sequencer, sample_batch *batch);

/* Ends the reading on every thread. The first error is the one that counts. */
void sequencer_fail(struct sequencer *sequencer, const struct error *err);

/* Notes the lost events in the input, and frees the sequencer. False if the reading failed. */
bool sequencer_finish(struct sequencer *sequencer, struct error *err);

#endif
