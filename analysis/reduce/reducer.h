// A net while structural reduction rules, such as agglomeration, make it smaller. It remembers how
// to turn a firing of the small net back into firings of the original. Places keep their numbers. A
// transition that is changed is added as a new one.
#pragma once
#include "analysis/reduce/problem.h"
#include "analysis/reduce/route.h"

// What must stay as it is, from most to least.
typedef enum {
    KEEP_STEPS,     // every step, as far as the formula can see
    KEEP_BRANCHING, // the same, but for steps that it cannot see
    KEEP_DEATHS,    // the dead markings
    KEEP_GOAL,      // whether the goal can be reached
} Keep;

typedef VEC(Effect) EffectVec;

typedef struct {
    EffectVec effects; // by place; some may have come to test and change nothing
    // It fires `first`, then `second` that many times. The problem's own have neither.
    uint32_t first, second;
    int64_t times;
    bool gone;
} ReducedTransition;

typedef struct {
    Indices users; // and perhaps some former ones
    int64_t initial;
    Range range;
    uint32_t testers;  // transitions that test it
    uint32_t hindered; // transitions that shun or reset it: for those, more tokens are not better
    uint32_t twin;     // if not NO_INDEX, it is gone and always has the twin's tokens and `surplus`
    int64_t surplus;
    bool visible, gone, queued;
} ReducedPlace;

typedef struct {
    uint32_t transition;
    Effect effect;
} PlaceUse;

typedef struct {
    uint32_t transition;
    int64_t times;
} Repetition;

typedef struct {
    const Problem *problem;
    Keep keep;
    ReducedPlace *places;
    VEC(ReducedTransition) transitions;
    VEC(Repetition) prelude; // what has fired to give the initial marking
    Indices delayed;         // transitions that now wait until their output is needed
    Indices queue;           // places whose surroundings have changed
    VEC(PlaceUse) uses;      // of the place that was last given to reducer_gather
    int64_t work_left;
} Reducer;

Reducer reducer_new(const Problem *problem);
void reducer_free(Reducer *reducer);

static inline bool effect_is_void(const Effect *effect) {
    return !effect_tests(effect) && !effect_changes(effect);
}
static inline Effect effect_void(uint32_t place) {
    return (Effect){.place = place, .most = INT64_MAX};
}

// Fills `uses`.
void reducer_gather(Reducer *reducer, uint32_t place);
// A void one if it has none.
Effect reducer_effect(const Reducer *reducer, uint32_t transition, uint32_t place);

// Each of these queues the places that it affects.
void reducer_set_effect(Reducer *reducer, uint32_t transition, Effect effect);
void reducer_remove_transition(Reducer *reducer, uint32_t index);
void reducer_remove_place(Reducer *reducer, uint32_t place);
// Adds a transition that fires one and then, `times` times, the other. Neither may reset a place
// that both touch, the second may not shun one, and if it is repeated it may lower only what the
// first has raised by as much.
void reducer_add_sequence(Reducer *reducer, uint32_t first, uint32_t second, int64_t times);

// The firings of the problem's net for a trace whose transitions stand for the reducer's `origins`.
Route reducer_lift(const Reducer *reducer, const Trace *trace, const uint32_t *origins);

// The rules. The first three look at the whole net, and come first.
void drop_what_cannot_fire(Reducer *reducer);
void drop_what_cannot_help(Reducer *reducer);
void merge_twin_places(Reducer *reducer);
void tighten_place(Reducer *reducer, uint32_t index);
void agglomerate_at(Reducer *reducer, uint32_t index);
