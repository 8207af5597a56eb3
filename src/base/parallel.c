#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/memory.h"

struct lane {
    pthread_t thread;
    bool started;
    void (*work)(void *context, size_t lane);
    void *context;
    size_t index;
};

size_t parallel_cores(void)
{
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)MAX(cores, 1);
}

static void *run_lane(void *argument)
{
    struct lane *lane = argument;
    lane->work(lane->context, lane->index);
    return NULL;
}

void parallel_run(size_t lanes, void (*work)(void *context, size_t lane), void *context)
{
    struct lane *all = NEW(struct lane, lanes);
    for (size_t i = 0; i < lanes; i++) {
        all[i] = (struct lane){.work = work, .context = context, .index = i};
        all[i].started = i > 0 && pthread_create(&all[i].thread, NULL, run_lane, &all[i]) == 0;
    }
    for (size_t i = 0; i < lanes; i++) {
        if (all[i].started)
            pthread_join(all[i].thread, NULL);
        else
            run_lane(&all[i]);
    }
    free(all);
}
