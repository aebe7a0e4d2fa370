// A state space as a diagram: markings in columns by depth, with the route through the middle.
#pragma once
#include "views/draw/diagram.h"
#include "views/draw/exploration.h"

// With `in_words`, every marking and every edge is labelled; else only the route.
Diagram state_diagram(const Exploration *exploration, bool in_words);
// Returns how far apart the columns are. Depth 0 is at x = 0.
double state_diagram_lay_out(Diagram *diagram, const Exploration *exploration, bool in_words);

// The route alone, laid out in rows of about that width. The middle of a long one is left out.
Diagram route_diagram(const Exploration *exploration, double width);
