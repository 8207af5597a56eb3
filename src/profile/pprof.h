/* profile/pprof.h: the words that a saved profile uses, shared by its reader and its writer.
 * These are a stored format: a later version may add to them, but must go on reading them. */
#ifndef PROFILE_PPROF_H
#define PROFILE_PPROF_H

#include "pprof.pb-c.h"

/* Of all but the samples, unpacked; and of the samples too, unless they come last, as ours do. */
#define PPROF_MAX_TABLE_BYTES ((size_t)512 << 20)
#define PPROF_MAX_SAMPLE_TYPES 4096

/* Sample types. Each event has one for its samples, and then one for its periods if it has any. The
 * first event's samples are "samples", and the others' "samples of EVENT". */
#define PPROF_SAMPLES "samples"
#define PPROF_SAMPLES_OF "samples of "
#define PPROF_PERIOD "period" /* stands in for an event that has no name */
#define PPROF_UNIT_COUNT "count"

/* Labels. The last two say what frames that were dropped or cut off would have shown. */
#define PPROF_COMM "comm"
#define PPROF_PID "pid"
#define PPROF_TID "tid"
#define PPROF_IN_INTERRUPT "in_interrupt"
#define PPROF_CALLEES_CUT "callees_cut"

/* Comments, each followed by a number. */
#define PPROF_LOST_EVENTS "lost events: "
#define PPROF_LARGE_COUNTS "counts are periods: "
#define PPROF_EXECUTIONS "executions: "

/* A comment followed by a word that the two runs of a pair share. */
#define PPROF_PAIR "pair: "

/* The same for one event. For any but the first, "EVENT: " comes before them. */
#define PPROF_MAX_STACK "stack depth limit: "
#define PPROF_DUMP_BYTES "stack dump bytes: "
#define PPROF_DUMPS_TOO_SMALL "stacks that outran the dump: "
#define PPROF_DUMPS_WITH_GAPS "dumps that met an untouched page: "
#define PPROF_FIELDS "fields: " /* followed by their names */
#define PPROF_SAVED_FIELDS                                                                         \
    (FIELD_COMM | FIELD_PID | FIELD_TID | FIELD_EVENT | FIELD_IP | FIELD_SYM | FIELD_DSO |         \
     FIELD_SRCLINE | FIELD_CALLCHAIN | FIELD_ROOTS | FIELD_REPAIRED)

/* Comments, each followed by a list of numbers. */
#define PPROF_BUILT "mappings built at: " /* nanoseconds since 1970, or 0, for each in order */
#define PPROF_ESCAPED                                                                              \
    "escaped strings: " /* in which \xNN stands for a backslash, or is not UTF-8 */

/* An address is the binary's own, with its mapping's index above these bits. So the program's are
 * as objdump prints them, which older versions of `go tool pprof -disasm` need. */
#define PPROF_ADDRESS_BITS 40

/* A location of one of these kinds has only this bit for an address. */
#define PPROF_KERNEL_BIT ((uint64_t)1 << 63)
#define PPROF_GROUP_BIT ((uint64_t)1 << 62)
#define PPROF_JIT_BIT ((uint64_t)1 << 61)
#define PPROF_PUT_BACK_BIT ((uint64_t)1 << 60)

#endif
