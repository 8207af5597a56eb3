/* symbols/jit/jit_map.h: the names that a JIT compiler gives to ranges of its code, as in
 * /tmp/perf-PID.map. All zeros is empty. Add the entries, seal the map, then look up. */
#ifndef SYMBOLS_JIT_JIT_MAP_H
#define SYMBOLS_JIT_JIT_MAP_H

#include "base/buffer.h"
#include "base/memory.h"

struct jit_entry {
    uint64_t start, end;
    uint64_t reach; /* the map's own: no entry up to this one ends later */
    const char *name;
};

struct jit_map {
    struct buffer text; /* that the names are in */
    ARRAY(struct jit_entry) entries;
};

/* Adds the file's lines and seals the map. False if there is no such file. */
bool jit_map_load(struct jit_map *map, const char *path);

void jit_map_seal(struct jit_map *map);

/* NULL if no entry covers the address. Entries have no times, so where those of different names
 * cover it, nothing tells which code ran: the answer is then `jit_map_ambiguous` itself. */
const char *jit_map_find(const struct jit_map *map, uint64_t address);
extern const char jit_map_ambiguous[];

void jit_map_release(struct jit_map *map);

#endif
