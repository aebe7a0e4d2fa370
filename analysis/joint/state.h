// A state of a joint: each member's, what patterns may still read of their past, and the phase.
#pragma once
#include "analysis/joint/joint.h"

// How far a member has got with the present instant.
typedef enum { MEMBER_UNFED, MEMBER_PLAYING, MEMBER_SETTLED } MemberStage;

// Its times count from the present instant.
typedef struct {
    State state;
    MemberStage stage;
    Rat wait;           // until its next grid line
    TokenList fed;      // tokens that wait for that line
    Recording past;     // only if a pattern reads it
    Indices overflowed; // the places that hold more than the state says, in order
} MemberState;

typedef struct {
    Rat time; // less any whole periods
    // Until the next instant, as far as the members that have settled and their feeds know.
    // Invalid if they know of none.
    Rat next;
    bool settled; // the instant is over
    bool ended;
} JointClock;

typedef struct {
    JointClock clock;
    MemberState *members;
} JointState;

// With any contents, to be assigned or decoded.
JointState joint_state_new(const Joint *joint);
void joint_state_free(const Joint *joint, JointState *state);

void member_state_assign(const Member *member, MemberState *state, const MemberState *source);

// Appends bytes that are equal just when states are. `members` has a pointer for each.
void joint_state_encode(const Joint *joint, JointClock clock, const MemberState *const *members,
                        Bytes *out);
void joint_state_decode(const Joint *joint, JointState *state, const uint8_t *bytes);

// The clock's `next` as an instant begins.
Rat joint_horizon(const Joint *joint);

// Whether nothing can fire in the member's net again, whatever comes from outside.
bool member_is_dead(Member *member, const MemberState *state);
// Whether the net's final marking is that one. Its fed places do not count.
bool member_is_final(const Member *member, const MemberState *state);
