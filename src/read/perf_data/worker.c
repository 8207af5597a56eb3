#include "read/perf_data/worker.h"

#include "base/parallel.h"
#include "read/perf_data/walker.h"

/* How far a thread walks on while another is loading symbols that it needs. */
#define MAX_WAITING_BYTES ((size_t)16 << 20)
#define MANY_WAITING 2048

/* A sample whose locations are in the walker's path, but may not have their frames yet. */
struct walked_sample {
    struct sample sample;
    uint64_t order;
    uint32_t start, depth; /* in that path */
};

struct worker {
    _Alignas(128) struct reading *reading; /* on cache lines of its own */
    struct sequencer *sequencer;
    struct collector *collector;
    struct walker walker;
    ARRAY(struct walked_sample) waiting;
    ARRAY(frame_id) frames;
    bool failed;
};

static void walk_batch(struct worker *worker, const sample_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct placed_sample *placed = &batch->items[i];
        size_t start = worker->walker.path.count;
        struct walked_sample walked = {placed->sample, placed->order, (uint32_t)start};
        walked.sample.outran_dump = collector_wants(worker->collector, &placed->sample) &&
                                    walker_walk(&worker->walker, placed);
        walked.sample.dump_met_gap = walked.sample.outran_dump && !placed->raw.stack_is_full;
        walked.depth = (uint32_t)(worker->walker.path.count - start);
        ARRAY_PUSH(worker->waiting, walked);
    }
    walker_end_batch(&worker->walker);
}

/* Puts the sample's frames in worker->frames, and returns their number. */
static size_t expand(struct worker *worker, const struct walker *walker,
                     const struct walked_sample *walked)
{
    const struct location *locations = walker->locations.all.items;
    const location_id *path = walker->path.items;
    ARRAY_RESERVE(worker->frames, walked->depth + 1);
    frame_id *out = worker->frames.items;
    for (size_t at = walked->start, end = at + walked->depth; at < end; at++) {
        if ((*out = locations[path[at]].only_frame) != NO_FRAME) {
            out++;
            continue;
        }
        const struct frame_list *list = locations[path[at]].frames;
        size_t count = (size_t)(out - worker->frames.items);
        ARRAY_RESERVE(worker->frames, count + list->count + end - at);
        out = mempcpy(worker->frames.items + count, list->ids, list->count * sizeof *list->ids);
    }
    return (size_t)(out - worker->frames.items);
}

/* Hands in some of the samples that wait in `owner`, whose locations all have their frames. */
static void hand_in(struct worker *worker, const struct worker *owner, size_t first, size_t end)
{
    struct error err;
    for (size_t i = first; i < end && !worker->failed; i++) {
        const struct walked_sample *walked = &owner->waiting.items[i];
        if (!collector_accepts(worker->collector, &walked->sample))
            continue;
        size_t count = expand(worker, &owner->walker, walked);
        collector_set_order(worker->collector, walked->order);
        worker->failed =
            !collector_add(worker->collector, &walked->sample, worker->frames.items, count, &err);
        if (worker->failed)
            sequencer_fail(worker->sequencer, &err);
    }
}

static bool has_waited_enough(const struct worker *worker)
{
    return worker->waiting.count * sizeof *worker->waiting.items +
               worker->walker.path.count * sizeof *worker->walker.path.items >
           MAX_WAITING_BYTES;
}

/* Pages that are never written cost nothing, but growing to this size by doubling is slow. */
static void prepare_to_wait(struct worker *worker)
{
    ARRAY_RESERVE(worker->waiting, MAX_WAITING_BYTES / sizeof *worker->waiting.items);
    ARRAY_RESERVE(worker->walker.path, MAX_WAITING_BYTES / sizeof *worker->walker.path.items);
}

static void work(void *context, size_t thread)
{
    struct worker *worker = (struct worker *)context + thread;
    struct locations *locations = &worker->walker.locations;
    sample_batch batch = {0};
    while (sequencer_next(worker->sequencer, &batch)) {
        walk_batch(worker, &batch);
        if (locations_name(locations, has_waited_enough(worker))) {
            hand_in(worker, worker, 0, worker->waiting.count);
            worker->waiting.count = worker->walker.path.count = 0;
        } else if (worker->waiting.count > MANY_WAITING) {
            prepare_to_wait(worker);
        }
    }
    free(batch.items);
    locations_name(locations, true);
}

/* One thread may have walked all of a short recording while another read the kernel's symbols. */
static void share_the_rest(void *context, size_t thread)
{
    struct worker *workers = context;
    size_t threads = workers[thread].reading->thread_count;
    for (size_t i = 0; i < threads; i++) {
        size_t count = workers[i].waiting.count;
        hand_in(&workers[thread], &workers[i], parallel_share(count, thread, threads),
                parallel_share(count, thread + 1, threads));
    }
}

bool workers_run(struct reading *reading, const struct metadata *metadata, struct order *order,
                 struct error *err)
{
    struct sequencer *sequencer = sequencer_new(reading, metadata, order);
    struct worker *workers = memory_checked(
        aligned_alloc(_Alignof(struct worker), reading->thread_count * sizeof *workers));
    for (size_t i = 0; i < reading->thread_count; i++) {
        workers[i] = (struct worker){reading, sequencer, reading->threads[i].collector};
        walker_init(&workers[i].walker, metadata, reading->options->needs);
    }

    parallel_run(reading->thread_count, work, workers);
    parallel_run(reading->thread_count, share_the_rest, workers);

    for (size_t i = 0; i < reading->thread_count; i++) {
        reading->input->fields |= workers[i].walker.locations.fields;
        walker_release(&workers[i].walker);
        free(workers[i].waiting.items);
        free(workers[i].frames.items);
    }
    free(workers);
    return sequencer_finish(sequencer, err);
}
