/* profile/pprof.h: the words that a saved profile uses, shared by its reader and its writer.
 * These are a stored format: a later version may add to them, but must go on reading them. */
#ifndef PROFILE_PPROF_H
#define PROFILE_PPROF_H

#include "pprof.pb-c.h"

/* Sample types. The second stands in for an event that has no name. */
#define PPROF_SAMPLES "samples"
#define PPROF_PERIOD "period"
#define PPROF_UNIT_COUNT "count"

/* Labels. */
#define PPROF_COMM "comm"
#define PPROF_PID "pid"
#define PPROF_TID "tid"

/* Comments: each is followed by a number. */
#define PPROF_LOST_EVENTS "lost events: "
#define PPROF_MAX_STACK "stack depth limit: "
#define PPROF_DUMP_BYTES "stack dump bytes: "
#define PPROF_DUMPS_TOO_SMALL "stacks that outran the dump: "

/* A location with this address bit and no mapping is in the kernel. */
#define PPROF_KERNEL_BIT ((uint64_t)1 << 63)

#endif
