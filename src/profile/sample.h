/* profile/sample.h: one sample's own fields, and the filters on them. */
#ifndef PROFILE_SAMPLE_H
#define PROFILE_SAMPLE_H

#include "base/files.h"
#include "profile/profile.h"

#define NO_TIME UINT64_MAX
#define NS_DIGITS 9
#define US_DIGITS 6
#define COMM_BYTES 15 /* the kernel's TASK_COMM_LEN, less the NUL */

struct sample {
    const char *event, *comm; /* from profile_string, or NULL */
    int32_t pid, tid, cpu;    /* or NO_NUMBER */
    bool has_period;
    uint64_t time_ns; /* or NO_TIME */
    uint64_t count;   /* how many samples this stands for: 1, except in saved profiles */
    uint64_t period;  /* of all `count` together */
};

/* One sample of which nothing is known yet. */
#define SAMPLE_INIT                                                                                \
    ((struct sample){                                                                              \
        .pid = NO_NUMBER, .tid = NO_NUMBER, .cpu = NO_NUMBER, .time_ns = NO_TIME, .count = 1})

struct number_range {
    int32_t first, last;
};

typedef ARRAY(struct number_range) number_ranges;
typedef ARRAY(const char *) string_list;

/* An empty list lets everything through. */
struct sample_filter {
    const char *event;
    string_list commands;
    number_ranges pids, tids, cpus;
    bool has_time;
    uint64_t from_ns, to_ns; /* both ends count */
};

bool sample_filter_passes_command(const struct sample_filter *filter, const char *comm);

/* The filters on pid, tid, cpu and time. */
bool sample_filter_passes_numbers(const struct sample_filter *filter, const struct sample *sample);

/* The name under which an event counts: the halves of a hybrid CPU's event share one. */
const char *event_name(struct profile *profile, struct span recorded);

/* Whether the event's periods are nanoseconds. NULL is no clock. */
bool event_is_clock(const char *event);

#endif
