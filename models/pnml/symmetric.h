// Symmetric nets: PNML whose places have sorts, and whose arcs carry terms.
#pragma once
#include "models/pnml/pnml_graph.h"

bool pnml_is_symmetric(const PnmlGraph *graph);

// Gives the graph's builder its colour sets, tokens, arcs and guards.
void symmetric_read(PnmlGraph *graph);
