#include "analysis/joint/step.h"

#include "analysis/joint/hearing.h"
#include "engine/net/chosen_round.h"
#include "engine/net/enabling.h"
#include "engine/net/outcomes.h"

enum { SLACK_GROWTH = 16, SLACK_MAX = 1024 };
// Each state holds the whole of a queue, so one that keeps growing soon costs too much.
enum { BACKLOG_RUNS_MAX = 256 };

JointStepper joint_stepper_new(Joint *joint) {
    return (JointStepper){joint, joint_state_new(joint), joint_state_new(joint),
                          NEW(const MemberState *, joint->members.count),
                          .members = NEW(MemberMove, joint->members.count)};
}

void joint_stepper_free(JointStepper *stepper) {
    for (size_t i = 0; i < stepper->joint->members.count; i++) {
        VEC_FREE(stepper->members[i].fired);
        VEC_FREE(stepper->members[i].dropped);
    }
    joint_state_free(stepper->joint, &stepper->fed);
    joint_state_free(stepper->joint, &stepper->played);
    free(stepper->after);
    free(stepper->members);
    VEC_FREE(stepper->onsets);
    VEC_FREE(stepper->move.sounding);
}

static bool is_timed(const Member *member) {
    return member->net->rules.timing == TIMING_TIMED;
}

// A performer is given each grid line of a timed net as a time to act.
static bool keeps_grid(const Member *member) {
    return member->is_needed && (!is_timed(member) || member->has_performer);
}

static void come_no_later(JointClock *clock, Rat wait) {
    clock->next = rat_valid(clock->next) ? rat_min(clock->next, wait) : wait;
}

static bool may_fire(Member *member, const State *state) {
    for (uint32_t t = 0; t < member->net->transition_count; t++)
        if (!state->busy[t] &&
            binding_oldest(&member->stepper.binder, t,
                           (Supply){&state->free, &state->present, state->claimed}))
            return true;
    return false;
}

// Returns whether anything landed.
static bool pass_time(const Joint *joint, Member *member, MemberState *own, Rat elapsed) {
    State *state = &own->state;
    bool by_seed = joint->setup.mode == JOINT_ONE_RUN;
    size_t dues = state->dues.count;
    own->stage = MEMBER_UNFED;
    if (keeps_grid(member))
        own->wait = rat_sub(own->wait, elapsed);
    if (member->run)
        hearing_pass_time(joint, &own->past, elapsed);
    // The outcome of a round on the grid has moved on to the next line already.
    if (is_timed(member) && state->net->controller)
        monitor_advance(state, &member->stepper, rat_add(state->now, elapsed));
    else if (is_timed(member) || by_seed)
        state_advance(state, &member->stepper, rat_add(state->now, elapsed));
    member->stepper.touched.count = 0;
    return state->dues.count < dues;
}

static bool sources_have_settled(const JointStepper *stepper, const Member *member) {
    VEC_EACH (source, member->sources)
        if (stepper->after[*source]->stage != MEMBER_SETTLED)
            return false;
    return true;
}

static bool gather_tokens(JointStepper *stepper, Member *member, MemberState *own,
                          JointClock *clock) {
    VEC_EACH (feed, member->feeds) {
        stepper->onsets.count = 0;
        if (!hearing_onsets(stepper->joint, feed, !member->forgets_colours, clock,
                            &stepper->onsets))
            return false;
        VEC_EACH (onset, stepper->onsets)
            VEC_PUSH(own->fed,
                     (Tokens){feed->index, member->forgets_colours ? UNBOUND : onset->colour, 1});
    }
    return true;
}

// Returns whether any found room.
static bool deliver_tokens(MemberState *own) {
    int64_t added = 0;
    VEC_EACH (token, own->fed)
        added += state_add_tokens(&own->state, token->place, token->colour, 1);
    own->fed.count = 0;
    return added > 0;
}

static bool count_further(Joint *joint) {
    int64_t slack = joint->setup.slack * SLACK_GROWTH;
    joint->setup.slack = slack <= SLACK_MAX ? slack : 0;
    return joint_revise(joint);
}

static void mark_overflowed(MemberState *own, size_t position, uint32_t place) {
    VEC_PUSH(own->overflowed, place);
    uint32_t *places = own->overflowed.items;
    memmove(places + position + 1, places + position,
            (own->overflowed.count - 1 - position) * sizeof *places);
    places[position] = place;
}

static bool keep_to_ceilings(Joint *joint, const Member *member, MemberState *own,
                             MemberMove *move) {
    State *state = &own->state;
    size_t position = 0;
    VEC_EACH (counter, member->counters) {
        uint32_t place = counter->place;
        int64_t count = state->free.counts[place];
        int64_t ceiling = MAX_OF(2 * counter->enough, member->net->places[place].initial_count) +
                          joint->setup.slack;
        bool marked = position < own->overflowed.count && own->overflowed.items[position] == place;
        if (!marked && count <= ceiling)
            continue;
        // Which tokens are left out must not matter either.
        bool alike = marking_run_count(&state->present, place) <= 1;
        if (!alike && joint->setup.colours == FED_COLOURS_KEPT && member->feeds.count > 0) {
            joint->setup.colours = FED_COLOURS_FORGOTTEN;
            return joint_revise(joint);
        }
        if (marked && (!alike || count < counter->enough))
            return count_further(joint);
        if (!alike)
            continue;
        if (!marked)
            mark_overflowed(own, position, place);
        position++;
        if (count > ceiling && state_remove_tokens(state, place, count - ceiling) > 0)
            VEC_PUSH(move->dropped, place);
    }
    return true;
}

