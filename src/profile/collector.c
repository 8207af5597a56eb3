#include "profile/collector.h"

#include "profile/row_table.h"

#define RECENT_SOURCES 64
#define LEAST_HANDED_SAMPLES 16384
#define INPUT_ORDER_BITS 40

/* All that is the same for the samples of one event, command and context. */
struct sample_source {
    struct context key; /* with the command, whether or not that is needed */
    uint32_t context;
    bool is_wanted;
    struct command_count command;
    size_t input, counts; /* in which it was last seen, and its index in `counts` there */
};

struct event_counts {
    const char *event;
    struct sample_counts counts;
};

struct collector {
    struct profile *profile;
    const struct sample_filter *filter;
    const struct follower *follower;
    unsigned needs;
    bool filters_numbers;
    struct held_part *held;

    size_t input;
    uint64_t order;
    struct interner event_index;
    ARRAY(struct event_counts) counts; /* of this input */

    struct interner source_index;
    ARRAY(struct sample_source) sources;
    uint32_t recent[RECENT_SOURCES]; /* indices in `sources`, by a cheap hash */
    const struct sample_source *accepted;

    frame_id unknown_frame;
    unsigned decimals;
    uint64_t total_samples, total_weight;
    struct row_table table;
};

struct collector *collector_new(struct profile *profile, const struct sample_filter *filter,
                                unsigned needs, const struct follower *follower)
{
    struct collector *collector = NEW(struct collector, 1);
    collector->profile = profile;
    collector->follower = follower;
    collector->needs = needs;
    collector_set_filter(collector, filter);
    collector->unknown_frame = NO_FRAME;
    collector->table.keeps_times = needs & (NEED_TIMES | NEED_SLOTS);
    collector->table.merges_times = !(needs & NEED_TIMES);
    return collector;
}

void collector_set_filter(struct collector *collector, const struct sample_filter *filter)
{
    collector->filter = filter;
    collector->filters_numbers =
        filter->pids.count || filter->tids.count || filter->cpus.count || filter->has_time;
}

static uint64_t order_in_input(const struct collector *collector)
{
    return collector->order & (((uint64_t)1 << INPUT_ORDER_BITS) - 1);
}

void collector_hold(struct collector *collector, struct held_part *part)
{
    collector->held = part;
}

void collector_add_switch(struct collector *collector, enum held_kind kind,
                          const struct sample *sample)
{
    if (collector->held)
        held_add(collector->held, kind, sample, order_in_input(collector), NULL, 0);
}

void collector_begin_input(struct collector *collector, size_t input)
{
    collector->input = input;
    collector->counts.count = 0;
    interner_release(&collector->event_index);
    collector_set_order(collector, 0);
    if (collector->needs & NEED_RUNS)
        row_table_end_contexts(&collector->table);
}

void collector_end_input(struct collector *collector)
{
    struct input *input = &collector->profile->inputs.items[collector->input];
    for (size_t i = 0; i < collector->counts.count; i++) {
        struct sample_counts *more = &collector->counts.items[i].counts;
        sample_counts_add(&input_metric(input, collector->counts.items[i].event)->counts, more);
        *more = NO_SAMPLES;
    }
}

void collector_set_order(struct collector *collector, uint64_t order)
{
    collector->order = (uint64_t)collector->input << INPUT_ORDER_BITS | order;
}

static uint32_t intern_source(struct collector *collector, const struct context *key)
{
    bool added;
    uint32_t index = interner_put(&collector->source_index, key, sizeof *key, &added)->value;
    if (added) {
        struct context context = *key;
        context.comm = collector->needs & NEED_COMMS ? key->comm : NULL;
        bool passes = sample_filter_passes_command(collector->filter, key->comm);
        ARRAY_PUSH(collector->sources,
                   (struct sample_source){
                       *key, profile_context(collector->profile, &context),
                       passes && sample_filter_passes_event(collector->filter, key->event),
                       (struct command_count){key->event, key->comm, 0, passes}, SIZE_MAX});
    }
    return index;
}

static struct sample_source *source_of(struct collector *collector, const struct sample *sample)
{
    unsigned needs = collector->needs;
    struct context key = {sample->event,
                          sample->comm,
                          needs & NEED_THREADS ? sample->pid : NO_NUMBER,
                          needs & NEED_THREADS ? sample->tid : NO_NUMBER,
                          needs & NEED_CPUS ? sample->cpu : NO_NUMBER,
                          needs & NEED_RUNS ? (uint32_t)collector->input : 0};
    uintptr_t hash = ((uintptr_t)key.comm + (uintptr_t)key.event) / 8 + (uint32_t)key.tid;
    uint32_t *recent = &collector->recent[hash % RECENT_SOURCES];
    const struct context *known =
        collector->sources.count ? &collector->sources.items[*recent].key : NULL;
    if (!known || known->event != key.event || known->comm != key.comm || known->pid != key.pid ||
        known->tid != key.tid || known->cpu != key.cpu || known->run != key.run)
        *recent = intern_source(collector, &key);
    return &collector->sources.items[*recent];
}

static bool passes(const struct collector *collector, const struct sample_source *source,
                   const struct sample *sample)
{
    return source->is_wanted &&
           (!collector->filters_numbers || sample_filter_passes_numbers(collector->filter, sample));
}

bool collector_wants(struct collector *collector, const struct sample *sample)
{
    return collector->held || passes(collector, source_of(collector, sample), sample);
}

