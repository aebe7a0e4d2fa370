#include "app/live/lineage.h"

static void forget_oldest(Lineage *lineage) {
    Generation oldest = lineage->items[0];
    memmove(lineage->items, lineage->items + 1, --lineage->count * sizeof oldest);
    if (lineage->count > 0)
        performance_set_past(lineage->items[0].performance, NULL);
    performance_free(oldest.performance);
    edition_release(oldest.edition);
}

void lineage_add(Lineage *lineage, Generation generation, bool needs_past) {
    edition_hold(generation.edition);
    if (needs_past && lineage->count > 0)
        performance_set_past(generation.performance, VEC_LAST(*lineage).performance);
    VEC_PUSH(*lineage, generation);
    while (lineage->count > (needs_past ? GENERATIONS_MAX : 1))
        forget_oldest(lineage);
}

void lineage_free(Lineage *lineage) {
    while (lineage->count > 0)
        forget_oldest(lineage);
    VEC_FREE(*lineage);
}
