// Mini-notation, as sounds and as an argument.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text mini = fuzz_text(bytes, size), piece = {0};
    text_format(&piece, size % 2 ? "s(\"%s\")" : "note(\"%s\").add(1)", text_string(&mini));
    fuzz_source(NULL, piece, (const char *[]){"--count", NULL});
    VEC_FREE(mini);
    return 0;
}