static void enter_input(struct collector *collector, struct sample_source *source)
{
    const char *event = source->key.event;
    bool added;
    source->input = collector->input;
    source->counts =
        interner_put(&collector->event_index, (const void *)&event, sizeof event, &added)->value;
    if (added)
        ARRAY_PUSH(collector->counts, (struct event_counts){event, NO_SAMPLES});
}

static unsigned fields_of(const struct sample *sample)
{
    return (sample->comm ? FIELD_COMM : 0) | (sample->pid != NO_NUMBER ? FIELD_PID : 0) |
           (sample->tid != NO_NUMBER ? FIELD_TID : 0) | (sample->cpu != NO_NUMBER ? FIELD_CPU : 0) |
           (sample->time_ns != NO_TIME ? FIELD_TIME : 0) |
           (sample->has_period ? FIELD_PERIOD : FIELD_NO_PERIOD) |
           (sample->event ? FIELD_EVENT : 0) |
           (sample->has_chain ? FIELD_CALLCHAIN | FIELD_ROOTS : 0);
}

bool collector_accepts(struct collector *collector, const struct sample *sample)
{
    if (collector->held)
        return true;
    struct sample_source *source = source_of(collector, sample);
    if (source->input != collector->input)
        enter_input(collector, source);
    struct sample_counts *counts = &collector->counts.items[source->counts].counts;
    source->command.samples += sample->count;
    counts->seen += sample->count;
    counts->fields |= fields_of(sample);
    if (sample->time_ns != NO_TIME) {
        counts->first_time_ns = MIN(counts->first_time_ns, sample->time_ns);
        counts->last_time_ns = MAX(counts->last_time_ns, sample->time_ns);
    }
    collector->accepted = source;
    return passes(collector, source, sample);
}

static void count_kept(struct collector *collector, const struct sample *sample, uint64_t weight)
{
    struct sample_counts *counts = &collector->counts.items[collector->accepted->counts].counts;
    uint64_t least = sample->has_period ? sample->period : 1, most = least;
    if (sample->has_period && sample->count > 1) {
        least = sample->period / sample->count;
        most = least + (sample->period % sample->count != 0);
    }
    if (sample->time_ns < UNTIMED_FROM_NS) {
        counts->start_ns = MIN(counts->start_ns, sample->time_ns);
        counts->end_ns =
            MAX(counts->end_ns, sample->time_ns + (sample->is_wait ? sample->period : 0));
    }
    counts->kept += sample->count;
    counts->weight += weight;
    counts->dumps_too_small += sample->outran_dump;
    counts->dumps_with_gaps += sample->dump_met_gap;
    counts->least_period = MIN(counts->least_period, least);
    counts->most_period = MAX(counts->most_period, most);
    while (!sample->has_period && sample->shortfall &&
           sample->shortfall % power_of_ten(MOST_DECIMALS - collector->decimals))
        collector->decimals++;
}

static void hand_over(struct collector *collector)
{
    struct profile *profile = collector->profile;
    profile->decimals = MAX(profile->decimals, collector->decimals);
    row_table_move(&collector->table, profile);
}

/* A follower's work grows with the frames and contexts, so enough samples must repay it. */
static bool feed_follower(struct collector *collector, struct error *err)
{
    struct profile *profile = collector->profile;
    if (collector->table.timed.count <
        MAX(LEAST_HANDED_SAMPLES, (profile->frames.count + profile->contexts.count) / 2))
        return true;
    hand_over(collector);
    collector_end_input(collector);
    bool is_taken = false;
    bool ok = profile->decimals ||
              collector->follower->follow(collector->follower->context, profile, &is_taken, err);
    if (is_taken)
        profile_forget_rows(profile);
    return ok;
}

bool collector_add(struct collector *collector, const struct sample *sample, const frame_id *frames,
                   size_t depth, struct error *err)
{
    /* The shortfall rides along, until profile_finish knows how many decimals there are. */
    uint64_t weight = sample->has_period ? sample->period : sample->count + sample->shortfall;
    if (depth > MAX_STACK_DEPTH)
        return fail(err, "a stack is deeper than the limit of %d frames", MAX_STACK_DEPTH);
    if (collector->held) {
        held_add(collector->held, HELD_SAMPLE, sample, order_in_input(collector), frames, depth);
        return true;
    }
    if (!add_weight(&collector->total_samples, sample->count) ||
        !add_weight(&collector->total_weight, weight))
        return fail(err, WEIGHTS_OVERFLOW);
    count_kept(collector, sample, weight);

    if (!depth && collector->unknown_frame == NO_FRAME)
        collector->unknown_frame =
            profile_frame(collector->profile,
                          &(struct frame){profile_string(collector->profile, span_of("[unknown]")),
                                          .flags = FRAME_UNKNOWN});
    row_table_add(&collector->table, sample, depth ? frames : &collector->unknown_frame,
                  (uint32_t)MAX(depth, 1), collector->accepted->context,
                  (struct timed_sample){collector->order, sample->time_ns, sample->count, weight,
                                        .is_wait = sample->is_wait});
    return !collector->follower || feed_follower(collector, err);
}

void collector_finish(struct collector *collector)
{
    hand_over(collector);
    for (size_t i = 0; i < collector->sources.count; i++)
        ARRAY_PUSH(collector->profile->commands, collector->sources.items[i].command);
    interner_release(&collector->source_index);
    interner_release(&collector->event_index);
    free(collector->sources.items);
    free(collector->counts.items);
    free(collector);
}
