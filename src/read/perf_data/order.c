#include "read/perf_data/order.h"

#include "base/radix.h"

#define CHUNK_BYTES ((size_t)128 << 10)
#define MAX_ROUND_BYTES ((size_t)32 << 20) /* a longer round is worth a first pass */

/* A stream is read a chunk at a time. */
struct feed {
    struct stream *stream;
    bool at_end;
    size_t chunks_read, bytes_in_chunk;
    ARRAY(uint64_t) earliest_ns; /* after a first pass: in each chunk and all after it */
};

struct order {
    struct metadata *metadata;
    ARRAY(struct feed) feeds;
    bool is_surveyed, at_end;

    ARRAY(struct timed_record) queue;
    size_t next, ready; /* the first `ready` are in order, and nothing earlier can come */
    uint64_t latest_ns, round_end_ns;
    size_t bytes_in_round;
};

struct order *order_new(struct metadata *metadata)
{
    struct order *order = NEW(struct order, 1);
    order->metadata = metadata;
    return order;
}

void order_add_stream(struct order *order, struct stream *stream)
{
    ARRAY_PUSH(order->feeds, (struct feed){stream});
}

/* Leaves timed->event NULL for a record of perf's own. */
static bool read_record(const struct order *order, struct feed *feed, struct timed_record *timed,
                        struct error *err)
{
    *timed = (struct timed_record){0};
    if (!stream_next(feed->stream, &timed->record, err))
        return false;
    feed->at_end = !timed->record.bytes;
    if (feed->at_end)
        return true;

    struct perf_event_header header = record_header(timed->record.bytes);
    feed->bytes_in_chunk += header.size;
    if (feed->bytes_in_chunk >= CHUNK_BYTES) {
        feed->bytes_in_chunk = 0;
        feed->chunks_read++;
    }
    return header.type >= RECORD_ATTR ||
           events_identify(&order->metadata->events, timed->record.bytes, &timed->event,
                           &timed->time_ns, err) ||
           fail_at_record(timed->record, err);
}

/* Samples cannot be put in order with mappings that have no times. */
static uint64_t sorting_time(const struct timed_record *timed)
{
    return timed->event && timed->event->attr.sample_id_all && timed->time_ns != UINT64_MAX
               ? timed->time_ns
               : 0;
}

static bool survey_feed(struct order *order, struct feed *feed, struct error *err)
{
    struct feed scout = {stream_again(feed->stream)};
    bool ok = true;
    while (ok && !scout.at_end) {
        if (feed->earliest_ns.count == scout.chunks_read)
            ARRAY_PUSH(feed->earliest_ns, UINT64_MAX);
        uint64_t *earliest_ns = &feed->earliest_ns.items[scout.chunks_read];
        struct timed_record timed;
        ok = read_record(order, &scout, &timed, err);
        /* perf ends with counts of lost samples that have no time, and can wait. */
        if (ok && timed.event && record_header(timed.record.bytes).type != PERF_RECORD_LOST_SAMPLES)
            *earliest_ns = MIN(*earliest_ns, sorting_time(&timed));
    }
    stream_free(scout.stream);
    uint64_t *earliest_ns = feed->earliest_ns.items;
    for (size_t i = feed->earliest_ns.count; i-- > 1;)
        earliest_ns[i - 1] = MIN(earliest_ns[i - 1], earliest_ns[i]);
    return ok;
}

static bool needs_survey(const struct order *order)
{
    return !order->is_surveyed && stream_is_file(order->feeds.items[0].stream) &&
           (order->feeds.count > 1 || order->bytes_in_round > MAX_ROUND_BYTES);
}

static bool survey(struct order *order, struct error *err)
{
    order->is_surveyed = true;
    for (size_t i = 0; i < order->feeds.count; i++)
        if (!survey_feed(order, &order->feeds.items[i], err))
            return false;
    return true;
}

static uint64_t earliest_to_come(const struct feed *feed)
{
    /* A file that has changed since the first pass may have more chunks. */
    return feed->chunks_read < feed->earliest_ns.count ? feed->earliest_ns.items[feed->chunks_read]
                                                       : 0;
}

