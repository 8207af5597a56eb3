/* read/perf_script/header_cache.h: one thread's memory of the headers that it has turned into
 * samples. Set `profile` and leave the rest zero. */
#ifndef READ_PERF_SCRIPT_HEADER_CACHE_H
#define READ_PERF_SCRIPT_HEADER_CACHE_H

#include "base/buffer.h"
#include "read/perf_script/header.h"

struct header_cache {
    struct profile *profile;
    const struct input *input;
    struct interner comm_index, event_index;
    string_list comms, events;
    struct interner task_index[2]; /* by is_padded */
    struct interner start_index;   /* a header up to its time's fraction, or all of it */
    ARRAY(struct sample) samples;  /* for both of those */

    /* Of the last timed header: its fraction's size, and all that follows that. */
    size_t decimals;
    struct buffer ending;
    struct sample counts;
};

void header_cache_release(struct header_cache *cache);

/* What a header means depends on the input, which `input` tells apart. */
void header_cache_begin_block(struct header_cache *cache, const struct input *input);

/* The sample that a header describes. */
void header_cache_read(struct header_cache *cache, const struct header *header,
                       struct sample *sample);

/* Remembers the header of a call chain, which must have no tail. One input's remembered headers
 * all have a time, or none does. */
void header_cache_remember(struct header_cache *cache, struct span line,
                           const struct header *header, const struct sample *sample);

/* Fills *sample if the line is like a remembered one, but for its time's fraction and its counts.
 */
bool header_cache_recall(struct header_cache *cache, struct span line, bool is_timed,
                         struct sample *sample);

#endif
