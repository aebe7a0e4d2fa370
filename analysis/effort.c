#include "analysis/effort.h"

// More than most nets have; it is there to stop one whose every state is a vast race.
enum { EDGES_A_MARKING = 16 };

Effort effort_at_most(Effort effort, size_t markings) {
    if (effort.markings == 0 || markings < effort.markings)
        effort.markings = markings;
    if (effort.edges == 0 || markings * EDGES_A_MARKING < effort.edges)
        effort.edges = markings * EDGES_A_MARKING;
    return effort;
}

const char *stop_reason(Stop stop) {
    switch (stop) {
    case STOP_BUDGET:
        return "the search reached its budget (--budget raises it)";
    case STOP_MEMORY:
        return "the search reached its memory limit (--memory raises it)";
    case STOP_CANCELLED:
        return "the search was interrupted";
    case STOP_FAILED:
        return "a firing failed";
    default:
        return NULL;
    }
}
