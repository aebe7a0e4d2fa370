// One walk over a pattern to find its timing.
#pragma once
#include "engine/base/key_set.h"
#include "engine/pattern/repeat/periodicity.h"
#include "engine/pattern/scan.h"

typedef struct {
    Scan scan;
    KeySet seen; // large nodes, which are often shared, and whose periodicities are in `known`
    VEC(Periodicity) known;
} Inference;

Periodicity periodicity_of(Inference *inference, Value pattern);
// For a node that reads a net.
Periodicity periodicity_of_net(Inference *inference, const Object *node);
