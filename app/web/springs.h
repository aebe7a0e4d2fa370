// Springs for the live view. Graphviz settles them in an errand, never in the player.
#pragma once
#include "app/draw/diagram.h"
#include "app/errand.h"

#define SPRINGS_ERRAND "springs"

// A diagram's `settle`, whose context is that errand. If it fails, the island becomes a ring.
void springs_ask(Diagram *diagram, const Island *island, void *context);
json_t *springs_answer(json_t *question);
