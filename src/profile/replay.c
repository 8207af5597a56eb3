#include "profile/replay.h"

#include <math.h>

#include "profile/event.h"
#include "profile/waits.h"

struct replay {
    const struct held *held;
    struct input *input;
    struct collector *collector;
    struct sample_filter filter;
    uint64_t order;

    const char *wall, *off_cpu,
        *bpf_off_cpu;     /* the profile's names; the first is NULL without a clock */
    const char *clock;    /* the event whose samples are time on the CPU */
    double ns_per_period; /* of that */
    frame_id leaves[2];   /* by is_preempted */
    ARRAY(frame_id) frames;
};

static bool add(struct replay *replay, const struct sample *sample, const frame_id *frames,
                size_t depth, struct error *err)
{
    collector_set_order(replay->collector, replay->order++);
    return !collector_accepts(replay->collector, sample) ||
           collector_add(replay->collector, sample, frames, depth, err);
}

/* A wait counts as far as it lies within the filter's times. */
static void clip(const struct sample_filter *filter, struct sample *sample)
{
    if (!filter->has_time || sample->time_ns == NO_TIME)
        return;
    uint64_t start_ns = MAX(sample->time_ns, filter->from.ns),
             end_ns = MIN(sample->time_ns + sample->period, filter->to.ns);
    if (start_ns < end_ns) {
        sample->time_ns = start_ns;
        sample->period = end_ns - start_ns;
    }
}

static bool add_wait(struct replay *replay, struct sample sample, const struct stack *stack,
                     const struct wait *wait, struct error *err)
{
    replay->frames.count = 0;
    ARRAY_PUSH(replay->frames, replay->leaves[wait->is_preempted]);
    for (uint32_t level = 0; level < stack->depth; level++)
        ARRAY_PUSH(replay->frames, stack->frames[level]);
    sample.has_period = sample.has_chain = sample.is_wait = true;
    clip(&replay->filter, &sample);
    const char *events[] = {replay->off_cpu, replay->wall};
    for (size_t i = 0; i < COUNT_OF(events) && events[i]; i++) {
        sample.event = events[i];
        if (!add(replay, &sample, replay->frames.items, stack->depth + 1U, err))
            return false;
        sample.period -= MIN(wait->overlap_ns, sample.period);
    }
    return true;
}

/* BPF gives a long wait as it ends, and the sums of the others with no time. */
static bool add_record(struct replay *replay, const struct held_record *record, struct error *err)
{
    struct sample sample = held_sample(replay->held, record);
    const struct stack *stack = &replay->held->stacks.items[record->stack];
    if (!add(replay, &sample, stack->frames, stack->depth, err))
        return false;
    if (replay->bpf_off_cpu && sample.event == replay->bpf_off_cpu) {
        sample.time_ns =
            sample.time_ns >= UNTIMED_FROM_NS
                ? NO_TIME
                : sample.time_ns - MIN(sample.period, sample.time_ns - replay->input->first_ns);
        return add_wait(replay, sample, stack, &(struct wait){0}, err);
    }
    if (!replay->wall || sample.event != replay->clock)
        return true;
    sample.event = replay->wall;
    sample.period = (uint64_t)llround((double)sample.period * replay->ns_per_period);
    return add(replay, &sample, stack->frames, stack->depth, err);
}

/* The first event that the input lists and has samples of, if `fits` takes it. */
static const char *first_event(const struct held *held, struct input *input,
                               bool (*fits)(const char *event))
{
    for (size_t i = 0; i < input->metrics.count; i++) {
        const char *event = input->metrics.items[i]->event;
        for (size_t k = 0; (!fits || fits(event)) && k < held->forms.count; k++)
            if (held->forms.items[k].kind == HELD_SAMPLE &&
                held->forms.items[k].sample.event == event)
                return event;
    }
    return NULL;
}

static bool is_bpf_off_cpu(const char *event)
{
    return event_likeness(event, EVENT_BPF_OFF_CPU) != EVENTS_DIFFER;
}

/* Cycles become time by how long the threads ran between their waits. */
static void find_clock(struct replay *replay, const struct waits *waits)
{
    const struct held *held = replay->held;
    const char *clock = replay->clock;
    replay->clock = clock ? clock : first_event(held, replay->input, event_is_timelike);
    double periods = 0, running_ns = (double)waits->running_ns;
    for (size_t i = 0; replay->clock && i < held->records.count; i++) {
        const struct sample *form = &held->forms.items[held->records.items[i].form].sample;
        periods += form->event == replay->clock && form->has_period
                       ? (double)held->records.items[i].period
                       : 0;
    }
    replay->ns_per_period = periods <= 0 ? 0 : clock ? 1 : running_ns / periods;
}

