/* read/perf_data/jit_code.h: a process's generated code in its address space.
 * Each function in a jitdump becomes a region once its time has come, as if it had been mapped
 * then. The memory around those is named by the process's map, which has no times. */
#ifndef READ_PERF_DATA_JIT_CODE_H
#define READ_PERF_DATA_JIT_CODE_H

#include "read/perf_data/address_space.h"

/* The jitdumps of one process, as a list. NULL is empty. */
struct jit_log;

/* `memory` is the dso of the process's map. */
void jit_logs_add(struct jit_log **logs, struct dso *dump, struct dso *memory);
void jit_logs_release(struct jit_log **logs);

/* Maps the code that was generated since the last call, up to that time. */
void jit_logs_apply(struct jit_log *logs, uint64_t time_ns, struct address_space **space);

/* As address_space_map, but leaves a jitdump's functions in place: the kernel reports memory again
 * whenever it grows or its protection changes. */
void jit_map_around(struct address_space **space, struct region region);

#endif
