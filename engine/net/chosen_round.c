#include "engine/net/chosen_round.h"

#include "engine/base/hash.h"
#include "engine/net/agenda.h"
#include "engine/net/outcomes.h"

// Fires those transitions in order, or with none lets the policy choose.
static bool play(State *state, Stepper *stepper, const Indices *order) {
    if (order->count == 0)
        return state_round(state, stepper);
    bool fired = false;
    VEC_EACH (transition, *order)
        fired |= state_try(state, stepper, *transition);
    state_end_round(state, stepper);
    return fired && !stepper_failure(stepper)->failed;
}

static void take_steered_turns(State *state, Indices *order) {
    while (state->route.count > 0) {
        const SteeredTurn *turn = &VEC_LAST(state->route);
        int when = rat_compare(turn->at, state->now);
        if (when == 0)
            when = COMPARE(turn->round, state->round);
        if (when > 0)
            return;
        if (when == 0)
            VEC_PUSH(*order, turn->transition);
        state->route.count--;
    }
}

// Plays the round, and returns whether the rules allow it. The state that the rules see comes once
// time has moved on, so its timers are worked out ahead and wound back to now.
static bool play_observed(State *state, Stepper *stepper, const Indices *order, bool *fired) {
    size_t first = stepper->fired.count;
    *fired = play(state, stepper, order);
    if (stepper_failure(stepper)->failed || (!*fired && state->dues.count == 0))
        return true;
    size_t touched = stepper->touched.count;
    State *after = stepper_scratch(stepper, 1, state);
    Observation seen =
        monitor_move_on(after, stepper, stepper->fired.items + first, stepper->fired.count - first);
    stepper->touched.count = touched;
    for (uint32_t i = 0; i < state->net->controller->rule_count; i++)
        state->timers[i] = rat_add(after->timers[i], rat_sub(after->now, state->now));
    return !seen.broken && monitor_is_winning(after, stepper);
}

typedef struct {
    Indices transitions, ends;
} Orders;

static bool note_order(void *context, const Outcome *outcome) {
    Orders *orders = context;
    for (size_t i = 0; i < outcome->fired_count; i++)
        VEC_PUSH(orders->transitions, outcome->fired[i].transition);
    VEC_PUSH(orders->ends, (uint32_t)orders->transitions.count);
    return true;
}

// Draws among the allowed outcomes by their odds. Together with the first draw, which was free,
// that gives each of them its own chance divided by the chance of any.
static void draw_again(const State *state, Stepper *stepper, Indices *order) {
    Orders orders = {0};
    Chances chances = {0};
    order->count = 0;
    if (outcomes_weigh(state, stepper, note_order, &orders, &chances) && chances.count > 0) {
        double left = (double)(hash_mix(agenda_round_hash(state), 0) >> 11) * 0x1p-53;
        size_t drawn = 0;
        while (drawn + 1 < chances.count && (left -= chances.items[drawn]) >= 0)
            drawn++;
        uint32_t first = drawn > 0 ? orders.ends.items[drawn - 1] : 0;
        VEC_APPEND(*order, orders.transitions.items + first, orders.ends.items[drawn] - first);
    }
    // Only a poke can lead to a race that is too large to list, and the music must go on.
    stepper->binder.budget.failure.failed = false;
    VEC_FREE(orders.transitions);
    VEC_FREE(orders.ends);
    VEC_FREE(chances);
}

static bool play_kept(State *state, Stepper *stepper, Indices *order) {
    size_t first = stepper->fired.count, touched = stepper->touched.count;
    const State *before = stepper_scratch(stepper, 0, state);
    bool fired, steered = order->count > 0;
    if (play_observed(state, stepper, order, &fired) || steered || !fired)
        return fired;
    state_assign(state, before);
    stepper->fired.count = first;
    stepper->touched.count = touched;
    draw_again(state, stepper, order);
    play_observed(state, stepper, order, &fired);
    return fired;
}

bool chosen_round(State *state, Stepper *stepper) {
    if (!state->net->controller && state->route.count == 0)
        return state_round(state, stepper);
    Indices order = {0};
    take_steered_turns(state, &order);
    bool fired =
        state->net->controller ? play_kept(state, stepper, &order) : play(state, stepper, &order);
    VEC_FREE(order);
    return fired;
}
