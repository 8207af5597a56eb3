/* read/perf_data/order.h: the kernel's records of a recording, in the order of their times.
 *
 * Each CPU has its own buffer, so a sample may be written before the mapping that it needs. Records
 * are held back until no earlier one can follow. perf marks each round over the buffers, and all
 * that is older than the end of one round has come by the end of the next. Where there are no such
 * marks, a first pass over the file finds how early the rest of it can be. */
#ifndef READ_PERF_DATA_ORDER_H
#define READ_PERF_DATA_ORDER_H

#include "read/perf_data/metadata.h"
#include "read/perf_data/stream.h"

struct timed_record {
    uint64_t time_ns; /* 0 if it has none: it is not held back */
    struct record record;
    const struct event *event;
};

struct order;

/* Borrows the header, to which it hands the records that perf itself wrote. */
struct order *order_new(struct metadata *metadata);

/* Takes over the stream. Add all before the first order_next. */
void order_add_stream(struct order *order, struct stream *stream);

/* *next is NULL at the end. It lasts as a stream's record does. */
bool order_next(struct order *order, const struct timed_record **next, struct error *err);

/* As stream_await_end, of every stream. */
bool order_await_end(struct order *order, struct error *err);

/* As stream_lost_tail, of any stream. */
bool order_lost_tail(const struct order *order);

void order_free(struct order *order);

#endif
