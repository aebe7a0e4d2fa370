// Moves a performance into a changed subnet. Held tokens are put back, and the firings that held
// them are made again from their own instants by the new arcs, so a section keeps its place while
// what it plays and where it leads can both change.
#pragma once
#include "analysis/handover/run_state.h"

typedef struct {
    Opening opening; // of the new subnet; its marking has the held tokens back, and nothing is due
    Firings running; // the firings to make again
    Dues busy;
    size_t places_in_common;
} Carried;

// Gathers by name. A place that is new has its declared tokens. All colours belong to `store`.
Carried carried_gather(const Net *subnet, const RunState *old, Rat time, Store *store);
// Whether the tokens obey the subnet's capacities and P-invariants.
bool carried_fits(const Carried *carried);
// Either of these uses it up.
Opening carried_resume(Carried *carried, Store *store);
void carried_free(Carried *carried);