/* NULL once all have ended. */
static struct feed *most_urgent_feed(const struct order *order)
{
    struct feed *best = NULL;
    for (size_t i = 0; i < order->feeds.count; i++) {
        struct feed *feed = &order->feeds.items[i];
        if (!feed->at_end && (!best || earliest_to_come(feed) < earliest_to_come(best)))
            best = feed;
    }
    return best;
}

/* Reads to the end of a chunk or of a round, and says whether it was a round. */
static bool read_some(struct order *order, struct feed *feed, bool *round_ended, struct error *err)
{
    for (size_t chunk = feed->chunks_read; feed->chunks_read == chunk && !*round_ended;) {
        struct timed_record timed;
        if (!read_record(order, feed, &timed, err))
            return false;
        if (feed->at_end)
            break;
        struct perf_event_header header = record_header(timed.record.bytes);
        order->bytes_in_round += header.size;
        if (timed.event) {
            timed.time_ns = sorting_time(&timed);
            timed.record.block->references++;
            order->latest_ns = MAX(order->latest_ns, timed.time_ns);
            ARRAY_PUSH(order->queue, timed);
        } else if (header.type == RECORD_FINISHED_ROUND) {
            *round_ended = !order->is_surveyed;
        } else if (!metadata_apply(order->metadata, timed.record.bytes, err)) {
            return fail_at_record(timed.record, err);
        }
    }
    return true;
}

/* Reads until the records up to some time are all there, and says which time. */
static bool read_ahead(struct order *order, uint64_t *complete_ns, struct error *err)
{
    /* Sorting what is held must be repaid by as much that is new. */
    size_t enough = 2 * order->queue.count + 1;
    for (bool round_ended = false;;) {
        if (needs_survey(order) && !survey(order, err))
            return false;
        struct feed *feed = most_urgent_feed(order);
        order->at_end = !feed;
        if (!feed) {
            *complete_ns = UINT64_MAX;
            return true;
        }
        if (order->queue.count >= enough && (order->is_surveyed || !order->latest_ns)) {
            *complete_ns = earliest_to_come(feed);
            return true;
        }
        if (!read_some(order, feed, &round_ended, err))
            return false;
        if (round_ended) {
            *complete_ns = order->round_end_ns;
            order->round_end_ns = order->latest_ns;
            order->bytes_in_round = 0;
            return true;
        }
    }
}

static void drop_first(struct order *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        block_release(order->queue.items[i].record.block);
    order->queue.count -= count;
    if (count)
        memmove(order->queue.items, order->queue.items + count,
                order->queue.count * sizeof *order->queue.items);
    order->next = order->ready = 0;
}

bool order_next(struct order *order, const struct timed_record **next, struct error *err)
{
    while (order->next == order->ready && !order->at_end) {
        drop_first(order, order->ready);
        uint64_t complete_ns;
        if (!read_ahead(order, &complete_ns, err))
            return false;
        ARRAY_RADIX_SORT(order->queue);
        order->ready = ARRAY_RANK(order->queue, complete_ns);
    }
    *next = order->next < order->ready ? &order->queue.items[order->next++] : NULL;
    return true;
}

bool order_await_end(struct order *order, struct error *err)
{
    for (size_t i = 0; i < order->feeds.count; i++)
        if (!stream_await_end(order->feeds.items[i].stream, err))
            return false;
    return true;
}

bool order_lost_tail(const struct order *order)
{
    bool lost = false;
    for (size_t i = 0; i < order->feeds.count; i++)
        lost |= stream_lost_tail(order->feeds.items[i].stream);
    return lost;
}

void order_free(struct order *order)
{
    drop_first(order, order->queue.count);
    for (size_t i = 0; i < order->feeds.count; i++) {
        stream_free(order->feeds.items[i].stream);
        free(order->feeds.items[i].earliest_ns.items);
    }
    free(order->feeds.items);
    free(order->queue.items);
    free(order);
}
