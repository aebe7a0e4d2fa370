// PNML and CPN Tools files.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_source("input.pnml", fuzz_text(bytes, size),
                (const char *[]){size % 2 ? "--count" : "--sound", NULL});
    return 0;
}
