#include "analysis/clusters.h"

#include "analysis/space/coverability.h"
#include "analysis/space/effects.h"
#include "engine/base/union_find.h"

// A cluster goes by the number of its first transition.
struct Clusters {
    uint32_t *of_transition, *sizes, *enabled;
    Indices chosen;
};

static bool is_monotone(const Net *net) {
    bool *rigid = cover_rigid_places(net), monotone = net_is_plain(net);
    for (uint32_t p = 0; p < net->place_count; p++)
        monotone &= !rigid[p];
    free(rigid);
    return monotone;
}

Clusters *clusters_new(const Net *net) {
    if (!is_monotone(net))
        return NULL;
    uint32_t count = net->transition_count;
    Clusters *clusters = NEW(Clusters, 1);
    uint32_t *sets = clusters->of_transition = sets_new((size_t)count + net->place_count);
    clusters->sizes = NEW(uint32_t, count);
    clusters->enabled = NEW(uint32_t, count);
    for (uint32_t t = 0; t < count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_INHIBITOR]; i++)
            sets_join(sets, t, count + net->transitions[t].arcs[i].place);
    for (uint32_t t = 0; t < count; t++) {
        sets[t] = sets_find(sets, t);
        clusters->sizes[sets[t]]++;
    }
    return clusters;
}

void clusters_free(Clusters *clusters) {
    if (!clusters)
        return;
    free(clusters->of_transition);
    free(clusters->sizes);
    free(clusters->enabled);
    VEC_FREE(clusters->chosen);
    free(clusters);
}

// Always the first that is whole, so that one branch is finished before the next is begun.
static IndexSlice choose(void *context, const int64_t *counts, IndexSlice enabled) {
    (void)counts;
    Clusters *clusters = context;
    uint32_t first = NO_INDEX;
    VEC_EACH (t, enabled) {
        uint32_t cluster = clusters->of_transition[*t];
        if (++clusters->enabled[cluster] == clusters->sizes[cluster])
            first = MIN_OF(first, cluster);
    }
    clusters->chosen.count = 0;
    VEC_EACH (t, enabled) {
        clusters->enabled[clusters->of_transition[*t]] = 0;
        if (first == NO_INDEX || clusters->of_transition[*t] == first)
            VEC_PUSH(clusters->chosen, *t);
    }
    return (IndexSlice){clusters->chosen.items, clusters->chosen.count};
}

Chooser clusters_chooser(Clusters *clusters) {
    return (Chooser){choose, clusters};
}
