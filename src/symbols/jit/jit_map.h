/* symbols/jit/jit_map.h: the names that a JIT compiler lists in /tmp/perf-PID.map. */
#ifndef SYMBOLS_JIT_JIT_MAP_H
#define SYMBOLS_JIT_JIT_MAP_H

#include "base/buffer.h"
#include "base/memory.h"

struct jit_entry {
    uint64_t start, end;
    uint64_t reach; /* no entry up to this one ends later */
    const char *name;
};

/* All zeros is empty. */
struct jit_map {
    struct buffer text;
    ARRAY(struct jit_entry) entries;
};

/* False if there is no such file. */
bool jit_map_load(struct jit_map *map, const char *path);

/* NULL if no line covers the address. The file has no times, so where code has taken the place of
 * other code, the later line wins. */
const char *jit_map_find(const struct jit_map *map, uint64_t address);

void jit_map_release(struct jit_map *map);

#endif