/* `like` tells how its stacks were recorded. */
static const char *add_metric(struct profile *profile, struct input *input, const char *name,
                              const char *like)
{
    const struct metric *model = like ? input_metric(input, like) : &(struct metric){0};
    struct metric *metric = input_metric(input, profile_string(profile, span_of(name)));
    metric->unit = UNIT_NANOSECONDS;
    metric->max_stack = model->max_stack;
    metric->dump_bytes = model->dump_bytes;
    return metric->event;
}

static int compare_events(const void *left, const void *right)
{
    return compare_strings(*(const char *const *)left, *(const char *const *)right);
}

/* Text lists only its first event. */
static void list_other_events(const struct held *held, struct input *input)
{
    string_list events = {0};
    for (size_t i = 0; i < held->forms.count; i++)
        if (held->forms.items[i].kind == HELD_SAMPLE)
            ARRAY_PUSH(events, held->forms.items[i].sample.event);
    ARRAY_SORT(events, compare_events);
    for (size_t i = 0; i < events.count; i++)
        input_metric(input, events.items[i]);
    free(events.items);
}

/* A recording that has a clock, but of threads that hardly ran, has wall time too. */
static bool input_has_clock(const struct input *input)
{
    bool has_clock = false;
    for (size_t i = 0; i < input->metrics.count; i++)
        has_clock |= event_is_timelike(input->metrics.items[i]->event);
    return has_clock;
}

static void prepare_waits(struct replay *replay, struct profile *profile, const struct waits *waits)
{
    struct input *input = replay->input;
    const char *first = first_event(replay->held, input, NULL);
    find_clock(replay, waits);
    replay->off_cpu = add_metric(profile, input, EVENT_OFF_CPU, first);
    if (replay->ns_per_period > 0 || (!replay->clock && input_has_clock(input)))
        replay->wall =
            add_metric(profile, input, EVENT_WALL, replay->clock ? replay->clock : first);
    if (!first || event_is_switch(first) || is_bpf_off_cpu(first))
        input_list_first(input, replay->off_cpu);
    const char *const names[] = {BLOCKED_NAME, PREEMPTED_NAME};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        replay->leaves[i] =
            profile_frame(profile, &(struct frame){profile_string(profile, span_of(names[i]))});
}

static void find_span(const struct held *held, struct input *input)
{
    input->first_ns = NO_TIME;
    for (size_t i = 0; i < held->records.count; i++) {
        uint64_t time_ns = held->records.items[i].time_ns;
        if (time_ns && time_ns < UNTIMED_FROM_NS) {
            input->first_ns = MIN(input->first_ns, time_ns);
            input->last_ns = MAX(input->last_ns, time_ns);
        }
    }
    /* Our clock is not the records' within a time namespace. */
    if (held->watched.first_ns < input->last_ns && input->first_ns < held->watched.last_ns) {
        input->first_ns = MIN(input->first_ns, held->watched.first_ns);
        input->last_ns = MAX(input->last_ns, held->watched.last_ns);
    }
}

bool replay_held(struct held *held, struct profile *profile, struct input *input,
                 const struct sample_filter *filter, struct collector *collector, struct error *err)
{
    held_gather(held);
    find_span(held, input);
    list_other_events(held, input);
    struct replay replay = {
        held, input, collector,
        sample_filter_within(filter, (struct time_span){input->first_ns, input->last_ns})};
    replay.clock = first_event(held, input, event_is_clock);
    struct waits waits = waits_find(held, profile, input, replay.clock);
    replay.bpf_off_cpu = first_event(held, input, is_bpf_off_cpu);
    waits.list.count =
        replay.bpf_off_cpu ? 0 : waits.list.count; /* those would be the same again */
    if (waits.has_switches || replay.bpf_off_cpu)
        prepare_waits(&replay, profile, &waits);

    collector_set_filter(collector, &replay.filter);
    bool ok = true;
    for (size_t i = 0; ok && i < held->records.count; i++)
        ok = held->forms.items[held->records.items[i].form].kind != HELD_SAMPLE ||
             add_record(&replay, &held->records.items[i], err);
    for (size_t i = 0; ok && i < waits.list.count; i++) {
        const struct wait *wait = &waits.list.items[i];
        struct sample sample = held->forms.items[wait->form].sample;
        sample.time_ns = wait->start_ns;
        sample.period = wait->end_ns - wait->start_ns;
        ok = add_wait(&replay, sample,
                      wait->stack == NO_STACK ? &(struct stack){0}
                                              : &held->stacks.items[wait->stack],
                      wait, err);
    }
    collector_set_filter(collector, filter);
    free(waits.list.items);
    free(replay.frames.items);
    return ok;
}
