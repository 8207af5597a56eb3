/* Seeds: testdata/perf-data/. Run it from the project's root, where it finds their binaries. */
#include "harness.h"

/* A recording names files and may call for perf, so it is given only the stored files, and no PATH.
 */
static bool read_confined(struct reading *reading, struct error *err)
{
    if (!perf_data_recognize(byte_stream_head(reading->in)))
        return fail(err, "not a recording");
    struct read_options options = *reading->options;
    options.symfs = "testdata/perf-data/root";
    options.kallsyms = "/dev/null";
    struct reading confined = *reading;
    confined.options = &options;
    return perf_data_read(&confined, err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    setenv("PATH", "/nonexistent", 1);
    fuzz_reader(read_confined, data, size);
    return 0;
}
