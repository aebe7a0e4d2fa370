#include "engine/net/neighbours.h"

Neighbours neighbours_of_places(const Net *net, unsigned kinds) {
    uint32_t *first = NEW(uint32_t, (size_t)net->place_count + 1);
    for (uint32_t t = 0; t < net->transition_count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_KINDS]; i++)
            first[net->transitions[t].arcs[i].place] +=
                (kinds >> net->transitions[t].arcs[i].kind) & 1;
    for (uint32_t p = 0; p < net->place_count; p++)
        first[p + 1] += first[p];
    // Each entry is now its list's end, and filling backwards leaves it at the start.
    uint32_t *transitions = NEW(uint32_t, first[net->place_count]);
    for (uint32_t t = net->transition_count; t-- > 0;) {
        const Arc *arcs = net->transitions[t].arcs;
        for (const Arc *arc = arcs; arc < arcs + net->transitions[t].first_arc[ARC_KINDS]; arc++)
            if ((kinds >> arc->kind) & 1)
                transitions[--first[arc->place]] = t;
    }
    return (Neighbours){first, transitions};
}

void neighbours_free(Neighbours *neighbours) {
    free(neighbours->first);
    free(neighbours->transitions);
    *neighbours = (Neighbours){0};
}
