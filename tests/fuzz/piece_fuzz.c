// The notation, and what the engine and the checker make of whatever loads.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_source(NULL, fuzz_text(bytes, size),
                (const char *[]){"--deadlock", "--under", size % 2 ? "orders" : "played", NULL});
    return 0;
}
