/* base/parallel.h: run one function on several threads and wait for them all. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may use. */
size_t parallel_cores(void);

/* Calls work(context, lane) for each lane below `lanes`; lane 0 runs on the caller's thread.
 * Where the system refuses a thread, its lane runs after lane 0, so no lane may wait for another
 * to start. */
void parallel_run(size_t lanes, void (*work)(void *context, size_t lane), void *context);

/* Where lane `lane` of `lanes` starts in `count` items; it ends where the next one starts. */
static inline size_t parallel_share(size_t count, size_t lane, size_t lanes)
{
    return count / lanes * lane + count % lanes * lane / lanes;
}

#endif
