#include "analysis/handover/run_state.h"

#include "engine/net/track.h"

RunState run_state_at(Performance *performance, size_t net, Rat time, Store *store) {
    Run *run = performance_run(performance, net);
    RunState frozen = {run_subnets(run), NEW(Opening, run_subnets(run)->count)};
    for (size_t i = 0; i < frozen.subnets->count; i++) {
        track_opening_at(run_track(run, i), time, store, &CATCH_UP, &frozen.openings[i]);
        track_release(run_track(run, i));
    }
    return frozen;
}

void run_state_free(RunState *frozen) {
    for (size_t i = 0; frozen->subnets && i < frozen->subnets->count; i++)
        opening_free(&frozen->openings[i]);
    free(frozen->openings);
    *frozen = (RunState){0};
}

bool run_state_is_whole(const RunState *frozen) {
    for (size_t i = 0; i < frozen->subnets->count; i++)
        if (!frozen->openings[i].cursor.state.net)
            return false;
    return true;
}

bool subnet_catch_up(Run *run, size_t subnet, Rat time, Failure *failure) {
    Budget budget = CATCH_UP;
    return track_search(run_track(run, subnet), time, &budget) ||
           failure_set(failure, run_net(run)->at,
                       "`%s` has no loop to skip ahead by, and following it that far passes the "
                       "limit of %d steps",
                       run_net(run)->name, RUN_FULL_STEPS);
}

static void add_subnet(State *whole, Stepper *stepper, const Subnet *subnet, const State *state) {
    marking_add_subnet(&whole->present, &state->present, subnet->places);
    marking_add_subnet(&whole->free, &state->free, subnet->places);
    for (uint32_t p = 0; p < subnet->net->place_count; p++)
        whole->claimed[subnet->places[p]] = state->claimed[p];
    for (uint32_t t = 0; t < subnet->net->transition_count; t++) {
        whole->busy[subnet->transitions[t]] = state->busy[t];
        whole->last_fired[subnet->transitions[t]] = state->last_fired[t];
    }
    whole->stamps = MAX_OF(whole->stamps, state->stamps);
    if (whole->timers)
        memcpy(whole->timers, state->timers, whole->net->controller->rule_count * sizeof(Rat));
    VEC_EACH (turn, state->route)
        VEC_PUSH(whole->route,
                 (SteeredTurn){turn->at, turn->round, subnet->transitions[turn->transition]});
    VEC_EACH (due, state->dues) {
        VEC_PUSH(stepper->deferred, *due);
        VEC_LAST(stepper->deferred).index =
            (due->kind >= DUE_FINISH ? subnet->transitions : subnet->places)[due->index];
    }
}

State run_state_joined(const RunState *frozen, Rat time, Store *store) {
    const Net *net = frozen->subnets->whole;
    State whole = state_initial(net);
    Stepper stepper = {.binder = {.net = net, .store = store}};
    for (uint32_t p = 0; p < net->place_count; p++) {
        marking_clear(&whole.present, p);
        marking_clear(&whole.free, p);
    }
    for (size_t i = 0; i < frozen->subnets->count; i++)
        if (frozen->openings[i].cursor.state.net)
            add_subnet(&whole, &stepper, &frozen->subnets->items[i],
                       &frozen->openings[i].cursor.state);
    state_end_round(&whole, &stepper);
    whole.now = time;
    state_advance(&whole, &stepper, net_first_instant(net, time));
    stepper_free(&stepper);
    return whole;
}
