#include "read/perf_data/sequencer.h"

#include "profile/event.h"

#define BATCH_BYTES ((size_t)1 << 20)
#define MOST_BATCH_SAMPLES 512

struct sequencer {
    struct reading *reading;
    const struct metadata *metadata;
    struct order *order;

    pthread_mutex_t lock;
    struct machine *machine;
    struct interner counter_index;
    ARRAY(uint64_t) counter_values;
    uint64_t record_count; /* of those that are handed on */
    bool has_listed_events;
    struct held_part *switches; /* NULL unless it has some, and samples are held */
    bool failed;
    struct error error;
};

struct sequencer *sequencer_new(struct reading *reading, const struct metadata *metadata,
                                struct order *order)
{
    struct sequencer *sequencer = NEW(struct sequencer, 1);
    *sequencer = (struct sequencer){reading, metadata, order, .machine = machine_new(metadata),
                                    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    bool has_switches = false, has_sums = false;
    for (size_t i = 0; i < metadata->events.all.count; i++) {
        const struct event *event = metadata->events.all.items[i];
        has_switches |= event->attr.context_switch;
        has_sums |= strcmp(event->name, EVENT_BPF_OFF_CPU) == 0;
    }
    if (reading_hold(reading, has_switches || has_sums) && has_switches) {
        sequencer->switches = held_add_part(reading->held);
        reading->held->knows_starts = true;
    }
    return sequencer;
}

/* A pipe may rename its events until its samples begin. */
static void list_events(struct sequencer *sequencer)
{
    sequencer->has_listed_events = true;
    const struct events *events = &sequencer->metadata->events;
    struct input *input = sequencer->reading->input;
    input->fields |= FIELD_IP | FIELD_SYM | FIELD_DSO;
    for (size_t i = 0; i < events->all.count; i++) {
        const struct event *event = events->all.items[i];
        struct metric *metric = input_list_metric(input, event->name);
        if (event_saves_stacks(event))
            metric->dump_bytes = event->attr.sample_stack_user;
        else if (event_has(event, PERF_SAMPLE_CALLCHAIN))
            metric->max_stack =
                event->attr.sample_max_stack ? event->attr.sample_max_stack : PERF_MAX_STACK;
    }
}

static void push(struct sequencer *sequencer, sample_batch *batch, const struct event *event,
                 const struct placed_sample *placed)
{
    if (!sequencer->has_listed_events)
        list_events(sequencer);
    ARRAY_PUSH(*batch, *placed);
    batch->items[batch->count - 1].order = sequencer->record_count++;
    struct sample *sample = &batch->items[batch->count - 1].sample;
    sample->event = event->name;

    address_space_share(placed->user);
    address_space_share(placed->kernel);
    placed->block->references++;
}

/* With `perf record -e '{a,b}:S'`, a sample has the running total of each event in the group. It
 * stands for one sample of each, whose period is what has been added since the last. */
static bool push_group(struct sequencer *sequencer, sample_batch *batch,
                       struct placed_sample *placed, struct error *err)
{
    const struct raw_sample *raw = &placed->raw;
    for (size_t at = 0; at < raw->counters.size; at += raw->counter_bytes) {
        uint64_t value = load_u64(raw->counters.data + at);
        uint64_t id = load_u64(raw->counters.data + at + raw->counter_id_at);
        const struct event *member = events_find(&sequencer->metadata->events, id);
        if (!member)
            return fail(err, "a sample has a count for an event that is not in the recording");

        /* Threads that inherit a counter each count for themselves. */
        uint64_t key[] = {id, member->attr.inherit ? (uint64_t)raw->tid : 0};
        bool is_new;
        uint32_t index = interner_put(&sequencer->counter_index, key, sizeof key, &is_new)->value;
        if (is_new)
            ARRAY_PUSH(sequencer->counter_values, 0);
        uint64_t *last = &sequencer->counter_values.items[index];
        placed->sample.has_period = true;
        placed->sample.period = value >= *last ? value - *last : value;
        *last = value;
        if (placed->sample.period)
            push(sequencer, batch, member, placed);
    }
    return true;
}

static bool add_sample(struct sequencer *sequencer, sample_batch *batch,
                       const struct timed_record *timed, struct error *err)
{
    const struct event *event = timed->event;
    const char *record = timed->record.bytes;
    struct placed_sample placed;
    const struct raw_sample *raw = &placed.raw;
    if (!event_parse_sample(event, record, &placed.raw, err))
        return false;

    struct thread_view thread = machine_view(sequencer->machine, raw->pid, raw->tid, raw->time_ns);
    bool has_ids = event_has(event, PERF_SAMPLE_TID);
    placed.sample = (struct sample){
        .comm = thread.comm,
        .pid = has_ids ? raw->pid : NO_NUMBER,
        .tid = has_ids ? raw->tid : NO_NUMBER,
        .cpu = event_has(event, PERF_SAMPLE_CPU) ? raw->cpu : NO_NUMBER,
        .has_period = event_has(event, PERF_SAMPLE_PERIOD) || !event->attr.freq,
        .has_chain = event_has(event, PERF_SAMPLE_CALLCHAIN) || event_saves_stacks(event),
        .time_ns = event_has(event, PERF_SAMPLE_TIME) ? raw->time_ns : NO_TIME,
        .count = 1,
        .period = raw->period,
    };
    if (!placed.sample.has_period)
        placed.sample.shortfall = 0;
    placed.layout = event;
    placed.mode = record_header(record).misc & PERF_RECORD_MISC_CPUMODE_MASK;
    placed.user = thread.user;
    placed.kernel = thread.kernel;
    placed.block = timed->record.block;
    if (raw->counters.size)
        return push_group(sequencer, batch, &placed, err);
    push(sequencer, batch, event, &placed);
    return true;
}

static enum held_kind kind_of(struct perf_event_header header)
{
    switch (header.type) {
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        return !(header.misc & PERF_RECORD_MISC_SWITCH_OUT)        ? HELD_RESUMES
               : header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? HELD_PREEMPTED
                                                                   : HELD_BLOCKS;
    case PERF_RECORD_FORK:
        return HELD_STARTS;
    case PERF_RECORD_EXIT:
        return HELD_ENDS;
    case PERF_RECORD_LOST:
        return HELD_LOSS;
    default:
        return HELD_SAMPLE;
    }
}

/* What perf makes up for the threads that were there before it has no time. */
static void hold_switch(struct sequencer *sequencer, const struct timed_record *timed)
{
    enum held_kind kind = kind_of(record_header(timed->record.bytes));
    if (kind == HELD_SAMPLE || !timed->time_ns || !timed->event)
        return;
    if (!sequencer->has_listed_events)
        list_events(sequencer);
    struct sample ids = SAMPLE_INIT;
    ids.time_ns = timed->time_ns;
    event_parse_ids(timed->event, timed->record.bytes, &ids);
    if (kind == HELD_STARTS || kind == HELD_ENDS) { /* pid32 parent_pid32 tid32 parent_tid32 */
        struct cursor body = record_body(timed->record.bytes);
        cursor_u64(&body);
        ids.tid = (int32_t)cursor_u32(&body);
    }
    ids.comm = machine_view(sequencer->machine, ids.pid, ids.tid, ids.time_ns).comm;
    held_add(sequencer->switches, kind, &ids, sequencer->record_count++, NULL, 0);
}

/* A JIT compiler's files are read once, and are not complete while it runs. So the rest of a pipe
 * is waited for, unless someone is watching the samples come. */
static bool apply(struct sequencer *sequencer, const struct timed_record *timed, struct error *err)
{
    if (!machine_apply(sequencer->machine, timed, err))
        return false;
    if (sequencer->switches)
        hold_switch(sequencer, timed);
    return !machine_has_jit_code(sequencer->machine) || sequencer->reading->options->follower ||
           order_await_end(sequencer->order, err);
}

static bool fill(struct sequencer *sequencer, sample_batch *batch, struct error *err)
{
    for (size_t bytes = 0;
         (bytes < BATCH_BYTES && batch->count < MOST_BATCH_SAMPLES) || !batch->count;) {
        const struct timed_record *timed;
        if (!order_next(sequencer->order, &timed, err))
            return false;
        if (!timed)
            break;
        struct perf_event_header header = record_header(timed->record.bytes);
        bytes += header.size;
        if (!sequencer->metadata->provenance->first_ns)
            sequencer->metadata->provenance->first_ns = timed->time_ns;
        if (header.type == PERF_RECORD_SAMPLE ? !add_sample(sequencer, batch, timed, err)
                                              : !apply(sequencer, timed, err))
            return fail_at_record(timed->record, err);
    }
    return true;
}

static void empty(sample_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        address_space_release(batch->items[i].user);
        address_space_release(batch->items[i].kernel);
        block_release(batch->items[i].block);
    }
    batch->count = 0;
}

bool sequencer_next(struct sequencer *sequencer, sample_batch *batch)
{
    pthread_mutex_lock(&sequencer->lock);
    empty(batch);
    if (!sequencer->failed && !fill(sequencer, batch, &sequencer->error)) {
        sequencer->failed = true;
        empty(batch);
    }
    pthread_mutex_unlock(&sequencer->lock);
    return batch->count > 0;
}

void sequencer_fail(struct sequencer *sequencer, const struct error *err)
{
    pthread_mutex_lock(&sequencer->lock);
    if (!sequencer->failed)
        sequencer->error = *err;
    sequencer->failed = true;
    pthread_mutex_unlock(&sequencer->lock);
}

bool sequencer_finish(struct sequencer *sequencer, struct error *err)
{
    struct input *input = sequencer->reading->input;
    bool ok = !sequencer->failed;
    if (!ok)
        *err = sequencer->error;
    input->lost_events.count = machine_lost_events(sequencer->machine);
    machine_free(sequencer->machine);
    interner_release(&sequencer->counter_index);
    free(sequencer->counter_values.items);
    pthread_mutex_destroy(&sequencer->lock);
    free(sequencer);
    return ok;
}
