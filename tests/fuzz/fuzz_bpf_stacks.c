#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bpf_stacks_recognize((struct span){(const char *)data, size});
    fuzz_reader(bpf_stacks_read, data, size);
    return 0;
}
