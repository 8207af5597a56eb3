#include "harness.h"

#include <sys/mman.h>
#include <unistd.h>

#include "read/perf_script/frame_cache.h"

#define SMALL_CHUNK_BYTES 512 /* so that short inputs are cut into blocks too */

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_profile(const struct profile *profile)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < profile->rows.count; i++) {
        const struct row *row = &profile->rows.items[i];
        const struct stack *stack = &profile->stacks.items[row->stack];
        require(stack->depth >= 1 && stack->depth <= MAX_STACK_DEPTH &&
                row->context < profile->contexts.count);
        for (uint32_t level = 0; level < stack->depth; level++)
            require(stack->frames[level] < profile->frames.count &&
                    profile->frames.items[stack->frames[level]].name);
        samples += row->samples;
    }
    require(samples == input_samples_seen(profile->inputs.items));
}

void fuzz_reader(bool (*read)(struct reading *, struct error *), const uint8_t *data, size_t size)
{
    int fd = memfd_create("input", MFD_CLOEXEC);
    require(fd >= 0 && pwrite(fd, data, size, 0) == (ssize_t)size);

    atomic_uint_fast64_t progress = 0;
    struct read_options options = {.needs = NEED_COMMS | NEED_THREADS | NEED_LINES | NEED_INLINED |
                                            NEED_ADDRESSES,
                                   .threads = 1,
                                   .chunk_bytes = SMALL_CHUNK_BYTES,
                                   .progress_bytes = &progress};
    struct error err;
    struct profile *profile = profile_new(1);
    profile->inputs.items->path = "input";
    struct reader_thread thread = {collector_new(profile, &options.filter, options.needs, NULL)};
    struct reading reading = {
        &options, profile, profile->inputs.items, "", byte_stream_new(fd, &progress, &err),
        &thread,  1};

    collector_begin_input(thread.collector, 0);
    bool ok = reading.in && reading_run(&reading, read, &err);
    collector_end_input(thread.collector);
    collector_finish(thread.collector);
    if (ok && profile_finish(profile, &err))
        check_profile(profile);
    else
        require(err.message[0] != '\0');

    frame_cache_free(thread.frame_cache);
    byte_stream_free(reading.in);
    profile_free(profile);
}
