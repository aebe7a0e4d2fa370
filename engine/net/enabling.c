#include "engine/net/enabling.h"

static bool overfills(const Net *net, const Transition *transition, uint32_t place, Supply supply) {
    if (net->places[place].capacity == NO_CAPACITY)
        return false;
    int64_t load = supply.free->counts[place];
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
        const Arc *arc = &transition->arcs[i];
        if (arc->place != place)
            continue;
        if (arc->kind == ARC_RESET)
            load = 0;
        else
            load += arc->kind == ARC_OUTPUT  ? arc->weight
                    : arc->kind == ARC_INPUT ? -arc->weight
                                             : 0;
    }
    return load + (supply.claimed ? supply.claimed[place] : 0) > net->places[place].capacity;
}

bool arc_blocks(const Net *net, const Transition *transition, const Arc *arc, Supply supply) {
    switch (arc->kind) {
    case ARC_INPUT:
        // Tokens leave a front arc's place in order, so if any is taken or held, the front one is.
        return supply.free->counts[arc->place] <
               (arc->front ? MAX_OF(supply.present->counts[arc->place], 1) : arc->weight);
    case ARC_READ:
        return supply.present->counts[arc->place] < arc->weight;
    case ARC_INHIBITOR:
        return !arc->colour && supply.present->counts[arc->place] >= arc->weight;
    case ARC_OUTPUT:
        return overfills(net, transition, arc->place, supply);
    default:
        return false;
    }
}

const Arc *arc_lacking_tokens(const Binder *binder, const Transition *transition, Supply supply) {
    for (const Arc *arc = transition->arcs;
         arc < transition->arcs + transition->first_arc[ARC_INHIBITOR]; arc++)
        if ((arc->kind == ARC_INPUT ? supply.free : supply.present)->counts[arc->place] <
                arc->weight &&
            !arc_is_outside(binder, arc))
            return arc;
    return NULL;
}

bool counts_allow(const Binder *binder, const Transition *transition, Supply supply,
                  bool *needs_outside) {
    *needs_outside = false;
    for (const Arc *arc = transition->arcs;
         arc < transition->arcs + transition->first_arc[ARC_KINDS]; arc++) {
        if (!arc_is_outside(binder, arc)) {
            if (arc_blocks(binder->net, transition, arc, supply))
                return false;
            continue;
        }
        int64_t capacity = binder->net->places[arc->place].capacity;
        if (arc_outgrows_place(binder->net, arc))
            return false;
        *needs_outside |=
            arc->kind <= ARC_INHIBITOR || (arc->kind == ARC_OUTPUT && capacity != NO_CAPACITY);
    }
    return true;
}

// A feed only ever adds tokens, so what is too full already stays so.
static bool is_shut_by_feed(const Net *net, const Transition *transition, Supply supply) {
    for (const Arc *arc = transition->arcs + transition->first_arc[ARC_INHIBITOR];
         arc < transition->arcs + transition->first_arc[ARC_KINDS]; arc++)
        if (!net->places[arc->place].input && arc_blocks(net, transition, arc, supply))
            return true;
    return false;
}

bool binding_awaits_outside(Binder *binder, const Marking *marking) {
    Binder explorer = {.net = binder->net, .store = binder->store, .exploring = true};
    Supply supply = {marking, marking, NULL};
    bool awaits = false;
    for (uint32_t t = 0; !awaits && t < binder->net->transition_count; t++) {
        const Binding *binding = binding_oldest(&explorer, t, supply);
        awaits = explorer.budget.failure.failed ||
                 (binding && binding->needs_outside &&
                  !is_shut_by_feed(binder->net, &binder->net->transitions[t], supply));
    }
    binder_free(&explorer);
    return awaits;
}
