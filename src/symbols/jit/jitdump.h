/* symbols/jit/jitdump.h: what a JIT compiler logs in jit-PID.dump: which code it put where, and
 * when. perf's jitdump-specification.txt has the format. */
#ifndef SYMBOLS_JIT_JITDUMP_H
#define SYMBOLS_JIT_JITDUMP_H

#include "symbols/jit/jit_map.h"

/* From this time on, a function is at these addresses. */
struct jit_load {
    uint64_t time_ns; /* on the monotonic clock; 0 if that is not known */
    uint64_t start, end;
    uint64_t place; /* of its start, in the map */
};

/* All zeros is empty. */
struct jitdump {
    ARRAY(struct jit_load) loads; /* by time */
    bool is_timed;
    bool is_cut; /* it ends inside a record, so the compiler has not written all that it did */
};

/* Fills an empty dump and map. With times, each function has places of its own in the map, so two
 * that had one address stay apart. Without them, places are addresses. False if it is no jitdump.
 */
bool jitdump_parse(struct span bytes, bool wants_times, struct jitdump *dump, struct jit_map *map);

/* The same for a file. */
bool jitdump_load(const char *path, bool wants_times, struct jitdump *dump, struct jit_map *map);

#endif
