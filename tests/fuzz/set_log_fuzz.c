// The log of a set.
#include "app/live/set_log.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text log = fuzz_text(bytes, size);
    LoggedSet set;
    if (logged_set_read(&set, fuzz_file(&log)))
        source_load(&set.source, &set.arguments, NULL, 0);
    logged_set_free(&set);
    VEC_FREE(log);
    return 0;
}
