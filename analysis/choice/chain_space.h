// A ChoiceGraph as a Space, so that it has the limits of any search and the walks over one.
#pragma once
#include "analysis/space/space.h"
#include "engine/net/choice_graph.h"

// The graph must be newly opened, and outlive the space.
Space *chain_space_new(ChoiceGraph *graph, const Effort *effort);
