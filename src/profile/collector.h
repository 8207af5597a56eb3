/* profile/collector.h: where every reader hands in its samples.
 * A collector filters samples, counts what it turns away, and adds up the rest into rows. Each
 * thread has its own, so none of this takes a lock on the way. */
#ifndef PROFILE_COLLECTOR_H
#define PROFILE_COLLECTOR_H

#include "profile/held.h"

/* Gets the profile now and then while it is read, with the rows that have come since it last took
 * any. It sets *is_taken to have those dropped. There must be one collector, and NEED_TIMES. */
struct follower {
    bool (*follow)(void *context, const struct profile *profile, bool *is_taken, struct error *err);
    void *context;
};

struct collector;

/* The arguments must outlive it. `needs` is a set of enum need; `follower` may be NULL. */
struct collector *collector_new(struct profile *profile, const struct sample_filter *filter,
                                unsigned needs, const struct follower *follower);

/* Samples between these two calls belong to that input; the second adds the counts to it. */
void collector_begin_input(struct collector *collector, size_t input);
void collector_end_input(struct collector *collector);

/* While it has a part, all samples go there, unfiltered and uncounted. NULL ends that. */
void collector_hold(struct collector *collector, struct held_part *part);

/* Anything but a sample, which counts only while samples are held. */
void collector_add_switch(struct collector *collector, enum held_kind kind,
                          const struct sample *sample);

/* It may differ from the one before only in its numbers and times. */
void collector_set_filter(struct collector *collector, const struct sample_filter *filter);

/* The samples from now on come after those of any lower number, whichever thread has them. */
void collector_set_order(struct collector *collector, uint64_t order);

/* Whether the sample passes the filters, so that a reader can spare itself the frames. The second
 * also counts it: call that once for each sample. */
bool collector_wants(struct collector *collector, const struct sample *sample);
bool collector_accepts(struct collector *collector, const struct sample *sample);

/* Adds the sample that was just accepted. `frames` is innermost first; with none, the stack is
 * [unknown]. Fails on a stack that is too deep, on weights that overflow, or as the follower does.
 */
bool collector_add(struct collector *collector, const struct sample *sample, const frame_id *frames,
                   size_t depth, struct error *err);

/* Moves what it has to the profile, and frees the collector. */
void collector_finish(struct collector *collector);

#endif
