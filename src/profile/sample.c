#include "profile/sample.h"

#include "profile/event.h"

bool sample_filter_passes_event(const struct sample_filter *filter, const char *event)
{
    for (size_t i = 0; i < filter->events.count; i++)
        if (event_likeness(filter->events.items[i], event) != EVENTS_DIFFER)
            return true;
    return !filter->events.count;
}

bool sample_filter_passes_command(const struct sample_filter *filter, const char *comm)
{
    struct span command = span_of(comm);
    for (size_t i = 0; i < filter->commands.count; i++) {
        const char *wanted = filter->commands.items[i];
        struct span cut = {wanted, strnlen(wanted, COMM_BYTES)};
        if (span_starts_with(command, wanted) || span_equal(command, span_trim_end(cut)))
            return true;
    }
    return !filter->commands.count;
}

static bool in_ranges(const number_ranges *ranges, int32_t number)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (number >= ranges->items[i].first && number <= ranges->items[i].last)
            return true;
    return !ranges->count;
}

static struct time_limit on_clock(struct time_limit limit, struct time_span input)
{
    if (limit.base == TIME_OF_CLOCK || input.first_ns == NO_TIME)
        return (struct time_limit){TIME_OF_CLOCK, limit.ns};
    uint64_t ns = limit.base == TIME_FROM_START
                      ? limit.ns
                      : (uint64_t)((unsigned __int128)(input.last_ns - input.first_ns) * limit.ns /
                                   (100 * (uint64_t)NS_PER_SECOND));
    return (struct time_limit){TIME_OF_CLOCK,
                               input.first_ns + MIN(ns, UINT64_MAX - input.first_ns)};
}

struct sample_filter sample_filter_within(const struct sample_filter *filter,
                                          struct time_span input)
{
    struct sample_filter within = *filter;
    within.from = on_clock(filter->from, input);
    within.to = on_clock(filter->to, input);
    return within;
}

bool sample_filter_passes_numbers(const struct sample_filter *filter, const struct sample *sample)
{
    return in_ranges(&filter->pids, sample->pid) && in_ranges(&filter->tids, sample->tid) &&
           in_ranges(&filter->cpus, sample->cpu) &&
           (!filter->has_time ||
            (sample->time_ns != NO_TIME && sample->time_ns >= filter->from.ns &&
             sample->time_ns <= filter->to.ns));
}
