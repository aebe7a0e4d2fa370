// Shows from the arcs alone that a net never dies. A trap is a set of places that cannot be
// emptied, because whatever takes from it gives to it. If one is marked, and a token in any of its
// places is all that some transition needs, then something can always fire, in either view.
#include "analysis/methods.h"
#include "engine/net/enabling.h"

typedef enum { NEEDS_NOTHING, NEEDS_ONE_TOKEN, NEEDS_MORE } Need;

// Arcs on open places do not count: a net that waits for them is not dead.
static Need need_of(const Net *net, const Transition *transition, uint32_t *place) {
    if (transition->settings.guard)
        return NEEDS_MORE;
    *place = NO_INDEX;
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
        const Arc *arc = &transition->arcs[i];
        if (arc_outgrows_place(net, arc))
            return NEEDS_MORE;
        if (arc->kind == ARC_RESET || arc->kind == ARC_COUNT ||
            place_is_open(&net->places[arc->place]) ||
            (arc->kind == ARC_OUTPUT && net->places[arc->place].capacity == NO_CAPACITY))
            continue;
        if (arc->kind > ARC_READ || arc->weight != 1 || *place != NO_INDEX ||
            (arc->colour && arc->colour->kind != EXPR_SLOT))
            return NEEDS_MORE;
        *place = arc->place;
    }
    return *place == NO_INDEX ? NEEDS_NOTHING : NEEDS_ONE_TOKEN;
}

static void drop_inputs(const Transition *transition, bool *in_trap, Indices *dropped) {
    for (uint32_t i = 0; i < transition->first_arc[ARC_OUTPUT]; i++) {
        const Arc *arc = &transition->arcs[i];
        if ((arc->kind == ARC_INPUT || arc->kind == ARC_RESET) && in_trap[arc->place]) {
            in_trap[arc->place] = false;
            VEC_PUSH(*dropped, arc->place);
        }
    }
}

void shrink_to_trap(const Net *net, bool *in_trap) {
    Neighbours givers = neighbours_of_places(net, 1U << ARC_OUTPUT);
    uint32_t *gifts = NEW(uint32_t, net->transition_count);
    Indices dropped = {0};
    for (uint32_t t = 0; t < net->transition_count; t++)
        ARCS_EACH (arc, &net->transitions[t], ARC_OUTPUT)
            gifts[t] += in_trap[arc->place];
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (gifts[t] == 0)
            drop_inputs(&net->transitions[t], in_trap, &dropped);
    while (dropped.count > 0) {
        IndexSlice affected = neighbours_at(&givers, dropped.items[--dropped.count]);
        VEC_EACH (t, affected)
            if (--gifts[*t] == 0)
                drop_inputs(&net->transitions[*t], in_trap, &dropped);
    }
    VEC_FREE(dropped);
    free(gifts);
    neighbours_free(&givers);
}

static bool never_dies(const Search *search) {
    const Net *net = search->net;
    bool *in_trap = NEW(bool, net->place_count), alive = false;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        uint32_t place = NO_INDEX;
        Need need = need_of(net, &net->transitions[t], &place);
        alive |= need == NEEDS_NOTHING;
        if (need == NEEDS_ONE_TOKEN)
            in_trap[place] = true;
    }
    shrink_to_trap(net, in_trap);
    for (uint32_t p = 0; p < net->place_count; p++)
        alive |= in_trap[p] &&
                 (search->start ? search->start->free.counts[p] : net->places[p].initial_count) > 0;
    free(in_trap);
    return alive;
}

bool decide_by_traps(const Question *question, Verdict *verdict) {
    Reach reach = reach_of(question->formula);
    // In a typed net an arc may give nothing, and a variable may refuse a token.
    if (question->search.net->rules.model || !reach_is_deadlock(reach) ||
        !never_dies(&question->search))
        return false;
    verdict->answer = answer_not(reach.if_found);
    return true;
}
