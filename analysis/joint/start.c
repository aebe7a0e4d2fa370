#include "analysis/joint/start.h"

#include "analysis/handover/run_state.h"
#include "analysis/joint/hearing.h"
#include "engine/net/synthesis.h"

// The tokens that were fed since the last grid line.
static void take_up_feeds(Joint *joint, Member *member, const RunState *frozen, MemberState *own) {
    Feeder feeder = performance_feeder(joint->performance, member->index);
    VEC(Arrival) arrivals = {0};
    FedTokens tokens = {0};
    VEC_EACH (feed, member->feeds) {
        const Cursor *cursor =
            &frozen->openings[frozen->subnets->of_place[feed->index].subnet].cursor;
        tokens.count = 0;
        feeder.onsets(feeder.context, member->net->places[feed->index].feed,
                      (Span){cursor->fed_from, joint->search.from}, joint->search.store,
                      &(Budget){.steps_left = QUERY_STEPS_MAX}, &tokens);
        VEC_EACH (token, tokens)
            if (!cursor->fed_inclusive || rat_less(cursor->fed_from, token->at))
                VEC_PUSH(arrivals, (Arrival){token->at, feed->index, (uint32_t)arrivals.count,
                                             member->forgets_colours ? UNBOUND : token->colour});
    }
    VEC_SORT(arrivals, arrivals_in_order);
    VEC_EACH (arrival, arrivals)
        VEC_PUSH(own->fed, (Tokens){arrival->place, arrival->colour, 1});
    VEC_FREE(arrivals);
    VEC_FREE(tokens);
}

static void take_up(Joint *joint, Member *member, MemberState *own) {
    const Search *search = &joint->search;
    assert(member->index != NO_INDEX);
    RunState frozen = run_state_at(search->playing, member->index, search->from, search->store);
    State state = run_state_joined(&frozen, search->from, search->store);
    if (run_state_is_whole(&frozen) &&
        (state.route.count == 0 || joint->setup.mode != JOINT_ONE_RUN)) {
        state_assign(&own->state, &state);
        take_up_feeds(joint, member, &frozen, own);
        controller_extend(&member->stepper,
                          &(Cursor){own->state, .next = state.now, .fed_from = state.now});
    } else {
        failure_undecidable(&joint->failure, member->net->at,
                            "`%s` has failed, or is being steered", member->net->name);
    }
    Rat grid = member->net->rules.grid;
    own->wait = rat_mod(rat_negate(search->from), grid);
    state_free(&state);
    run_state_free(&frozen);
}

JointState joint_state_start(Joint *joint) {
    JointState state = joint_state_new(joint);
    state.clock = (JointClock){search_start_time(&joint->search), .next = joint_horizon(joint)};
    state.clock.ended = search_is_midway(&joint->search) && joint->hears_end &&
                        rat_valid(performance_ended_by(joint->search.playing, joint->search.from,
                                                       &(Budget){.steps_left = QUERY_STEPS_MAX}));
    for (size_t i = 0; i < joint->members.count; i++) {
        Member *member = joint->members.items[i];
        if (search_is_midway(&joint->search) && member->is_needed)
            take_up(joint, member, &state.members[i]);
        if (member->run)
            hearing_start(joint, member, &state.members[i].past);
    }
    return state;
}
