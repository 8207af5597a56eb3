#include "profile/collector.h"

#include "base/hash.h"
#include "query/columns.h"

#define RECENT_ORIGINS 64
#define BATCH_STACKS 96

/* What the filters on names and the stack's owner depend on. */
struct origin_key {
    const char *event, *comm;
    int32_t pid, tid;
    uint64_t input;
};

struct origin {
    struct origin_key key;
    struct census_row census;
    owner_id owner;
};

/* The counts that collector_end_input adds to an input. */
struct input_counts {
    unsigned fields;
    uint64_t seen, of_event, kept, first_time_ns, last_time_ns;
    struct period_range periods;
};

/* Finding a stack misses the cache three times in a row. Stacks wait in batches, so that the misses
 * of a whole batch overlap. */
struct waiting_stack {
    size_t first; /* in waiting_frames */
    uint32_t depth, hash;
    struct moment moment;
};

struct collector {
    struct profile *profile;
    const struct sample_filter *filter;
    const struct sample_listener *listener;
    unsigned needs;
    bool filters_numbers;

    size_t input;
    struct input_counts counts;

    struct interner origin_index;
    ARRAY(struct origin) origins;
    uint32_t recent[RECENT_ORIGINS]; /* indices in origins, by a cheap hash */
    owner_id accepted_owner;
    bool has_unknown_frame;
    frame_id unknown_frame;

    struct interner stack_index; /* frames then owner, to an index in stacks */
    ARRAY(struct stack) stacks;
    struct waiting_stack waiting[BATCH_STACKS];
    size_t waiting_count;
    ARRAY(frame_id) waiting_frames;
    uint64_t total_samples, total_period;
};

struct collector *collector_new(struct profile *profile, const struct sample_filter *filter,
                                unsigned needs, const struct sample_listener *listener)
{
    struct collector *collector = NEW(struct collector, 1);
    collector->profile = profile;
    collector->filter = filter;
    collector->listener = listener;
    collector->needs = needs;
    collector->filters_numbers =
        filter->pids.count || filter->tids.count || filter->cpus.count || filter->has_time;
    return collector;
}

void collector_begin_input(struct collector *collector, size_t input)
{
    collector->input = input;
    collector->counts = (struct input_counts){.first_time_ns = NO_TIME};
}

void collector_end_input(struct collector *collector)
{
    const struct input_counts *counts = &collector->counts;
    struct input *input = &collector->profile->inputs.items[collector->input];
    if (!input->samples_of_event)
        input->first_time_ns = NO_TIME;
    input->fields |= counts->fields;
    input->samples_seen += counts->seen;
    input->samples_of_event += counts->of_event;
    input->samples_kept += counts->kept;
    period_range_add(&input->periods, counts->periods);
    input->first_time_ns = MIN(input->first_time_ns, counts->first_time_ns);
    input->last_time_ns = MAX(input->last_time_ns, counts->last_time_ns);
}

static uint32_t intern_origin(struct collector *collector, const struct origin_key *key)
{
    bool added;
    uint32_t index = interner_put(&collector->origin_index, key, sizeof *key, &added)->value;
    if (added) {
        struct owner owner = {collector->needs & NEED_COMMS ? key->comm : NULL, key->pid, key->tid,
                              key->input};
        struct census_row census = {
            .event = key->event,
            .comm = key->comm,
            .of_event = !key->event || key->event == collector->profile->event,
            .of_command = sample_filter_passes_command(collector->filter, key->comm),
        };
        ARRAY_PUSH(collector->origins,
                   (struct origin){*key, census, profile_owner(collector->profile, &owner)});
    }
    return index;
}

static struct origin *origin_of(struct collector *collector, const struct sample *sample)
{
    bool threads = collector->needs & NEED_THREADS;
    struct origin_key key = {sample->event, sample->comm, threads ? sample->pid : NO_NUMBER,
                             threads ? sample->tid : NO_NUMBER,
                             collector->needs & NEED_RUNS ? collector->input : 0};
    uint32_t *recent =
        &collector->recent[(((uintptr_t)key.comm >> 3) + (uint32_t)key.tid) % RECENT_ORIGINS];
    const struct origin_key *known =
        collector->origins.count ? &collector->origins.items[*recent].key : NULL;
    if (!known || known->event != key.event || known->comm != key.comm || known->pid != key.pid ||
        known->tid != key.tid || known->input != key.input)
        *recent = intern_origin(collector, &key);
    return &collector->origins.items[*recent];
}

static unsigned fields_of(const struct sample *sample)
{
    return (sample->comm ? FIELD_COMM : 0) | (sample->pid != NO_NUMBER ? FIELD_PID : 0) |
           (sample->tid != NO_NUMBER ? FIELD_TID : 0) | (sample->cpu != NO_NUMBER ? FIELD_CPU : 0) |
           (sample->time_ns != NO_TIME ? FIELD_TIME : 0) |
           (sample->has_period ? FIELD_PERIOD : FIELD_NO_PERIOD) |
           (sample->event ? FIELD_EVENT : 0);
}

bool collector_accepts(struct collector *collector, const struct sample *sample)
{
    struct input_counts *counts = &collector->counts;
    struct origin *origin = origin_of(collector, sample);
    origin->census.samples += sample->count;
    counts->seen += sample->count;
    if (!origin->census.of_event)
        return false;
    counts->of_event += sample->count;
    counts->fields |= fields_of(sample);
    if (sample->time_ns != NO_TIME) {
        counts->first_time_ns = MIN(counts->first_time_ns, sample->time_ns);
        counts->last_time_ns = MAX(counts->last_time_ns, sample->time_ns);
    }
    collector->accepted_owner = origin->owner;
    return origin->census.of_command &&
           (!collector->filters_numbers || sample_filter_passes_numbers(collector->filter, sample));
}

