#include "analysis/handover/handover.h"

#include "engine/net/track.h"

// A subnet that fails later than this after a poke may well have failed anyway.
enum { HARM_CYCLES = 16 };

Handover *handover_new(const Piece *piece) {
    Handover *handover = NEW(Handover, 1);
    *handover = (Handover){piece, RAT_ZERO, store_new(piece->store),
                           .nets = NEW(NetPlan, piece->nets.count)};
    for (size_t n = 0; n < piece->nets.count; n++) {
        NetPlan *net = &handover->nets[n];
        net->subnets = subnets_performed(piece->nets.items[n]);
        net->plans = NEW(SubnetPlan, net->subnets.count);
        for (size_t i = 0; i < net->subnets.count; i++)
            net->plans[i] = (SubnetPlan){.fingerprint = fingerprint_of(net->subnets.items[i].net),
                                         .faithful = true};
    }
    return handover;
}

void handover_free(Handover *handover) {
    if (!handover)
        return;
    for (NetPlan *net = handover->nets; net < handover->nets + handover->piece->nets.count; net++) {
        for (size_t i = 0; i < net->subnets.count; i++)
            opening_free(&net->plans[i].opening);
        free(net->plans);
        subnets_free(&net->subnets);
    }
    free(handover->nets);
    store_free(handover->store);
    free(handover);
}

Performance *handover_perform(const Handover *handover) {
    Performance *performance = performance_new(handover->piece);
    for (size_t n = 0; n < handover->piece->nets.count; n++) {
        const NetPlan *net = &handover->nets[n];
        for (size_t i = 0; i < net->subnets.count; i++)
            if (net->plans[i].resumed)
                run_resume(performance_run(performance, n), i, &net->plans[i].opening,
                           net->plans[i].earlier);
    }
    return performance;
}

bool handover_warm_up(const Handover *handover, Performance *performance, Failure *failure) {
    const Piece *piece = handover->piece;
    bool hears_past = false;
    for (size_t n = 0; n < piece->nets.count; n++) {
        const NetPlan *net = &handover->nets[n];
        for (size_t i = 0; i < net->subnets.count; i++) {
            bool waits = handover->needs_past && net_is_fed(net->subnets.items[i].net);
            bool extended = net->plans[i].resumed && net->plans[i].earlier == EARLIER_LOOP;
            if (!waits && !subnet_catch_up(performance_run(performance, n), i,
                                           extended ? RAT_INVALID : handover->at, failure))
                return false;
            hears_past |= waits;
        }
    }
    for (size_t voice = 0; !hears_past && voice < piece->voices.count; voice++)
        performance_onsets(performance, voice, first_moment(handover->at),
                           &(Budget){.steps_left = QUERY_STEPS_MAX});
    return true;
}

typedef struct {
    Handover *handover;
    Run *from_top;      // the edited net's run since cycle 0
    const NetPlan *old; // NULL if the net is new
    RunState frozen;
} NetEdit;

// The old subnet that held this one's first node, which is the only one that can be the same.
static uint32_t old_counterpart(const NetEdit *edit, const Net *subnet) {
    if (!edit->old)
        return NO_INDEX;
    const Subnets *subnets = &edit->old->subnets;
    bool by_transition = subnet->transition_count > 0;
    uint32_t node = by_transition ? net_find_transition(subnets->whole, subnet->transitions[0].name)
                    : subnet->place_count > 0
                        ? net_find_place(subnets->whole, subnet->places[0].name)
                        : NO_INDEX;
    return node == NO_INDEX
               ? NO_INDEX
               : (by_transition ? subnets->of_transition : subnets->of_place)[node].subnet;
}

static void leave_alone(SubnetPlan *plan, const Net *subnet, const SubnetPlan *old,
                        const Opening *opening) {
    plan->fate = SUBNET_LEFT_ALONE;
    plan->faithful = old->faithful && !net_is_fed(subnet);
    plan->resumed = true;
    plan->earlier = plan->faithful                                 ? EARLIER_OWN
                    : old->resumed && old->earlier == EARLIER_LOOP ? EARLIER_LOOP
                                                                   : EARLIER_PAST;
    plan->opening.cursor.state = state_initial(subnet);
    cursor_assign(&plan->opening.cursor, &opening->cursor);
    VEC_ASSIGN(plan->opening.sounding, opening->sounding);
}

// Playing the edited subnet from cycle 0 gives every token the colour that it would have had, which
// is best, unless the new colours would have steered it somewhere else.
static bool replay_keeps_place(NetEdit *edit, size_t subnet, const Carried *carried) {
    const Marking *marking = &carried->opening.cursor.state.present;
    Opening replayed;
    if (!track_opening_at(run_track(edit->from_top, subnet), edit->handover->at,
                          edit->handover->store, &CATCH_UP, &replayed))
        return false;
    bool same = memcmp(replayed.cursor.state.present.counts, marking->counts,
                       marking->net->place_count * sizeof *marking->counts) == 0;
    opening_free(&replayed);
    return same;
}

static bool comes_to_rest(NetEdit *edit, size_t subnet) {
    Track *track = run_track(edit->from_top, subnet);
    track_search(track, RAT_INVALID, &(Budget){.steps_left = RUN_GLANCE_STEPS});
    const Lasso *lasso = track_lasso(track);
    if (lasso->kind == LASSO_LOOPS && !rat_valid(lasso->halted_at))
        return track_loop(track)->silent;
    return lasso->kind != LASSO_SEARCHING || rat_valid(lasso->halted_at);
}

