// Carries a playing subnet's state over into its edited version. The tokens that running firings
// hold are put back, and those firings are started again, at their original times, with the new
// arcs. So an edit in the middle of a verse does not restart the verse, yet can change what it
// plays and what follows it.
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
