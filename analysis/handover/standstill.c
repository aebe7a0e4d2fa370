#include "analysis/handover/standstill.h"

#include "engine/net/track.h"

Standstill standstill_of(Performance *performance, size_t net, Rat time, Store *store) {
    Run *run = performance_run(performance, net);
    Standstill standstill = {run_parts(run), NEW(Opening, run_parts(run)->count)};
    for (size_t i = 0; i < standstill.parts->count; i++) {
        track_opening_at(run_track(run, i), time, store, &CATCH_UP, &standstill.openings[i]);
        track_release(run_track(run, i));
    }
    return standstill;
}

void standstill_free(Standstill *standstill) {
    for (size_t i = 0; standstill->parts && i < standstill->parts->count; i++)
        opening_free(&standstill->openings[i]);
    free(standstill->openings);
    *standstill = (Standstill){0};
}

bool standstill_is_whole(const Standstill *standstill) {
    for (size_t i = 0; i < standstill->parts->count; i++)
        if (!standstill->openings[i].cursor.state.net)
            return false;
    return true;
}

bool part_catch_up(Run *run, size_t part, Rat time, Failure *failure) {
    Budget budget = CATCH_UP;
    return track_search(run_track(run, part), time, &budget) ||
           failure_set(failure, run_net(run)->at,
                       "`%s` has no loop to skip ahead by, and following it that far passes the "
                       "limit of %d steps",
                       run_net(run)->name, RUN_FULL_STEPS);
}

static void add_part(State *whole, Stepper *stepper, const Part *part, const State *state) {
    marking_add_part(&whole->present, &state->present, part->places);
    marking_add_part(&whole->free, &state->free, part->places);
    for (uint32_t p = 0; p < part->net->place_count; p++)
        whole->claimed[part->places[p]] = state->claimed[p];
    for (uint32_t t = 0; t < part->net->transition_count; t++) {
        whole->busy[part->transitions[t]] = state->busy[t];
        whole->last_fired[part->transitions[t]] = state->last_fired[t];
    }
    whole->stamps = MAX_OF(whole->stamps, state->stamps);
    VEC_EACH (due, state->dues) {
        VEC_PUSH(stepper->deferred, *due);
        VEC_LAST(stepper->deferred).index =
            (due->kind >= DUE_FINISH ? part->transitions : part->places)[due->index];
    }
}

State standstill_state(const Standstill *standstill, Rat time, Store *store) {
    const Net *net = standstill->parts->whole;
    State whole = state_initial(net);
    Stepper stepper = {.binder = {.net = net, .store = store}};
    for (uint32_t p = 0; p < net->place_count; p++) {
        marking_clear(&whole.present, p);
        marking_clear(&whole.free, p);
    }
    for (size_t i = 0; i < standstill->parts->count; i++)
        if (standstill->openings[i].cursor.state.net)
            add_part(&whole, &stepper, &standstill->parts->items[i],
                     &standstill->openings[i].cursor.state);
    state_end_round(&whole, &stepper);
    state_advance(&whole, &stepper, net_first_instant(net, time));
    stepper_free(&stepper);
    return whole;
}
