#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    folded_recognize((struct span){(const char *)data, size});
    fuzz_reader(folded_read, data, size);
    return 0;
}
