// A net cut into its parts, in a row. Each transition is a path through the row: it does something,
// or nothing, in each part from its first to its last, and crosses each boundary under a label.
// Transitions that look alike from one side share a label, so labels are about as few as ports.
//
// The labels come from the arcs, not from the wiring that the user wrote, so the chain is right
// however the net was made.
#pragma once
#include "analysis/reduce/problem.h"

// A set of labels fits a word, with a bit to spare.
enum { LABELS_MAX = 63 };

// What a transition does in one part, and the labels under which it enters and leaves. Each is
// NO_INDEX if there is none.
typedef struct {
    uint32_t in, action, out;
} Rule;

typedef struct {
    uint32_t first_place, place_count;
    const Rule *rules;
    uint32_t rule_count, out_count;
} Link;

typedef struct {
    uint32_t part, action;
} Touch;

// What does not depend on the direction of the row.
typedef struct {
    const Problem *problem;
    Indices first_places;    // of each part, and one more
    VEC(EffectList) actions; // places count from their part's first
    VEC(Touch) touches;      // for each transition in turn, by part
    size_t *first_touch;
    Arena arena;
} Cut;

typedef struct {
    Link *items; // NULL if some boundary is too wide
    size_t count;
} Chain;

Cut cut_new(const Problem *problem);
void cut_free(Cut *cut);

// It lives in the cut's arena.
Chain chain_new(Cut *cut, bool backwards);

// A transition is known by the sum of these over the parts where it acts.
uint64_t action_signature(uint32_t first_place, uint32_t action);
uint64_t transition_signature(const Cut *cut, uint32_t transition);
