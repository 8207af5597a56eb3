#include "analyze/time/buckets.h"

static struct time_span kept_span(const struct view *view)
{
    struct sample_counts sum = NO_SAMPLES;
    for (size_t i = 0; i < view->profile->inputs.count; i++)
        if (first_column(view)->metrics[i])
            sample_counts_add(&sum, &first_column(view)->metrics[i]->counts);
    return (struct time_span){sum.start_ns, sum.end_ns};
}

static void add_part(struct bucket *bucket, size_t row, struct amount amount)
{
    ARRAY_PUSH(bucket->parts, (struct bucket_part){(uint32_t)row, amount.samples, amount.weight});
    amount_add(&bucket->amount, amount);
}

bucket_list buckets_of(const struct view *view)
{
    bucket_list buckets = {0};
    struct time_span span = kept_span(view);
    if (span.first_ns == NO_TIME)
        return buckets;
    int shift = 64 - __builtin_clzll((span.last_ns - span.first_ns) / LEAST_SLOTS | 1);
    uint64_t first = span.first_ns >> shift;
    buckets.count = buckets.capacity = (span.last_ns >> shift) - first + 1;
    buckets.items = NEW(struct bucket, buckets.count);
    for (size_t i = 0; i < buckets.count; i++)
        buckets.items[i] = (struct bucket){MAX((first + i) << shift, span.first_ns),
                                           MIN((first + i + 1) << shift, span.last_ns)};

    bool by_period = first_column(view)->weighing.by_period;
    for (const struct timed_sample *timed = view->timed; timed < view->timed + view->timed_count;
         timed++) {
        if (timed->time_ns >= UNTIMED_FROM_NS)
            continue;
        struct bucket *bucket = &buckets.items[(timed->time_ns >> shift) - first],
                      *last = &buckets.items[buckets.count - 1];
        struct amount rest = {timed->samples, by_period ? timed->period : timed->samples};
        for (uint64_t at_ns = timed->time_ns;
             by_period && timed->is_wait && bucket < last && at_ns + rest.weight > bucket->end_ns;
             bucket++) {
            add_part(bucket, timed->row, (struct amount){rest.samples, bucket->end_ns - at_ns});
            rest = (struct amount){0, rest.weight - (bucket->end_ns - at_ns)};
            at_ns = bucket->end_ns;
        }
        add_part(bucket, timed->row, rest);
    }
    return buckets;
}

void buckets_release(bucket_list *buckets)
{
    for (size_t i = 0; i < buckets->count; i++)
        free(buckets->items[i].parts.items);
    free(buckets->items);
}
