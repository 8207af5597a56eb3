#include "read/perf_data/worker.h"

#include "base/parallel.h"
#include "read/perf_data/walker.h"

/* How far a thread walks on while another is loading symbols that it needs. */
#define MAX_WAITING_BYTES ((size_t)16 << 20)

/* A sample whose locations are next in the walker's path, but may not have their frames yet. */
struct walked_sample {
    struct sample sample;
    uint32_t depth;
    bool is_cut;
};

struct worker {
    _Alignas(128) struct reading *reading; /* on cache lines of its own */
    struct sequencer *sequencer;
    struct collector *collector;
    struct walker walker;
    ARRAY(struct walked_sample) waiting;
    ARRAY(frame_id) frames;
    const char *last_comm;
    bool last_comm_passes;
    uint64_t cut_stacks;
};

/* What collector_accepts will say, which may be asked only right before the frames are added. */
static bool is_wanted(struct worker *worker, const struct sample *sample)
{
    const struct sample_filter *filter = &worker->reading->options->filter;
    if (sample->comm != worker->last_comm) {
        worker->last_comm = sample->comm;
        worker->last_comm_passes = sample_filter_passes_command(filter, sample->comm);
    }
    return sample->event == worker->reading->profile->event && worker->last_comm_passes &&
           sample_filter_passes_numbers(filter, sample);
}

static void walk_batch(struct worker *worker, const sample_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct placed_sample *placed = &batch->items[i];
        size_t start = worker->walker.path.count;
        bool is_cut = is_wanted(worker, &placed->sample) && walker_walk(&worker->walker, placed);
        uint32_t depth = (uint32_t)(worker->walker.path.count - start);
        ARRAY_PUSH(worker->waiting, (struct walked_sample){placed->sample, depth, is_cut});
    }
}

/* Puts the frames of `depth` locations in worker->frames, and returns their number. */
static size_t expand(struct worker *worker, const location_id *path, size_t depth)
{
    const struct location *locations = worker->walker.locations.all.items;
    size_t count = 0;
    ARRAY_RESERVE(worker->frames, depth + 1);
    for (size_t i = 0; i < depth; i++) {
        const struct frame_list *list = locations[path[i]].frames;
        if (list->count == 1) {
            worker->frames.items[count++] = list->ids[0];
        } else {
            ARRAY_RESERVE(worker->frames, count + list->count + depth - i);
            memcpy(worker->frames.items + count, list->ids, list->count * sizeof *list->ids);
            count += list->count;
        }
    }
    return count;
}

static bool hand_in(struct worker *worker, struct error *err)
{
    for (size_t i = 0, start = 0; i < worker->waiting.count; i++) {
        const struct walked_sample *walked = &worker->waiting.items[i];
        if (collector_accepts(worker->collector, &walked->sample)) {
            const location_id *path = walked->depth ? worker->walker.path.items + start : NULL;
            size_t count = expand(worker, path, walked->depth);
            if (!collector_add(worker->collector, &walked->sample, worker->frames.items, count, err))
                return false;
            worker->cut_stacks += walked->is_cut;
        }
        start += walked->depth;
    }
    worker->waiting.count = worker->walker.path.count = 0;
    return true;
}

static bool has_waited_enough(const struct worker *worker)
{
    return worker->waiting.count * sizeof *worker->waiting.items +
               worker->walker.path.count * sizeof *worker->walker.path.items >
           MAX_WAITING_BYTES;
}

static void work(void *context, size_t lane)
{
    struct worker *worker = (struct worker *)context + lane;
    sample_batch batch = {0};
    struct error err;
    bool ok = true;
    for (bool more = true; more;) {
        more = sequencer_next(worker->sequencer, &batch);
        if (!ok)
            continue;
        walk_batch(worker, &batch);
        if (locations_name(&worker->walker.locations, !more || has_waited_enough(worker)))
            ok = hand_in(worker, &err);
        if (!ok)
            sequencer_fail(worker->sequencer, &err);
    }
    free(batch.items);
}

bool workers_run(struct reading *reading, const struct header *header, struct order *order,
                 struct error *err)
{
    struct sequencer *sequencer = sequencer_new(reading, header, order);
    struct dso *nowhere = dsos_get(header->dsos, DSO_NAMELESS, &(struct identity){""});
    struct worker *workers = memory_checked(
        aligned_alloc(_Alignof(struct worker), reading->lane_count * sizeof *workers));
    for (size_t i = 0; i < reading->lane_count; i++)
        workers[i] = (struct worker){
            reading, sequencer, reading->lanes[i].collector, {header->machine, nowhere}};

    parallel_run(reading->lane_count, work, workers);

    for (size_t i = 0; i < reading->lane_count; i++) {
        reading->input->fields |= workers[i].walker.locations.fields;
        reading->input->dumps_too_small += workers[i].cut_stacks;
        walker_release(&workers[i].walker);
        free(workers[i].waiting.items);
        free(workers[i].frames.items);
    }
    free(workers);
    return sequencer_finish(sequencer, err);
}
