/* profile/collector.h: where every reader hands in its samples.
 * A collector filters samples, counts what it turns away, and adds up the rest by stack. Each
 * thread has its own, so none of this takes a lock on the way. */
#ifndef PROFILE_COLLECTOR_H
#define PROFILE_COLLECTOR_H

#include "profile/sample.h"

/* Takes each sample in input order, in place of the profile. `stack` holds that sample alone, may
 * be changed, and lasts until the call returns. */
struct sample_listener {
    bool (*on_sample)(void *context, const struct sample *sample, struct stack *stack,
                      struct error *err);
    void *context;
};

struct collector;

/* The arguments must outlive it. `needs` is a set of enum need; `listener` may be NULL. */
struct collector *collector_new(struct profile *profile, const struct sample_filter *filter,
                                unsigned needs, const struct sample_listener *listener);

/* Samples between these two calls belong to that input; the second adds the counts to it. */
void collector_begin_input(struct collector *collector, size_t input);
void collector_end_input(struct collector *collector);

/* Counts the sample and says whether it passes the filters, so that a reader can spare itself the
 * frames. Call it once for each sample, and once profile.event is settled. */
bool collector_accepts(struct collector *collector, const struct sample *sample);

/* Adds the sample that was just accepted. `frames` is innermost first, has room for one more id,
 * and may be changed. With no frames, the stack is [unknown]. Fails on a stack that is too deep, on
 * weights that overflow, or as the listener does. */
bool collector_add(struct collector *collector, const struct sample *sample, frame_id *frames,
                   size_t depth, struct error *err);

/* Moves the stacks and the census to the profile, and frees the collector. */
void collector_finish(struct collector *collector);

#endif
