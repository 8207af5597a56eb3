/* read/pprof/sample_types.h: the events of a pprof profile, and which of a sample's values each
 * has. */
#ifndef READ_PPROF_SAMPLE_TYPES_H
#define READ_PPROF_SAMPLE_TYPES_H

#include "read/pprof/tables.h"

#define NO_VALUE SIZE_MAX

struct pprof_event {
    struct metric *metric;
    size_t count, period; /* indices of values, or NO_VALUE */
    uint64_t parts;       /* if not 0, the period is the true count, in such parts of a sample */
    uint64_t heap_period; /* if not 0, the count is of objects, and their bytes follow it */
};

typedef ARRAY(struct pprof_event) pprof_events;

/* Lists them in the input too, the default first, with what the comments say of them. */
bool pprof_events_find(const Pprof__Profile *message, struct reading *reading, pprof_events *events,
                       struct error *err);

/* How many samples were really taken. The count must not be negative. */
uint64_t pprof_event_samples(const struct pprof_event *event, const int64_t *values);

#endif