static bool backlogs_are_short(Joint *joint, const Member *member, const MemberState *own) {
    VEC_EACH (feed, member->feeds) {
        const Place *place = &member->net->places[feed->index];
        if (!joint->setup.replaying && place->capacity == NO_CAPACITY &&
            marking_run_count(&own->state.present, feed->index) >
                place->initial_runs + BACKLOG_RUNS_MAX)
            return failure_undecidable(&joint->failure, place->at,
                                       "the queue of colours that is fed to `%s` keeps growing",
                                       place->name);
    }
    return true;
}

static bool has_ended(const Member *member, const MemberState *own) {
    return member->net->rules.has_final
               ? member_is_final(member, own)
               : !binding_awaits_outside(
                     &(Binder){.net = member->net, .store = member->stepper.binder.store},
                     &own->state.present);
}

static void settle(JointStepper *stepper, size_t index, MemberState *own, JointClock *clock) {
    const Joint *joint = stepper->joint;
    const Member *member = joint->members.items[index];
    const Dues *dues = &own->state.dues;
    const MemberMove *move = &stepper->members[index];
    if (index == joint->ending && move->had_turn && move->fired.count == 0 && dues->count == 0)
        clock->ended = clock->ended || has_ended(member, own);
    own->stage = MEMBER_SETTLED;
    if (keeps_grid(member) && own->wait.num == 0)
        own->wait = member->net->rules.grid;
    if (keeps_grid(member))
        come_no_later(clock, own->wait);
    if (dues->count > 0)
        come_no_later(clock, rat_sub(dues->items[0].at, own->state.now));
    if (member->run)
        hearing_add_marking(joint, member, &own->past, &own->state.present);
}

static bool hear_voices(JointStepper *stepper, JointClock *clock) {
    Joint *joint = stepper->joint;
    if (joint->hears_end && joint->setup.mode == JOINT_ONE_RUN)
        clock->ended = hearing_run_has_ended(joint, clock);
    for (size_t i = 0; i < joint->voices.count && !clock->ended; i++) {
        stepper->onsets.count = 0;
        if (!hearing_onsets(joint, &joint->voices.items[i], false, clock, &stepper->onsets))
            return false;
        if (stepper->onsets.count > 0)
            VEC_PUSH(stepper->move.sounding, joint->voices.items[i].index);
    }
    return true;
}

static bool finish_move(JointStepper *stepper, JointClock clock) {
    Joint *joint = stepper->joint;
    JointSetup *setup = &joint->setup;
    clock.settled = true;
    for (size_t i = 0; i < joint->members.count; i++)
        clock.settled &= stepper->after[i]->stage == MEMBER_SETTLED;
    stepper->move.sounding.count = 0;
    if (clock.settled && !hear_voices(stepper, &clock))
        return false;
    if (clock.settled && !rat_valid(clock.next))
        clock.next = RAT_ONE;
    if (clock.settled && rat_valid(setup->tick) && !rat_equal(clock.next, setup->tick)) {
        setup->tick = rat_common_unit(setup->tick, clock.next);
        return rat_valid(setup->tick)
                   ? joint_revise(joint)
                   : failure_undecidable(&joint->failure, joint->search.net->at,
                                         "its times are too fine for nested time bounds");
    }
    stepper->move.clock = clock;
    bool more = stepper->visit(stepper->context, &stepper->move);
    stepper->move.choice++;
    return more;
}

static bool move_member(JointStepper *stepper, size_t index, JointClock clock);

static bool note_failure(Joint *joint, Member *member) {
    Failure *failure = &member->stepper.binder.budget.failure;
    if (!failure->failed)
        return true;
    if (member->forgets_colours) {
        joint->setup.colours = FED_COLOURS_NEEDED;
        return joint_revise(joint);
    }
    joint->failure = *failure;
    // It is the other net's fault, and all that it means here is that the search cannot go on.
    joint->failure.undecidable |= member != joint->members.items[joint->own];
    failure->failed = false;
    return false;
}

// `settles` if the member has played its last round at this instant.
static bool go_on(JointStepper *stepper, size_t index, MemberState *own, bool settles,
                  JointClock clock) {
    Joint *joint = stepper->joint;
    Member *member = joint->members.items[index];
    stepper->members[index].dropped.count = 0;
    if (!keep_to_ceilings(joint, member, own, &stepper->members[index]) ||
        !backlogs_are_short(joint, member, own))
        return false;
    if (settles)
        settle(stepper, index, own, &clock);
    stepper->after[index] = own;
    member->recorded.recording = member->run ? &own->past : NULL;
    return note_failure(joint, member) && move_member(stepper, index + 1, clock);
}

