#include "profile/sample.h"

#include "base/buffer.h"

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

bool sample_filter_passes_numbers(const struct sample_filter *filter, const struct sample *sample)
{
    return in_ranges(&filter->pids, sample->pid) && in_ranges(&filter->tids, sample->tid) &&
           in_ranges(&filter->cpus, sample->cpu) &&
           (!filter->has_time ||
            (sample->time_ns != NO_TIME && sample->time_ns >= filter->from_ns &&
             sample->time_ns <= filter->to_ns));
}

/* cpu_core/cycles/ and cpu_atom/cycles/ are cycles; cpu_core/cycles/u is cycles:u. */
const char *event_name(struct profile *profile, struct span recorded)
{
    if (!span_drop_prefix(&recorded, "cpu_core/") && !span_drop_prefix(&recorded, "cpu_atom/"))
        return profile_string(profile, recorded);

    struct buffer name = {0};
    buffer_append(&name, span_split(&recorded, '/'));
    span_drop_prefix(&recorded, ":");
    if (recorded.size)
        buffer_printf(&name, ":%.*s", SPAN_ARGS(recorded));
    const char *event = profile_string(profile, buffer_span(&name));
    buffer_release(&name);
    return event;
}

bool event_is_clock(const char *event)
{
    struct span name = span_of(event);
    return span_starts_with(name, "cpu-clock") || span_starts_with(name, "task-clock");
}
