/* profile/sample.h: one sample's own fields, and the filters on them. */
#ifndef PROFILE_SAMPLE_H
#define PROFILE_SAMPLE_H

#include "profile/profile.h"

#define COMM_BYTES 15 /* the kernel's TASK_COMM_LEN, less the NUL */
#define MOST_DECIMALS 9

struct sample {
    const char *event, *comm; /* from profile_string, or NULL */
    int32_t pid, tid, cpu;    /* or NO_NUMBER */
    bool has_period, has_chain;
    bool outran_dump : 1;  /* its stack went on beyond the bytes that were saved */
    bool dump_met_gap : 1; /* and those ended at a page that had never been touched */
    bool in_interrupt : 1, lacks_leaf : 1; /* as a saved profile remembers; see struct stack */
    bool is_wait : 1;                      /* it lasts for its period, from its time on */
    uint64_t time_ns;                      /* or NO_TIME */
    uint64_t count; /* how many samples this stands for: 1, except in saved profiles */
    union {
        uint64_t period;    /* of all `count` together */
        uint64_t shortfall; /* without a period: by how many billionths `count` was rounded up */
    };
};

/* One sample of which nothing is known yet. */
#define SAMPLE_INIT                                                                                \
    ((struct sample){                                                                              \
        .pid = NO_NUMBER, .tid = NO_NUMBER, .cpu = NO_NUMBER, .time_ns = NO_TIME, .count = 1})

struct number_range {
    int32_t first, last;
};

typedef ARRAY(struct number_range) number_ranges;

enum time_base { TIME_OF_CLOCK, TIME_FROM_START, TIME_AS_SHARE };

struct time_limit {
    enum time_base base;
    uint64_t ns; /* for a share, billionths of a percent */
};

/* An empty list lets everything through. */
struct sample_filter {
    string_list events; /* whatever could be taken for one of them passes */
    string_list commands;
    number_ranges pids, tids, cpus;
    bool has_time;
    struct time_limit from, to; /* both ends count */
};

bool sample_filter_passes_event(const struct sample_filter *filter, const char *event);
bool sample_filter_passes_command(const struct sample_filter *filter, const char *comm);

/* Whether its times depend on when an input starts or ends. */
static inline bool sample_filter_is_relative(const struct sample_filter *filter)
{
    return filter->from.base != TIME_OF_CLOCK || filter->to.base != TIME_OF_CLOCK;
}

/* The same filter with times on the clock. */
struct sample_filter sample_filter_within(const struct sample_filter *filter,
                                          struct time_span input);

/* The filters on pid, tid, cpu and time, which must be on the clock. */
bool sample_filter_passes_numbers(const struct sample_filter *filter, const struct sample *sample);

#endif
