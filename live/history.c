#include "live/history.h"

static void forget_oldest(History *history) {
    Generation oldest = history->items[0];
    memmove(history->items, history->items + 1, --history->count * sizeof oldest);
    if (history->count > 0)
        performance_set_past(history->items[0].performance, NULL);
    performance_free(oldest.performance);
    version_release(oldest.version);
}

void history_add(History *history, Generation generation, bool needs_past) {
    version_hold(generation.version);
    if (needs_past && history->count > 0)
        performance_set_past(generation.performance, VEC_LAST(*history).performance);
    VEC_PUSH(*history, generation);
    while (history->count > (needs_past ? GENERATIONS_MAX : 1))
        forget_oldest(history);
}

void history_free(History *history) {
    while (history->count > 0)
        forget_oldest(history);
    VEC_FREE(*history);
}
