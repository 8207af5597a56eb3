/* read/pprof/wire.h: a pprof message taken apart field by field.
 * protobuf-c decodes each part. Splitting first gives every error a byte offset, and lets samples,
 * which are most of a profile, be decoded one at a time. */
#ifndef READ_PPROF_WIRE_H
#define READ_PPROF_WIRE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/span.h"
#include "profile/pprof.h"

typedef ARRAY(struct span) span_list;

/* Returns all but the samples, allocated in `arena`, and lists the samples' bytes. */
const Pprof__Profile *wire_split(struct span message, struct arena *arena, span_list *samples,
                                 struct error *err);

/* How many of the bytes are whole fields. */
size_t wire_whole_fields(struct span bytes);

/* Takes the next field, and says whether it was a sample. */
bool wire_take_sample(struct span *rest, struct span *sample);

/* NULL if the bytes are no sample. The result lives in `arena`. */
const Pprof__Sample *wire_sample(struct span bytes, struct arena *arena);

/* Whether a profile could start with these bytes. */
bool wire_starts_profile(struct span head);

#endif
