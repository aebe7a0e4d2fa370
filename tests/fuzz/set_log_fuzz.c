// The log of a set.
#include "fuzz/fuzz.h"
#include "live/set_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text log = fuzz_text(bytes, size);
    LoggedSet set;
    Text messages = {0};
    if (logged_set_parse(&set, "input", &log, &messages))
        source_compile(&set.source, &set.options, &messages);
    VEC_FREE(messages);
    logged_set_free(&set);
    VEC_FREE(log);
    return 0;
}
