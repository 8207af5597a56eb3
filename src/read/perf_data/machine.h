/* read/perf_data/machine.h: the recorded machine's threads and address spaces, as records change
 * them. Apply the records in the order of their times. Not safe for concurrent use. */
#ifndef READ_PERF_DATA_MACHINE_H
#define READ_PERF_DATA_MACHINE_H

#include "read/perf_data/address_space.h"
#include "read/perf_data/order.h"

/* What a thread is at this moment. The spaces are borrowed until the next record is applied. */
struct thread_view {
    const char *comm;
    struct address_space *user, *kernel;
};

struct machine;

struct machine *machine_new(const struct metadata *metadata);
void machine_free(struct machine *machine);

/* Takes any record of the kernel's but a sample. */
bool machine_apply(struct machine *machine, const struct timed_record *timed, struct error *err);

struct thread_view machine_view(struct machine *machine, int32_t pid, int32_t tid,
                                uint64_t time_ns);

/* Whether any process has mapped memory for code that it generates. */
bool machine_has_jit_code(const struct machine *machine);

uint64_t machine_lost_events(const struct machine *machine);

#endif
