/* base/parallel.h: run one function on several threads and wait for them all. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may use. */
size_t parallel_cores(void);

/* Calls work(context, thread) for each thread below `threads`; thread 0 runs on the caller's
 * thread. Where the system refuses a thread, its thread runs after thread 0, so no thread may wait
 * for another to start. */
void parallel_run(size_t threads, void (*work)(void *context, size_t thread), void *context);

/* Where thread `thread` of `threads` starts in `count` items; it ends where the next one starts. */
static inline size_t parallel_share(size_t count, size_t thread, size_t threads)
{
    return count / threads * thread + count % threads * thread / threads;
}

#endif
