// A witness: firings from the start that show an answer, perhaps ending in a loop.
#pragma once
#include "analysis/space/space.h"

typedef struct {
    uint32_t transition;
    const Net *net; // if it is not the trace's own
    // Replayer fills in the rest.
    const char *binding; // "x = 60", or ""
    Value emit;          // BLACK if silent
    Value pattern;       // the first that it consumed, or BLACK
    Span span;           // of its event; under `orders`, each firing takes one grid
} TraceFiring;

// As a choice under `played`: the first outcome with the step's firings. Replayer says which it
// was.
#define ANY_OUTCOME NO_INDEX

// One firing under `orders`. Under `played`, a round, or no firing while time passes.
typedef struct {
    TraceFiring *items;
    size_t count;
    uint32_t choice; // which of the transition's bindings, or of the state's outcomes
    Rat at;          // from replay, as is the round within that instant
    uint32_t round;
    // In a joint: what other nets fire meanwhile, and which of the formula's voices sound.
    struct {
        TraceFiring *items;
        size_t count;
    } others;
    IndexSlice sounding;
} TraceStep;

static inline bool step_is_empty(const TraceStep *step) {
    return step->count + step->others.count + step->sounding.count == 0;
}

// All zeros is no trace. Its colours belong to the store that it was replayed with.
typedef struct {
    bool exists;
    View view;
    VEC(TraceStep) steps;
    size_t loop_length;  // that many last steps repeat for ever
    bool loop_grows;     // they leave more tokens each time, in places where that changes nothing
    bool loop_recolours; // they leave other colours each time, which change nothing
    bool partial;        // parts of the net that cannot affect the answer are left out
    Rat end;             // from replay: the time after the last step
    Marking reached;     // from replay: after the last step
    // For a trace through a joint: how that was set up, and how long it goes on after its last
    // step.
    const struct JointSetup *joint;
    Rat lingers;
    bool is_about_time;  // its formula looks beyond the steps of its net
    bool leaves_out_net; // and names nothing in that, so `reached` says nothing
    Arena arena;
} Trace;

void trace_free(Trace *trace);

// Appends a step of `count` firings, for the caller to name.
TraceStep *trace_add_step(Trace *trace, size_t count, uint32_t choice);

// The trace along a space's states, replayed. Those from index `loop_from` on are a loop, and then
// the last state is the same as that one; NO_INDEX is no loop. No trace if the replay fails.
Trace trace_along(Space *space, const Indices *states, size_t loop_from);
// The same along a shortest route to a state.
Trace trace_to(Space *space, uint32_t state);

// Takes the steps by the firing rule itself, in the search's net from its start, and fills in what
// they do. False if one cannot be taken or the loop does not close.
bool trace_replay(Trace *trace, const Search *search);

// For replaying: makes a round's firings again by hand, from the state that it overwrites, and
// fills in what they do at that time. False if one cannot fire.
bool trace_describe_round(Trace *trace, TraceFiring *firings, size_t count, Rat at, State *state,
                          Stepper *stepper);

// As trace_along and trace_replay, which call them for a joint search; see joint/witness.h.
Trace joint_trace_along(Space *space, const Indices *states, size_t loop_from);
bool joint_trace_replay(Trace *trace, const Search *search);
