// Springs for the live view. Graphviz settles them in a subprocess, never in the player.
#pragma once
#include "system/subprocess.h"
#include "views/draw/diagram.h"

#define SPRINGS_SUBPROCESS "springs"
// The most nodes that the live view draws take under a second.
enum { SPRINGS_SECONDS_MAX = 12 };

// A diagram's `settle`, whose context is that subprocess. If it fails, the component becomes a
// ring.
void springs_ask(Diagram *diagram, const DiagramComponent *component, void *context);
json_t *springs_answer(json_t *question);
