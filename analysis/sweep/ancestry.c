#include "analysis/sweep/ancestry.h"

uint32_t ancestry_add(Ancestry *ancestry, uint32_t parent, RouteStep step) {
    if (ancestry->unused == 0) {
        VEC_PUSH(ancestry->lineages, (Lineage){0});
        ancestry->unused = (uint32_t)ancestry->lineages.count;
    }
    Lineage *all = ancestry->lineages.items;
    uint32_t added = ancestry->unused - 1;
    ancestry->unused = all[added].parent;
    all[added] = (Lineage){parent, 1, step};
    if (parent != NO_INDEX)
        all[parent].holders++;
    return added;
}

void ancestry_release(Ancestry *ancestry, uint32_t lineage) {
    Lineage *all = ancestry->lineages.items;
    while (lineage != NO_INDEX && --all[lineage].holders == 0) {
        uint32_t parent = all[lineage].parent;
        all[lineage].parent = ancestry->unused;
        ancestry->unused = lineage + 1;
        lineage = parent;
    }
}

Route ancestry_route(const Ancestry *ancestry, uint32_t lineage) {
    const Lineage *all = ancestry->lineages.items;
    Route route = {0};
    for (; all[lineage].parent != NO_INDEX; lineage = all[lineage].parent)
        route_add(&route, all[lineage].step.transition, all[lineage].step.choice);
    for (size_t i = 0, j = route.steps.count; i + 1 < j; i++, j--) {
        RouteStep step = route.steps.items[i];
        route.steps.items[i] = route.steps.items[j - 1];
        route.steps.items[j - 1] = step;
    }
    return route;
}
