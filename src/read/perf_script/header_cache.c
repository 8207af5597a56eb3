#include "read/perf_script/header_cache.h"

#include "profile/event.h"

#define MOST_SAMPLES 65536 /* with a time of day, no two headers are alike */

static void forget_samples(struct header_cache *cache)
{
    interner_release(&cache->task_index[false]);
    interner_release(&cache->task_index[true]);
    interner_release(&cache->start_index);
    cache->samples.count = 0;
}

void header_cache_release(struct header_cache *cache)
{
    forget_samples(cache);
    interner_release(&cache->comm_index);
    interner_release(&cache->event_index);
    buffer_release(&cache->ending);
    free(cache->comms.items);
    free(cache->events.items);
    free(cache->samples.items);
}

void header_cache_begin_block(struct header_cache *cache, const struct input *input)
{
    if (cache->input != input || cache->samples.count >= MOST_SAMPLES)
        forget_samples(cache);
    cache->input = input;
}

/* What `name` makes of the text, without taking the profile's lock again; NULL if it is empty. */
static const char *string_of(struct header_cache *cache, struct interner *index,
                             string_list *strings, struct span text,
                             const char *(*name)(struct profile *, struct span))
{
    if (!text.size)
        return NULL;
    bool added;
    uint32_t id = interner_put(index, text.data, text.size, &added)->value;
    if (added)
        ARRAY_PUSH(*strings, name(cache->profile, text));
    return strings->items[id];
}

static struct sample sample_of_task(struct header_cache *cache, struct task task)
{
    struct sample sample = SAMPLE_INIT;
    sample.comm = string_of(cache, &cache->comm_index, &cache->comms, task.comm, profile_string);
    sample.pid = task.pid;
    sample.tid = task.tid;
    sample.cpu = task.cpu;
    return sample;
}

static const struct sample *known_task(struct header_cache *cache, const struct header *header)
{
    bool added;
    struct interned *known = interner_put(&cache->task_index[header->is_padded],
                                          header->task_text.data, header->task_text.size, &added);
    if (added) {
        known->value = (uint32_t)cache->samples.count;
        ARRAY_PUSH(cache->samples,
                   sample_of_task(cache, task_read(header->task_text, header->is_padded)));
    }
    return &cache->samples.items[known->value];
}

static void set_counts(struct header_cache *cache, const struct header *header,
                       struct sample *sample)
{
    sample->event =
        string_of(cache, &cache->event_index, &cache->events, header->event, event_name);
    sample->has_period = header->has_period;
    sample->period = header->has_period ? header->period : 0;
}

void header_cache_read(struct header_cache *cache, const struct header *header,
                       struct sample *sample)
{
    *sample = header->is_timed ? *known_task(cache, header) : sample_of_task(cache, header->task);
    sample->time_ns = header->time_ns;
    set_counts(cache, header, sample);
}

void header_cache_remember(struct header_cache *cache, struct span line,
                           const struct header *header, const struct sample *sample)
{
    struct span start = header->is_timed ? span_between(line.data, header->fraction.data) : line;
    bool added;
    struct interned *known = interner_put(&cache->start_index, start.data, start.size, &added);
    if (added) {
        known->value = (uint32_t)cache->samples.count;
        ARRAY_PUSH(cache->samples, *sample);
    }
    if (header->is_timed) {
        cache->decimals = header->fraction.size;
        cache->ending.size = 0;
        buffer_append(&cache->ending, span_between(span_end(header->fraction), span_end(line)));
        cache->counts = *sample;
    }
}

/* Fields are padded, so a time's fraction mostly ends as far from its line's end as the last did.
 */
bool header_cache_recall(struct header_cache *cache, struct span line, bool is_timed,
                         struct sample *sample)
{
    size_t rest_size = is_timed ? cache->decimals + cache->ending.size : 0;
    const struct interned *known =
        line.size > rest_size ? interner_find(&cache->start_index, line.data, line.size - rest_size)
                              : NULL;
    if (!known)
        return false;
    *sample = cache->samples.items[known->value];
    if (!is_timed)
        return true;

    struct span ending = span_after(line, line.size - cache->ending.size);
    uint64_t fraction_ns;
    if (!fraction_read((struct span){ending.data - cache->decimals, cache->decimals}, &fraction_ns))
        return false;
    sample->time_ns = sample->time_ns / NS_PER_SECOND * NS_PER_SECOND + fraction_ns;
    if (span_equal(ending, buffer_span(&cache->ending))) {
        sample->event = cache->counts.event;
        sample->has_period = cache->counts.has_period;
        sample->period = cache->counts.period;
        return true;
    }
    struct header header;
    if (!span_drop_prefix(&ending, ":") || !header_read_counts(span_trim_end(ending), &header))
        return false;
    set_counts(cache, &header, sample);
    return true;
}
