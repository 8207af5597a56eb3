/* read/perf_data/worker.h: the threads that turn a recording's samples into stacks of frames. */
#ifndef READ_PERF_DATA_WORKER_H
#define READ_PERF_DATA_WORKER_H

#include "read/perf_data/order.h"
#include "read/reader.h"

/* Hands every sample to the collector of one of the reading's threads. */
bool workers_run(struct reading *reading, const struct metadata *metadata, struct order *order,
                 struct error *err);

#endif
