/* profile/replay.h: hands a held input to a collector, now that its span is known.
 * Where it has waits, it gains the events EVENT_OFF_CPU and, with a clock's samples, EVENT_WALL. */
#ifndef PROFILE_REPLAY_H
#define PROFILE_REPLAY_H

#include "profile/collector.h"

/* The collector has begun the input, and no longer holds its samples. */
bool replay_held(struct held *held, struct profile *profile, struct input *input,
                 const struct sample_filter *filter, struct collector *collector,
                 struct error *err);

#endif
