/* read/perf_data/mmap_record.h: what a record says of a mapping. */
#ifndef READ_PERF_DATA_MMAP_RECORD_H
#define READ_PERF_DATA_MMAP_RECORD_H

#include "read/perf_data/format.h"
#include "symbols/identity.h"

enum backing { BACKING_NONE, BACKING_MEMORY_FILE, BACKING_JITDUMP, BACKING_FILE };

struct mmap_record {
    uint64_t start, end, offset;
    struct identity identity; /* its path lies in the record */
    enum backing backing;
    bool is_code;
};

/* Takes an MMAP or an MMAP2. The cursor tells if it was too short. */
struct mmap_record mmap_record_parse(struct perf_event_header header, struct cursor *body);

#endif
