// The framing of an editor's messages.
#include "app/lsp/wire.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text input = fuzz_text(bytes, size), body = {0};
    if (!freopen(fuzz_file(&input), "rb", stdin))
        abort();
    while (wire_read(&body) != WIRE_CLOSED)
        json_decref(json_of_text(text_string(&body)));
    VEC_FREE(body);
    VEC_FREE(input);
    return 0;
}
