/* profile/waits.h: the times that threads spent off the CPU, from an input's switches.
 *
 * A wait lasts from the record that a thread leaves the CPU to the record that it is back. Its
 * stack is that of the switch sample just before it, if there is one. No time is invented: a wait
 * is dropped if records were lost during it, or if its thread is seen to run. */
#ifndef PROFILE_WAITS_H
#define PROFILE_WAITS_H

#include "profile/held.h"

#define NO_STACK UINT32_MAX

struct wait {
    uint64_t start_ns, end_ns;
    uint32_t form;  /* tells its thread */
    uint32_t stack; /* or NO_STACK */
    bool is_preempted;
    uint32_t overlap_ns; /* which the samples of the clock also count */
};

struct waits {
    ARRAY(struct wait) list; /* by their ends */
    bool has_switches;
    uint64_t running_ns; /* of all threads, between their waits */
};

/* Also sets the input's facts of its waits. `held` is gathered, and the input has its span.
 * `clock` is an event whose periods are nanoseconds, or NULL. */
struct waits waits_find(const struct held *held, struct profile *profile, struct input *input,
                        const char *clock);

#endif
