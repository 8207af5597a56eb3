/* analyze/cures.h: what to do about each fault of a recording, given where it mostly occurs. */
#ifndef ANALYZE_CURES_H
#define ANALYZE_CURES_H

#include "analyze/health.h"
#include "query/language.h"

struct diagnosis {
    const struct frame *frame;       /* in the binary that has the fault most */
    const struct language *language; /* of the runtime behind the samples that have it, or NULL */
    bool has_names;                  /* that runtime has named some of the program's functions */
    bool keeps_frame_pointers;       /* whole stacks pass through that binary */
    bool was_unwound_by_perf;        /* most such stacks end in perf's mark for too few bytes */
    bool is_text;                    /* some input may have come through perf script */
    bool dumps_have_gaps;            /* most that were too small ended at an untouched page */
    uint32_t dump_bytes;             /* 0 unless the stacks were unwound here */
};

void append_cure(struct buffer *text, enum fault fault, const struct diagnosis *diagnosis);

#endif
