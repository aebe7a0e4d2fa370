// The firing rule of typed nets: the coloured nets of CPN Tools, and symmetric nets. Places and
// variables have colour sets, and a binding is a value for each of a transition's variables. The
// rest of the program reaches it only as a ModelRule (engine/net/binding.h).
#pragma once
#include "engine/net/net.h"

typedef struct {
    bool has_priorities;   // a higher priority shuts out a lower one
    bool has_stamps;       // tokens may have to wait
    bool counts_by_colour; // as in ModelRule
    const char *clock;     // the name of the place that is to count time, or NULL
} TypedFeatures;

// Makes a finished net a typed one. `store` is the piece's. Fails as net_plan_bindings does.
bool typed_rule_install(Net *net, TypedFeatures features, Store *store, Failure *failure);
