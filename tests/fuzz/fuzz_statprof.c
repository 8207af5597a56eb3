#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    statprof_recognize((struct span){(const char *)data, size});
    fuzz_reader(statprof_read, data, size);
    return 0;
}
