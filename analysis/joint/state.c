#include "analysis/joint/state.h"

#include "engine/base/encoding.h"
#include "engine/net/enabling.h"
#include "engine/net/monitor.h"

JointState joint_state_new(const Joint *joint) {
    JointState state = {.members = NEW(MemberState, joint->members.count)};
    for (size_t i = 0; i < joint->members.count; i++) {
        const Member *member = joint->members.items[i];
        state.members[i] = (MemberState){.state = state_initial(&member->closed), .wait = RAT_ZERO};
        if (member->run)
            state.members[i].past.counts = NEW(int64_t, member->net->place_count);
    }
    return state;
}

void joint_state_free(const Joint *joint, JointState *state) {
    for (size_t i = 0; state->members && i < joint->members.count; i++) {
        state_free(&state->members[i].state);
        VEC_FREE(state->members[i].fed);
        recording_free(&state->members[i].past);
        VEC_FREE(state->members[i].overflowed);
    }
    free(state->members);
    state->members = NULL;
}

void member_state_assign(const Member *member, MemberState *state, const MemberState *source) {
    state_assign(&state->state, &source->state);
    state->stage = source->stage;
    state->wait = source->wait;
    VEC_ASSIGN(state->fed, source->fed);
    VEC_ASSIGN(state->overflowed, source->overflowed);
    VEC_ASSIGN(state->past.firings, source->past.firings);
    VEC_ASSIGN(state->past.changes, source->past.changes);
    state->past.reach = source->past.reach;
    VEC_EACH (place, member->read_places)
        state->past.counts[*place] = source->past.counts[*place];
}

Rat joint_horizon(const Joint *joint) {
    if (rat_valid(joint->setup.tick))
        return joint->setup.tick;
    return joint->has_feeds || joint->hears_end ? RAT_ONE : RAT_INVALID;
}

static void encode_time(Bytes *out, Rat time) {
    encode_signed(out, time.num);
    encode_unsigned(out, (uint64_t)time.den);
}

static Rat decode_time(const uint8_t **bytes) {
    int64_t num = decode_signed(bytes);
    return (Rat){num, (int64_t)decode_unsigned(bytes)};
}

static void encode_past(const Member *member, const Recording *past, Bytes *out) {
    VEC_EACH (place, member->read_places)
        encode_unsigned(out, (uint64_t)past->counts[*place]);
    encode_unsigned(out, past->changes.count);
    VEC_EACH (change, past->changes) {
        encode_time(out, change->at);
        encode_unsigned(out, change->place);
        encode_unsigned(out, (uint64_t)change->count);
    }
    encode_unsigned(out, past->firings.count);
    VEC_EACH (firing, past->firings) {
        encode_unsigned(out, firing->transition);
        encode_time(out, firing->at);
        encode_time(out, firing->span.begin);
        encode_time(out, firing->span.end);
        colour_encode(firing->emit, out);
        colour_encode(firing->colour, out);
        colour_encode(firing->pattern, out);
    }
}

static void decode_past(const Member *member, Recording *past, const uint8_t **bytes) {
    VEC_EACH (place, member->read_places)
        past->counts[*place] = (int64_t)decode_unsigned(bytes);
    past->changes.count = past->firings.count = 0;
    past->reach = RAT_ZERO;
    for (uint64_t left = decode_unsigned(bytes); left > 0; left--) {
        CountChange change = {.at = decode_time(bytes)};
        change.place = (uint32_t)decode_unsigned(bytes);
        change.count = (int64_t)decode_unsigned(bytes);
        VEC_PUSH(past->changes, change);
    }
    for (uint64_t left = decode_unsigned(bytes); left > 0; left--) {
        Firing firing = {.transition = (uint32_t)decode_unsigned(bytes)};
        firing.at = decode_time(bytes);
        firing.span.begin = decode_time(bytes);
        firing.span.end = decode_time(bytes);
        firing.emit = colour_decode(bytes);
        firing.colour = colour_decode(bytes);
        firing.pattern = colour_decode(bytes);
        recording_add_firing(past, firing);
    }
}

void joint_state_encode(const Joint *joint, JointClock clock, const MemberState *const *members,
                        Bytes *out) {
    encode_time(out, clock.time);
    encode_time(out, clock.next);
    encode_unsigned(out, clock.settled + 2U * clock.ended);
    for (size_t i = 0; i < joint->members.count; i++) {
        const MemberState *own = members[i];
        state_encode(&own->state, out);
        encode_unsigned(out, own->stage);
        encode_unsigned(out, joint->setup.mode == JOINT_ONE_RUN ? own->state.round : 0);
        encode_time(out, own->wait);
        encode_unsigned(out, own->fed.count);
        VEC_EACH (token, own->fed) {
            encode_unsigned(out, token->place);
            colour_encode(token->colour, out);
        }
        encode_unsigned(out, own->overflowed.count);
        VEC_EACH (place, own->overflowed)
            encode_unsigned(out, *place);
        if (joint->members.items[i]->run)
            encode_past(joint->members.items[i], &own->past, out);
    }
}

void joint_state_decode(const Joint *joint, JointState *state, const uint8_t *bytes) {
    state->clock.time = decode_time(&bytes);
    state->clock.next = decode_time(&bytes);
    uint64_t flags = decode_unsigned(&bytes);
    state->clock.settled = flags & 1;
    state->clock.ended = flags & 2;
    for (size_t i = 0; i < joint->members.count; i++) {
        MemberState *own = &state->members[i];
        bytes = state_decode(&own->state, bytes);
        own->stage = (MemberStage)decode_unsigned(&bytes);
        own->state.round = (uint32_t)decode_unsigned(&bytes);
        own->wait = decode_time(&bytes);
        own->fed.count = own->overflowed.count = 0;
        for (uint64_t left = decode_unsigned(&bytes); left > 0; left--) {
            uint32_t place = (uint32_t)decode_unsigned(&bytes);
            VEC_PUSH(own->fed, (Tokens){place, colour_decode(&bytes), 1});
        }
        for (uint64_t left = decode_unsigned(&bytes); left > 0; left--)
            VEC_PUSH(own->overflowed, (uint32_t)decode_unsigned(&bytes));
        if (joint->members.items[i]->run)
            decode_past(joint->members.items[i], &own->past, &bytes);
        if (joint->setup.mode != JOINT_ONE_RUN)
            continue;
        // A seed's draws depend on the time.
        own->state.now = state->clock.time;
        VEC_EACH (due, own->state.dues)
            due->at = rat_add(due->at, state->clock.time);
    }
}

bool member_is_dead(Member *member, const MemberState *state) {
    return state_satisfies(&state->state, &member->stepper.binder,
                           &(Formula){.kind = FORMULA_DEAD}) &&
           !binding_awaits_outside(
               &(Binder){.net = member->net, .store = member->stepper.binder.store},
               &state->state.present);
}

bool member_is_final(const Member *member, const MemberState *state) {
    Marking marking = state->state.present;
    marking.net = member->net;
    return marking_is_final(&marking);
}
