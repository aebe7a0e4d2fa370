// The moves of a joint. At each instant every member lands what is due, takes its fed tokens once
// the members that feed it have settled, and plays its rounds, as its run would. In one move each
// does one of those things. When all have settled the voices are heard, and the next move starts by
// letting time pass.
//
// A place that only grows is counted up to a ceiling, and marked as having overflowed. It then
// holds at least what the state says, so the search is exact as long as that stays enough for every
// arc and formula. If it does not, the joint is revised to count further.
#pragma once
#include "analysis/joint/state.h"

// What one member did in a move.
typedef struct {
    const MemberState *before_round;
    Firings fired;   // in order, with times that count from the move's instant
    bool changed;    // its state has, in a way that the question can see
    bool had_turn;   // at a round, whether or not anything could fire
    Indices dropped; // places whose tokens passed their ceiling
} MemberMove;

typedef struct {
    JointClock clock; // after it
    const MemberState *const *after;
    const MemberMove *members;
    Rat elapsed;      // before anything happened
    Indices sounding; // the voices with an onset, if the move ends an instant
    uint32_t choice;  // its number among the state's moves
} JointMove;

typedef bool (*JointVisitor)(void *context, const JointMove *move);

// Room for working out moves. It is of no use once the joint has been rebuilt.
typedef struct {
    Joint *joint;
    JointState fed, played; // each member before its round, and after
    const MemberState **after;
    MemberMove *members;
    FedTokens onsets;
    // Of the call in hand:
    const JointState *from;
    JointMove move;
    JointVisitor visit;
    void *context;
} JointStepper;

JointStepper joint_stepper_new(Joint *joint);
void joint_stepper_free(JointStepper *stepper);

// Whether nothing that the question looks at can change any more.
bool joint_is_over(Joint *joint, const JointState *state);

// Visits each move until the visitor returns false. Returns false if it did, if the joint has been
// revised, or on a failure, which is the joint's.
bool joint_each_move(JointStepper *stepper, const JointState *state, JointVisitor visit,
                     void *context);
