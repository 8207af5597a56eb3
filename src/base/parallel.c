#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/memory.h"

struct job {
    pthread_t thread;
    bool started;
    void (*work)(void *context, size_t thread);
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

static void *run_job(void *argument)
{
    struct job *job = argument;
    job->work(job->context, job->index);
    return NULL;
}

void parallel_run(size_t threads, void (*work)(void *context, size_t thread), void *context)
{
    struct job *all = NEW(struct job, threads);
    for (size_t i = 0; i < threads; i++) {
        all[i] = (struct job){.work = work, .context = context, .index = i};
        all[i].started = i > 0 && pthread_create(&all[i].thread, NULL, run_job, &all[i]) == 0;
    }
    for (size_t i = 0; i < threads; i++) {
        if (all[i].started)
            pthread_join(all[i].thread, NULL);
        else
            run_job(&all[i]);
    }
    free(all);
}
