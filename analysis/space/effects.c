#include "analysis/space/effects.h"

bool net_has_open_place(const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (place_is_open(&net->places[p]))
            return true;
    return false;
}

bool failure_is_fault(const Failure *failure, const Net *net) {
    bool on_net = failure->at.offset == net->at.offset && failure->at.length == net->at.length;
    return failure->failed && !on_net && !failure->undecidable;
}

bool net_is_plain(const Net *net) {
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (!net->transitions[t].plain)
            return false;
    return !net->coloured && !net_has_open_place(net);
}

static int compare_arcs(const void *a, const void *b) {
    const Arc *left = a, *right = b;
    return left->place != right->place ? COMPARE(left->place, right->place)
                                       : COMPARE(left->kind, right->kind);
}

// Arcs come in the order of their kinds, so an output is folded in last.
static void fold_arc(Effect *effect, const Arc *arc, int64_t capacity) {
    if (arc->kind == ARC_INPUT || arc->kind == ARC_READ)
        effect->least = MAX_OF(effect->least, arc->weight);
    if (arc->kind == ARC_INPUT)
        effect->change -= arc->weight;
    if (arc->kind == ARC_INHIBITOR)
        effect->most = MIN_OF(effect->most, arc->weight - 1);
    if (arc->kind == ARC_RESET) {
        effect->resets = true;
        effect->change = 0;
    }
    if (arc->kind != ARC_OUTPUT)
        return;
    effect->change += arc->weight;
    if (capacity != NO_CAPACITY && !effect->resets)
        effect->most = MIN_OF(effect->most, capacity - effect->change);
    else if (effect->change > capacity)
        effect->most = -1;
}

Effects effects_of_net(const Net *net) {
    Effects effects = {.first = NEW(size_t, net->transition_count + 1)};
    VEC_RESERVE(effects.all, 1);
    VEC(Arc) arcs = {0};
    for (uint32_t t = 0; t < net->transition_count; t++) {
        arcs.count = 0;
        VEC_APPEND(arcs, net->transitions[t].arcs, net->transitions[t].first_arc[ARC_KINDS]);
        VEC_SORT(arcs, compare_arcs);
        VEC_EACH (arc, arcs) {
            if (arc == arcs.items || arc[-1].place != arc->place)
                VEC_PUSH(effects.all, (Effect){.place = arc->place, .most = INT64_MAX});
            fold_arc(&VEC_LAST(effects.all), arc, net->places[arc->place].capacity);
        }
        effects.first[t + 1] = effects.all.count;
    }
    VEC_FREE(arcs);
    return effects;
}

void effects_free(Effects *effects) {
    VEC_FREE(effects->all);
    free(effects->first);
}

bool effects_allow(EffectList effects, const int64_t *counts) {
    VEC_EACH (effect, effects)
        if (counts[effect->place] < effect->least || counts[effect->place] > effect->most)
            return false;
    return true;
}
