// What `draw --states` finds out about a net: its states by depth, and the route worth showing.
#pragma once
#include "analysis/check/request.h"

typedef struct {
    Store *store;
    Space *space;
    Indices depths; // of each state
    Indices levels; // how many states have each depth
    // The route, as the firing rule replayed it. If it lies within the space, `path` has its
    // states.
    Trace trace;
    Indices path;
    Text finding; // a sentence or two
    bool is_fault;
} Exploration;

// The route is to the request's formula; else to the first `!check` that fails; else to a deadlock.
Exploration explore_net(const CheckRequest *request, uint32_t net);
void exploration_free(Exploration *exploration);

// Appends what fires in a step of the route.
void write_step(Text *out, const Net *net, const TraceStep *step);
