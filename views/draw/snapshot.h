// What a net looks like at one moment: its tokens, and which transitions are ready or running.
#pragma once
#include "engine/net/state.h"
#include "engine/piece/performance.h"
#include "views/draw/diagram.h"

typedef struct {
    int64_t count;
    const char *colours; // as in "60, 2*64"; empty if all are black
    uint8_t hues[DOTS_MAX];
} PlaceLook;

typedef struct {
    bool ready, running;
} TransitionLook;

typedef struct {
    PlaceLook *places;
    TransitionLook *transitions;
    Arena arena;
} Snapshot;

// Appends {PLACE: {"text": "60, 64", "hues": [3, 1]}} for each place that holds a colour.
void write_json_colours(Text *out, const Marking *marking);

// Appends a list of the names of the transitions that could fire. Guards may add to `store`.
void write_json_ready(Text *out, const State *state, Store *store);

// Before anything has fired.
Snapshot snapshot_initial(const Piece *piece, const Net *net);
// After all firings up to and at that time. It must be freed even after a failure.
Snapshot snapshot_at(Performance *performance, size_t net, Rat time, Failure *failure);
void snapshot_free(Snapshot *snapshot);
