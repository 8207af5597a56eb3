/* tests/fuzz/harness.h: what the fuzz targets share. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "read/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Gives the bytes to one reader, and aborts if what it makes of them is not a sound profile. */
void fuzz_reader(bool (*read)(struct reading *, struct error *), const uint8_t *data, size_t size);

#endif
