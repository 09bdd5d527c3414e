// Where libFuzzer comes in.
#include "fuzz.h"

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one((BwStr){(const char *)data, size}, (unsigned)(size % FUZZ_VARIANTS));
    return 0;
}
