/* read/perf_data/events.h: the events of a recording, and the layout that each gives its records.
 */
#ifndef READ_PERF_DATA_EVENTS_H
#define READ_PERF_DATA_EVENTS_H

#include "base/error.h"
#include "profile/sample.h"
#include "read/perf_data/format.h"

struct event {
    struct perf_event_attr attr;
    const char *name; /* from event_name */
    bool is_too_new;  /* it asks for something not known here, which may change its samples */
    size_t time_at;   /* in a sample's body, in words from 1; 0 if there is no time */
    size_t time_back; /* in another record, in words from its end; 0 likewise */
};

/* All zeros is empty. Events never move. */
struct events {
    ARRAY(struct event *) all;
    struct interner by_id; /* to an index in `all` */
    size_t id_at, id_back; /* as for the time; the same for all events */
};

/* A sample's fields. The spans point into the record, and are empty where it has none. */
struct raw_sample {
    uint64_t ip, time_ns, period, register_abi;
    int32_t pid, tid, cpu;
    struct span counters; /* { value, id, ... } for each member of a group */
    size_t counter_bytes, counter_id_at;
    struct span chain, registers, stack;
    bool stack_is_full; /* the kernel would have saved more if there had been room */
};

/* `attr` is a perf_event_attr of any size; `ids` has 8 bytes for each. */
bool events_add(struct events *events, struct profile *profile, struct span attr, struct span ids,
                struct error *err);
void events_release(struct events *events);

/* NULL if no event has that id. */
struct event *events_find(const struct events *events, uint64_t id);

/* The event and the time (0 if it has none) of a record that the kernel wrote. */
bool events_identify(const struct events *events, const char *record, const struct event **event,
                     uint64_t *time_ns, struct error *err);

/* The thread and the CPU of any other record of the kernel's, as far as its event has them. */
void event_parse_ids(const struct event *event, const char *record, struct sample *ids);

bool event_parse_sample(const struct event *event, const char *record, struct raw_sample *sample,
                        struct error *err);

static inline bool event_has(const struct event *event, uint64_t sample_type)
{
    return (event->attr.sample_type & sample_type) == sample_type;
}

static inline bool event_saves_stacks(const struct event *event)
{
    return event_has(event, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
}

#endif
