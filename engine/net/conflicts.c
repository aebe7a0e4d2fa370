#include "engine/net/conflicts.h"

#include "engine/base/union_find.h"
#include "engine/net/enabling.h"

typedef struct {
    const Arc *arc;
    uint32_t turn;
} ArcUse;

static int by_place(const void *left, const void *right) {
    return COMPARE(((const ArcUse *)left)->arc->place, ((const ArcUse *)right)->arc->place);
}

static void join_uses(uint32_t *groups, const ArcUse *uses, size_t count, bool takers,
                      bool givers) {
    const ArcUse *first = NULL;
    for (const ArcUse *use = uses; use < uses + count; use++) {
        if (!(use->arc->kind == ARC_OUTPUT ? givers : takers))
            continue;
        first = first ? first : use;
        sets_join(groups, first->turn, use->turn);
    }
}

static void join_at_place(const State *state, uint32_t *groups, const ArcUse *uses, size_t count) {
    uint32_t index = uses->arc->place;
    const Place *place = &state->net->places[index];
    __int128 wanted = 0, load = (__int128)state->free.counts[index] + state->claimed[index];
    for (const ArcUse *use = uses; use < uses + count; use++) {
        if (use->arc->kind == ARC_OUTPUT)
            load += use->arc->weight;
        else
            wanted += use->arc->kind == ARC_RESET ? TOKENS_MAX : use->arc->weight;
    }
    if (load > place->capacity)
        join_uses(groups, uses, count, true, true);
    if (wanted > state->free.counts[index] || place->fifo ||
        marking_run_count(&state->free, index) > 1)
        join_uses(groups, uses, count, true, false);
    // A controller must know each state that a run can be in, down to the order of unread colours.
    if (place->coloured && (place->colours_read || state->net->controller))
        join_uses(groups, uses, count, false, true);
}

uint32_t *conflict_sets(const State *state, const Stepper *stepper) {
    uint32_t turn_count = (uint32_t)stepper->turns.count, *groups = sets_new(turn_count);
    VEC(ArcUse) uses = {0};
    for (uint32_t turn = 0; turn < turn_count; turn++) {
        const Transition *transition =
            &state->net->transitions[stepper->turns.items[turn].transition];
        for (const Arc *arc = transition->arcs;
             arc < transition->arcs + transition->first_arc[ARC_KINDS]; arc++)
            if ((arc->kind == ARC_INPUT || arc->kind == ARC_RESET || arc->kind == ARC_OUTPUT) &&
                !arc_is_outside(&stepper->binder, arc))
                VEC_PUSH(uses, (ArcUse){arc, turn});
        if (state->net->rules.timing == TIMING_EVENT)
            groups[turn] = 0;
    }
    VEC_SORT(uses, by_place);
    for (size_t first = 0, end = 0; first < uses.count; first = end) {
        while (end < uses.count && by_place(&uses.items[first], &uses.items[end]) == 0)
            end++;
        join_at_place(state, groups, &uses.items[first], end - first);
    }
    for (uint32_t turn = 0; turn < turn_count; turn++)
        groups[turn] = sets_find(groups, turn);
    VEC_FREE(uses);
    return groups;
}
