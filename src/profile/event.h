/* profile/event.h: the names of events, which perf spells in many ways:
 *
 *     cycles   cycles:Pu   cpu/cycles/P   cycles/period=1000/   cpu_atom/cycles/u */
#ifndef PROFILE_EVENT_H
#define PROFILE_EVENT_H

#include "profile/profile.h"

/* These two are worked out from a recording's switches; see profile/waits.h. */
#define EVENT_WALL "wall"
#define EVENT_OFF_CPU "off-cpu"
#define EVENT_BPF_OFF_CPU "offcpu-time" /* of `perf record --off-cpu` */

/* The name under which an event counts: all kinds of core of one CPU share one. */
const char *event_name(struct profile *profile, struct span recorded);

/* Whether it names one kind of core. */
bool event_names_core(const char *event);

enum likeness {
    EVENTS_DIFFER,
    EVENTS_ALIKE,     /* cpu-clock and task-clock, or perf's two names for one event */
    EVENTS_SAME_STEM, /* but for modifiers, terms and the PMU */
    EVENTS_SAME,
};

enum likeness event_likeness(const char *a, const char *b);

/* A set of bits for the user's, the kernel's and the hypervisor's code; 0 if it names none. */
unsigned event_levels(const char *event);

/* Whether its periods are nanoseconds; whether its samples stand for time. NULL is neither. */
bool event_is_clock(const char *event);
bool event_is_timelike(const char *event);

/* Whether it is one of the two above; whether its samples are taken as a thread leaves the CPU. */
bool event_has_waits(const char *event);
bool event_is_switch(const char *event);

/* Whether any of them has waits. */
bool events_have_waits(const string_list *events);

#endif
