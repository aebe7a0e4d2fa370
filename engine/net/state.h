// The state of a net while it plays, and the half of the firing rule that knows about time and the
// conflict policy: playing a round, delivering outputs when they are due, and keeping transitions
// busy. The run, the checker's `played` view and the replay of a trace all step it.
#pragma once
#include "engine/net/binding.h"
#include "engine/net/controller.h"

typedef struct {
    Rat at;    // the instant
    Span span; // of its event: shifted by its delay, and lasting its duration or one grid
    uint32_t transition;
    uint32_t round; // within the instant
    Value emit;     // BLACK if silent
    Value colour;   // the first that it consumed, or BLACK
    Value pattern;  // the first pattern that it consumed, or BLACK
} Firing;

typedef VEC(Firing) Firings;

// These look at all of a firing but its instant.
bool firings_alike(const Firing *a, const Firing *b);
uint64_t firing_hash(const Firing *firing);
static inline Firing firing_moved(Firing firing, Rat by) {
    firing.at = rat_add(firing.at, by);
    firing.span = (Span){rat_add(firing.span.begin, by), rat_add(firing.span.end, by)};
    return firing;
}
// For qsort.
int firings_by_transition(const void *left, const void *right);

typedef enum {
    DUE_RELEASE, // held tokens leave their place
    DUE_UNCLAIM, // a claim on a capacity ends
    DUE_GIVE,    // outputs land
    DUE_FINISH,  // a transition stops running
    DUE_READY,   // a transition stops being busy
} DueKind;

// Something that a firing has left to happen.
typedef struct {
    Rat at;
    DueKind kind;
    uint32_t index; // a place, or for the last two kinds a transition
    Value colour;
    int64_t count;
} Due;

typedef VEC(Due) Dues;
typedef struct Agenda Agenda;

// A firing that steering has settled beforehand. A round that has any fires just those, in order.
typedef struct {
    Rat at;
    uint32_t round, transition;
} SteeredTurn;
typedef VEC(SteeredTurn) SteeredTurns;

typedef struct {
    const Net *net;
    Rat now;
    uint32_t round;
    Marking present;  // what arcs test, signals show and formulas see: held tokens included
    Marking free;     // what input arcs can take
    int64_t *claimed; // against each capacity
    Dues dues;        // soonest first
    bool *busy;
    uint64_t *last_fired; // for round-robin: a stamp from `stamps`, or 0 for never
    uint64_t stamps;
    Agenda *agenda; // which transitions are worth trying; follows from the rest
    Rat *timers;    // for each kept rule, the time left until its bound; invalid if none is running
    SteeredTurns route; // the next one last. Encoding leaves it out: a search takes every outcome
} State;

// What stepping needs besides a state. Set `binder` as binding.h says and zero the rest. After a
// failure, which is in `binder.budget`, the state is of no further use.
typedef struct {
    Binder binder;
    bool listening;  // even when exploring, outcomes that differ only in their sounds are distinct
    Firings fired;   // stepping appends to it; an emit that needs a colour from outside is UNBOUND
    Dues landing;    // at the end of this round
    Dues deferred;   // by this round, until later
    Indices touched; // places whose `present` tokens changed; stepping appends to it
    VEC(struct Turn) turns;
    VEC(State *) scratch;
    struct EmitCache *emits;
    Bytes key;
    Rat next_arrival;         // if valid, no outcome of a timed net lets time pass beyond it
    bool ignores_controller;  // outcomes that break a kept rule are listed too
    StateHashes also_winning; // see controller_extend
} Stepper;

void stepper_free(Stepper *stepper);
// A copy of the state that belongs to the stepper, which has one for each `depth`.
State *stepper_scratch(Stepper *stepper, size_t depth, const State *source);
static inline const Failure *stepper_failure(const Stepper *stepper) {
    return &stepper->binder.budget.failure;
}

// The initial marking at time 0, before any round. Freed with state_free.
State state_initial(const Net *net);
void state_free(State *state);
// Both are states of one net.
void state_assign(State *state, const State *source);

// Roughly what a copy costs.
size_t state_bytes(const State *state);

// For tokens from outside. Adding returns how many the capacity let in; removing takes
// the oldest free tokens and returns how many there were.
int64_t state_add_tokens(State *state, uint32_t place, Value colour, int64_t count);
// More of the colour that came last.
void state_add_more(State *state, uint32_t place, int64_t count);
int64_t state_remove_tokens(State *state, uint32_t place, int64_t count);

// One round at `now` in the policy's order. Returns whether anything fired.
bool state_round(State *state, Stepper *stepper);
// A round by hand: try transitions, each at most once, then end it.
bool state_try(State *state, Stepper *stepper, uint32_t transition);
void state_end_round(State *state, Stepper *stepper);

// The instant after `now` that the net itself would choose; invalid if it is timed and idle.
Rat state_next_instant(const State *state);
// Moves on to `instant`, which is no later than that, and lands what is due.
void state_advance(State *state, Stepper *stepper, Rat instant);

bool state_is_running(const State *state, uint32_t transition);

// Appends bytes that are equal just when states are, up to a shift of time; see marking_encode.
// A decoded state is at time 0.
void state_encode(const State *state, Bytes *out);
const uint8_t *state_decode(State *state, const uint8_t *bytes);
// A hash of the same, which is alike in every store. It overwrites `scratch`.
uint64_t state_hash(const State *state, Bytes *scratch);

// The part of that which is not tokens in places: what is due, whose turn it is, and the timers.
void state_encode_timing(const State *state, Bytes *out);

void state_mark(const State *state, Store *store);
// Replaces each colour by its copy in that store.
void state_adopt_colours(State *state, Store *store);

// Limits on a performance. A colour that keeps growing, or a queue of ever more colours, would
// otherwise take all memory; a delay reaches into times that must be looked at for every query.
enum {
    COLOUR_SIZE_MAX = 1 << 16,
    QUEUE_RUNS_MAX = 1 << 17,
    DUES_MAX = 1 << 20,
    DELAY_CYCLES_MAX = 64,
    COMPUTED_ADVANCE_CYCLES_MAX = 1
};
