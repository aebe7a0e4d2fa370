#include "analysis/reduce/route.h"

static bool replays(Trace *trace, const Search *search, const Route *route, unsigned periods,
                    bool may_grow) {
    assert(route->loop_length <= route->steps.count);
    *trace = (Trace){.exists = true,
                     .view = VIEW_ORDERS,
                     .loop_length = route->loop_length,
                     .loop_grows = may_grow};
    for (size_t period = 0, first = 0; period < periods; period++) {
        for (size_t i = first; i < route->steps.count; i++)
            trace_add_step(trace, 1, route->steps.items[i].choice)->items->transition =
                route->steps.items[i].transition;
        first = route->steps.count - route->loop_length;
    }
    if (!trace_replay(trace, search))
        trace_free(trace);
    return trace->exists;
}

void verdict_take_route(Verdict *verdict, const Search *search, Route *route) {
    trace_free(&verdict->trace);
    verdict->trace_too_long = route->too_long;
    // A place that a reduction left out may gain tokens in every period or, if the loop resets it,
    // come back to the same count only from the second period on.
    if (!route->too_long && !replays(&verdict->trace, search, route, 1, false) &&
        !replays(&verdict->trace, search, route, 2, false) &&
        !replays(&verdict->trace, search, route, 2, true)) {
        verdict->answer = ANSWER_UNKNOWN;
        verdict->reason = "its witness could not be replayed, which is a bug in petrichor";
    }
    VEC_FREE(route->steps);
}
