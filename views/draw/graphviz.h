// Positions from Graphviz's layout engines. It is told sizes and numbers, never a name. Graphviz
// has global state, so only one thread at a time may call these.
#pragma once
#include "engine/base/failure.h"
#include "views/draw/diagram.h"

// Moves the component's nodes to where springs settle from a seeded start. They may overlap.
bool graphviz_springs(Diagram *diagram, const DiagramComponent *component, unsigned seed,
                      Failure *failure);
// Puts its nodes in layers from left to right, and routes its links round them.
bool graphviz_layers(Diagram *diagram, const DiagramComponent *component, bool orthogonal,
                     Failure *failure);