void plan_from_top(const Handover *handover, SubnetPlan *plan, const Net *subnet) {
    State state = state_initial(subnet);
    state.now = handover->at;
    opening_free(&plan->opening);
    plan->opening = (Opening){.cursor = cursor_start(state)};
    plan->opening.cursor.next = net_first_instant(subnet, handover->at);
    plan->fate = SUBNET_STARTS_FROM_TOP;
    plan->faithful = false;
    plan->resumed = true;
    plan->earlier = EARLIER_LOOP;
}

static void plan_subnet(NetEdit *edit, const Net *subnet, size_t index, SubnetPlan *plan) {
    Handover *handover = edit->handover;
    uint32_t counterpart = old_counterpart(edit, subnet);
    const SubnetPlan *old =
        counterpart != NO_INDEX && edit->frozen.openings[counterpart].cursor.state.net
            ? &edit->old->plans[counterpart]
            : NULL;
    if (old && old->fingerprint.whole == plan->fingerprint.whole) {
        leave_alone(plan, subnet, old, &edit->frozen.openings[counterpart]);
        return;
    }
    Carried carried = edit->old
                          ? carried_gather(subnet, &edit->frozen, handover->at, handover->store)
                          : (Carried){0};
    bool same_shape = old && old->fingerprint.shape == plan->fingerprint.shape;
    plan->is_new = carried.places_in_common == 0;
    plan->fate = same_shape ? SUBNET_KEEPS_PLACE : SUBNET_CARRIED_OVER;
    if (same_shape && old->faithful && !net_is_fed(subnet) &&
        replay_keeps_place(edit, index, &carried)) {
        carried_free(&carried);
    } else if (same_shape || (edit->old && carried_fits(&carried))) {
        plan->opening = carried_resume(&carried, handover->store);
        if (same_shape)
            VEC_ASSIGN(plan->opening.cursor.state.route,
                       edit->frozen.openings[counterpart].cursor.state.route);
        plan->faithful = false;
        plan->resumed = true;
        plan->earlier = EARLIER_LOOP;
    } else {
        carried_free(&carried);
        plan->fate = SUBNET_JOINS_IN_PHASE;
        if (comes_to_rest(edit, index))
            plan_from_top(handover, plan, subnet);
    }
}

Handover *handover_edit(Playing playing, const Piece *piece, Rat at) {
    Handover *handover = handover_new(piece);
    Performance *from_top = performance_new(piece);
    handover->at = at;
    for (size_t n = 0; n < piece->nets.count; n++) {
        uint32_t old = piece_find_net(playing.handover->piece, piece->nets.items[n]->name);
        NetEdit edit = {.handover = handover, .from_top = performance_run(from_top, n)};
        if (old != NO_INDEX) {
            edit.old = &playing.handover->nets[old];
            edit.frozen = run_state_at(playing.performance, old, at, handover->store);
        }
        NetPlan *net = &handover->nets[n];
        for (size_t i = 0; i < net->subnets.count; i++)
            plan_subnet(&edit, net->subnets.items[i].net, i, &net->plans[i]);
        net->has_ended =
            n == piece->end_net && old != NO_INDEX &&
            rat_valid(run_ended_by(performance_run(playing.performance, old), at, &CATCH_UP));
        run_state_free(&edit.frozen);
    }
    performance_free(from_top);
    return handover;
}

void handover_settle(Handover *handover, const Performance *past) {
    // The trial reads real history throughout, since no loop is known yet.
    VEC(SubnetIndex) hopeful = {0};
    for (uint32_t n = 0; n < handover->piece->nets.count; n++) {
        for (uint32_t i = 0; i < handover->nets[n].subnets.count; i++) {
            SubnetPlan *plan = &handover->nets[n].plans[i];
            // Were it to halt again only at its next instant, the piece would play until then.
            if (handover->nets[n].has_ended && plan->fate == SUBNET_LEFT_ALONE)
                plan->opening.cursor.next = handover->at;
            if (plan->resumed && plan->earlier == EARLIER_LOOP) {
                VEC_PUSH(hopeful, (SubnetIndex){n, i});
                plan->earlier = EARLIER_PAST;
            }
        }
    }
    Performance *trial = handover_perform(handover);
    performance_set_past(trial, past);
    VEC_EACH (where, hopeful) {
        Track *track = run_track(performance_run(trial, where->subnet), where->index);
        track_search(track, RAT_INVALID, &(Budget){.steps_left = RUN_GLANCE_STEPS});
        SubnetPlan *plan = &handover->nets[where->subnet].plans[where->index];
        if (track_lasso(track)->kind == LASSO_LOOPS && !track_loop(track)->silent)
            plan->earlier = EARLIER_LOOP;
        if (plan->fate == SUBNET_POKED &&
            rat_less(track_frontier(track)->state.now, rat_add(handover->at, rat_int(HARM_CYCLES))))
            handover->harm = *track_fault(track);
    }
    performance_free(trial);
    VEC_FREE(hopeful);
    for (const NetPlan *net = handover->nets; net < handover->nets + handover->piece->nets.count;
         net++)
        for (size_t i = 0; i < net->subnets.count; i++)
            handover->needs_past |= net->plans[i].resumed && net->plans[i].earlier == EARLIER_PAST;
}
