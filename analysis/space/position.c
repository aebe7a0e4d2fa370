#include "analysis/space/position.h"

#include "analysis/space/effects.h"
#include "engine/net/outcomes.h"
#include "engine/net/regions.h"
#include "engine/net/synthesis.h"

NetPosition position_new(const Search *search) {
    const Net *net = search->net;
    NetPosition position = {
        .view = search->view,
        .state = state_initial(net),
        .next = state_initial(net),
        .stepper.binder = {.net = net, .store = search->store, .exploring = true},
    };
    if (search->view == VIEW_PLAYED && net->rules.timing == TIMING_TIMED && net_has_open_place(net))
        position.unit = region_unit(net);
    if (search->start)
        view_assign(search->view, &position.state, search->start);
    if (search->start && search_is_controlled(search))
        controller_extend(&position.stepper,
                          &(Cursor){.state = position.state, .next = position.state.now});
    for (uint32_t p = 0; search->view == VIEW_ORDERS && p < net->place_count; p++)
        marking_sort(&position.state.present, p);
    return position;
}

void position_free(NetPosition *position) {
    state_free(&position->state);
    state_free(&position->next);
    stepper_free(&position->stepper);
    VEC_FREE(position->fired);
    VEC_FREE(position->chosen.taken);
    VEC_FREE(position->chosen.discarded);
    VEC_FREE(position->chosen.given);
    VEC_FREE(position->chosen_slots);
}

typedef struct {
    NetPosition *position;
    MoveVisitor visit;
    void *context;
    uint32_t choice;
} MoveRelay;

static bool relay_binding(void *context, const Binding *binding) {
    MoveRelay *relay = context;
    State *next = &relay->position->next;
    marking_assign(&next->present, &relay->position->state.present);
    binding_apply(binding, &next->present);
    return relay->visit(
        relay->context,
        &(NetMove){next, {&binding->transition, 1}, relay->choice++, binding, false});
}

bool position_centre(NetPosition *position, State *state) {
    return region_centre(state, position->unit) ||
           failure_undecidable(&position->stepper.binder.budget.failure, state->net->at,
                               "a time in this net is too large or too fine to keep exactly");
}

static bool regions_stay_exact(NetPosition *position, const Outcome *outcome) {
    bool odd = position->met_odd_duration, region = position->met_region || outcome->by_region;
    for (size_t i = 0; i < outcome->fired_count; i++) {
        Span span = outcome->fired[i].span;
        odd |= rat_div(rat_sub(span.end, span.begin), position->unit).den != 1;
    }
    if (odd && region)
        return failure_undecidable(
            &position->stepper.binder.budget.failure, outcome->after->net->at,
            "tokens may come from outside at any time, which can be searched only "
            "if each computed duration is a multiple of %s",
            rat_text(position->unit).text);
    position->met_odd_duration = odd;
    position->met_region = region;
    return true;
}

static bool relay_outcome(void *context, const Outcome *outcome) {
    MoveRelay *relay = context;
    if (relay->position->unit.num > 0 && !regions_stay_exact(relay->position, outcome))
        return false;
    Indices *fired = &relay->position->fired;
    fired->count = 0;
    for (size_t i = 0; i < outcome->fired_count; i++)
        VEC_PUSH(*fired, outcome->fired[i].transition);
    return relay->visit(relay->context, &(NetMove){outcome->after,
                                                   {fired->items, fired->count},
                                                   relay->choice++,
                                                   NULL,
                                                   outcome->by_region});
}

bool position_each_move(NetPosition *position, MoveVisitor visit, void *context) {
    MoveRelay relay = {position, visit, context, 0};
    if (position->view == VIEW_PLAYED)
        return outcomes_each(&position->state, &position->stepper, relay_outcome, &relay);
    for (uint32_t t = 0; t < position->state.net->transition_count; t++) {
        relay.choice = 0;
        if (!binding_each(&position->stepper.binder, t, &position->state.present, relay_binding,
                          &relay))
            return false;
    }
    return true;
}

static bool keep_if_chosen(void *context, const Binding *binding) {
    MoveRelay *relay = context;
    if (relay->choice-- > 0)
        return true;
    NetPosition *position = relay->position;
    Binding *chosen = &position->chosen;
    position->chosen_slots.count = 0;
    VEC_APPEND(position->chosen_slots, binding->slots,
               position->state.net->transitions[binding->transition].settings.slot_count);
    chosen->transition = binding->transition;
    chosen->aged = binding->aged;
    chosen->slots = position->chosen_slots.items;
    VEC_ASSIGN(chosen->taken, binding->taken);
    VEC_ASSIGN(chosen->discarded, binding->discarded);
    VEC_ASSIGN(chosen->given, binding->given);
    return false;
}

const Binding *position_binding(NetPosition *position, uint32_t transition, uint32_t choice) {
    position->chosen.transition = NO_INDEX;
    binding_each(&position->stepper.binder, transition, &position->state.present, keep_if_chosen,
                 &(MoveRelay){.position = position, .choice = choice});
    return position->chosen.transition == transition ? &position->chosen : NULL;
}

bool position_enables(NetPosition *position, uint32_t transition) {
    const State *state = &position->state;
    return binding_exists(&position->stepper.binder, transition,
                          (Supply){&state->free, &state->present, state->claimed});
}

void view_assign(View view, State *state, const State *source) {
    if (view == VIEW_PLAYED)
        state_assign(state, source);
    else
        marking_assign(&state->present, &source->present);
}

void view_encode(View view, const State *state, Bytes *out) {
    if (view == VIEW_PLAYED)
        state_encode(state, out);
    else
        marking_encode(&state->present, out);
}

void view_decode(View view, State *state, const uint8_t *bytes) {
    if (view == VIEW_PLAYED)
        state_decode(state, bytes);
    else
        marking_decode(&state->present, bytes);
}