typedef struct {
    JointStepper *stepper;
    size_t index;
    JointClock clock;
} Turnover;

static bool after_round(void *context, const Outcome *outcome) {
    const Turnover *turnover = context;
    JointStepper *stepper = turnover->stepper;
    size_t index = turnover->index;
    Member *member = stepper->joint->members.items[index];
    MemberState *before = &stepper->fed.members[index], *own = &stepper->played.members[index];
    MemberMove *move = &stepper->members[index];
    move->fired.count = 0;
    for (size_t i = 0; i < outcome->fired_count; i++)
        VEC_PUSH(move->fired, firing_moved(outcome->fired[i], rat_negate(before->state.now)));
    move->changed = true;
    member_state_assign(member, own, before);
    if (outcome->fired_count > 0)
        state_assign(&own->state, outcome->after);
    return (!member->run || hearing_add_round(stepper->joint, member, &own->past, &move->fired)) &&
           go_on(stepper, index, own,
                 !is_timed(member) || outcome->fired_count == 0 || !may_fire(member, &own->state),
                 turnover->clock);
}

static bool play_round(JointStepper *stepper, size_t index, JointClock clock) {
    Member *member = stepper->joint->members.items[index];
    const State *state = &stepper->fed.members[index].state;
    Turnover turnover = {stepper, index, clock};
    Stepper *own = &member->stepper;
    own->fired.count = own->touched.count = 0;
    bool more;
    if (stepper->joint->setup.mode == JOINT_ONE_RUN) {
        State *after = stepper_scratch(own, 2, state);
        chosen_round(after, own);
        more = after_round(&turnover,
                           &(Outcome){after, own->fired.items, .fired_count = own->fired.count});
    } else {
        more = outcomes_each(state, own, after_round, &turnover);
    }
    return note_failure(stepper->joint, member) && more;
}

static bool move_member(JointStepper *stepper, size_t index, JointClock clock) {
    Joint *joint = stepper->joint;
    if (index == joint->members.count)
        return finish_move(stepper, clock);
    Member *member = joint->members.items[index];
    MemberState *own = &stepper->fed.members[index];
    MemberMove *move = &stepper->members[index];
    bool passes = stepper->from->clock.settled;
    member_state_assign(member, own, &stepper->from->members[index]);
    move->before_round = own;
    move->fired.count = 0;
    move->had_turn = false;
    move->changed =
        passes && member->is_needed && pass_time(joint, member, own, stepper->move.elapsed);
    // With no formula to keep the steps few for, the start is a state that can come again.
    if (passes && !joint->setup.formula)
        return go_on(stepper, index, own, false, clock);
    if (own->stage == MEMBER_UNFED && sources_have_settled(stepper, member)) {
        if (!gather_tokens(stepper, member, own, &clock))
            return false;
        if (!member->is_needed || (!is_timed(member) && own->wait.num > 0))
            return go_on(stepper, index, own, true, clock);
        move->changed |= deliver_tokens(own) && member->shows_arrivals;
        own->stage = MEMBER_PLAYING;
    }
    if (own->stage != MEMBER_PLAYING)
        return go_on(stepper, index, own, false, clock);
    move->had_turn = true;
    bool fires = may_fire(member, &own->state);
    return fires && !move->changed ? play_round(stepper, index, clock)
                                   : go_on(stepper, index, own, !fires, clock);
}

bool joint_each_move(JointStepper *stepper, const JointState *state, JointVisitor visit,
                     void *context) {
    Joint *joint = stepper->joint;
    JointClock clock = state->clock;
    stepper->from = state;
    stepper->visit = visit;
    stepper->context = context;
    stepper->move = (JointMove){.after = stepper->after,
                                .members = stepper->members,
                                .elapsed = clock.settled ? clock.next : RAT_ZERO,
                                .sounding = stepper->move.sounding};
    VEC_EACH (member, joint->members)
        (*member)->recorded.recording = NULL;
    if (clock.settled) {
        bool is_unheard = clock.ended && !joint->has_feeds && joint->setup.mode != JOINT_ONE_RUN;
        clock.time =
            is_unheard ? RAT_ZERO : repeat_phase(joint->repeat, rat_add(clock.time, clock.next));
        clock.next = joint_horizon(joint);
    }
    return rat_valid(clock.time)
               ? move_member(stepper, 0, clock)
               : failure_undecidable(
                     &joint->failure, joint->search.net->at,
                     "a time in this piece is too large or too fine to keep exactly");
}

bool joint_is_over(Joint *joint, const JointState *state) {
    if (joint->hears_end && !(state->clock.ended && state->clock.settled))
        return false;
    for (size_t i = 0; i < joint->members.count; i++) {
        Member *member = joint->members.items[i];
        bool is_filling = member->shows_arrivals && joint->setup.formula;
        if (member->is_named && (is_filling || !member_is_dead(member, &state->members[i])))
            return false;
    }
    return true;
}
