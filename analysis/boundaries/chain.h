// Cuts a net into a row of *segments*, usually one for each use of a `part`, for compositional
// checking. A transition may touch several segments. It is then a path along the row from the first
// of them to the last: in each it does something or nothing, and it crosses each boundary under a
// label. Transitions that look alike from one side share a label, so there are about as few labels
// as ports.
//
// The labels come from the arcs, not from the wiring that the user wrote, so the chain is right
// however the net was made.
#pragma once
#include "analysis/reduce/problem.h"

// A set of labels fits a word, with a bit to spare.
enum { LABELS_MAX = 63 };

// What a transition does in one segment, and the labels under which it enters and leaves. Each is
// NO_INDEX if there is none.
typedef struct {
    uint32_t in, action, out;
} LinkRule;

typedef struct {
    uint32_t first_place, place_count;
    const LinkRule *rules;
    uint32_t rule_count, out_count;
} ChainLink;

typedef struct {
    uint32_t segment, action;
} Touch;

// What does not depend on the direction of the row.
typedef struct {
    const Problem *problem;
    Indices first_places;    // of each segment, and one more
    VEC(EffectList) actions; // places count from their segment's first
    VEC(Touch) touches;      // for each transition in turn, by segment
    size_t *first_touch;
    Arena arena;
} Cut;

typedef struct {
    ChainLink *items; // NULL if some boundary is too wide
    size_t count;
} SegmentChain;

Cut cut_new(const Problem *problem);
void cut_free(Cut *cut);

// It lives in the cut's arena.
SegmentChain chain_new(Cut *cut, bool backwards);

// A transition is known by the sum of these over the segments where it acts.
uint64_t action_signature(uint32_t first_place, uint32_t action);
uint64_t transition_signature(const Cut *cut, uint32_t transition);
