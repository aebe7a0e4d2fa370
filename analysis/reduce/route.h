// A sequence of firings that a reduction has found. It becomes a verdict's trace only once it has
// been replayed on the net that was asked about.
#pragma once
#include "analysis/decide.h"

// Nobody reads or hears a longer trace, and this one already takes some hundreds of megabytes.
enum { ROUTE_STEPS_MAX = 1000000 };

typedef struct {
    uint32_t transition, choice;
} RouteStep;

// All zeros is an empty one. Freed with VEC_FREE(route.steps).
typedef struct {
    VEC(RouteStep) steps;
    size_t loop_length; // that many last steps repeat for ever
    bool too_long;      // then the steps mean nothing
} Route;

static inline void route_add(Route *route, uint32_t transition, uint32_t choice) {
    route->too_long |= route->steps.count >= ROUTE_STEPS_MAX;
    if (!route->too_long)
        VEC_PUSH(route->steps, (RouteStep){transition, choice});
}

// Replays the route and makes it the verdict's trace, in place of any that it has. If it does not
// replay, the answer becomes unknown. Frees the route.
void verdict_take_route(Verdict *verdict, const Search *search, Route *route);