static void count_kept(struct input_counts *counts, const struct sample *sample, uint64_t period)
{
    uint64_t least = period, most = period;
    if (sample->count > 1) {
        least = period / sample->count;
        most = least + (period % sample->count != 0);
    }
    counts->kept += sample->count;
    if (period != counts->periods.least || sample->count > 1 || !period)
        period_range_add(&counts->periods, (struct period_range){least, most, period, true});
}

static frame_id unknown_frame(struct collector *collector)
{
    if (!collector->has_unknown_frame) {
        struct frame frame = {profile_string(collector->profile, span_of("[unknown]")),
                              .flags = FRAME_UNKNOWN};
        collector->unknown_frame = profile_frame(collector->profile, &frame);
        collector->has_unknown_frame = true;
    }
    return collector->unknown_frame;
}

static size_t key_bytes(const struct waiting_stack *stack)
{
    return (stack->depth + 1) * sizeof(frame_id);
}

static void add_stack(struct collector *collector, struct waiting_stack *waiting)
{
    struct interner *index = &collector->stack_index;
    const frame_id *key = collector->waiting_frames.items + waiting->first;
    const struct interned *entry =
        interner_find_hashed(index, key, key_bytes(waiting), waiting->hash);
    if (!entry) {
        entry = interner_add_hashed(index, key, key_bytes(waiting), waiting->hash,
                                    (uint32_t)index->count);
        ARRAY_PUSH(collector->stacks, (struct stack){(frame_id *)(void *)entry->key, waiting->depth,
                                                     key[waiting->depth]});
    }
    collector->stacks.items[entry->value].samples += waiting->moment.samples;
    collector->stacks.items[entry->value].period += waiting->moment.period;
    waiting->moment.stack = entry->value;
    if (collector->needs & NEED_MOMENTS)
        ARRAY_PUSH(collector->profile->moments, waiting->moment);
}

static void add_waiting_stacks(struct collector *collector)
{
    struct waiting_stack *first = collector->waiting, *end = first + collector->waiting_count;
    for (struct waiting_stack *stack = first; stack < end; stack++) {
        stack->hash = hash_bytes(collector->waiting_frames.items + stack->first, key_bytes(stack));
        interner_prefetch_slot(&collector->stack_index, stack->hash);
    }
    for (struct waiting_stack *stack = first; stack < end; stack++) {
        const struct interned *likely =
            interner_prefetch_key(&collector->stack_index, stack->hash, key_bytes(stack));
        if (likely)
            __builtin_prefetch(&collector->stacks.items[likely->value]);
    }
    for (struct waiting_stack *stack = first; stack < end; stack++)
        add_stack(collector, stack);
    collector->waiting_count = collector->waiting_frames.count = 0;
}

static void queue_stack(struct collector *collector, const struct stack *stack, uint64_t time_ns)
{
    /* The owner ends the key, and its place is the spare one that struct stack promises. */
    size_t first = collector->waiting_frames.count;
    ARRAY_RESERVE(collector->waiting_frames, first + stack->depth + 1);
    memcpy(collector->waiting_frames.items + first, stack->frames, stack->depth * sizeof(frame_id));
    collector->waiting_frames.items[first + stack->depth] = stack->owner;
    collector->waiting_frames.count += stack->depth + 1;
    collector->waiting[collector->waiting_count++] = (struct waiting_stack){
        first, stack->depth, .moment = {time_ns, stack->samples, stack->period}};
    if (collector->waiting_count == BATCH_STACKS)
        add_waiting_stacks(collector);
}

bool collector_add(struct collector *collector, const struct sample *sample, frame_id *frames,
                   size_t depth, struct error *err)
{
    uint64_t period = sample->has_period ? sample->period : sample->count;
    if (depth > MAX_STACK_DEPTH)
        return fail(err, "a stack is deeper than the limit of %d frames", MAX_STACK_DEPTH);
    if (!add_weight(&collector->total_samples, sample->count) ||
        !add_weight(&collector->total_period, period))
        return fail(err, WEIGHTS_OVERFLOW);
    count_kept(&collector->counts, sample, period);

    frame_id alone[2];
    if (!depth) {
        alone[depth++] = unknown_frame(collector);
        frames = alone;
    }
    struct stack stack = {frames, (uint32_t)depth, collector->accepted_owner, sample->count,
                          period};
    if (collector->listener)
        return collector->listener->on_sample(collector->listener->context, sample, &stack, err);
    queue_stack(collector, &stack, sample->time_ns);
    return true;
}

void collector_finish(struct collector *collector)
{
    struct profile *profile = collector->profile;
    add_waiting_stacks(collector);
    ARRAY_RESERVE(profile->stacks, profile->stacks.count + collector->stacks.count);
    for (size_t i = 0; i < collector->stacks.count; i++)
        profile->stacks.items[profile->stacks.count++] = collector->stacks.items[i];
    for (size_t i = 0; i < collector->origins.count; i++)
        ARRAY_PUSH(profile->census, collector->origins.items[i].census);
    ARRAY_PUSH(profile->stack_storage, collector->stack_index.keys);
    collector->stack_index.keys = (struct arena){0};

    interner_release(&collector->stack_index);
    interner_release(&collector->origin_index);
    free(collector->stacks.items);
    free(collector->waiting_frames.items);
    free(collector->origins.items);
    free(collector);
}
