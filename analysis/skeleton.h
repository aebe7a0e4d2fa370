// The skeleton of a coloured net: the same net with its colours erased. A counter that goes 1, 2,
// 3… for ever becomes one black token, so the skeleton has far fewer states. If no colour affects
// what fires or when, its counts and firings are exactly the net's. It cannot show that an
// expression would fail.
#pragma once
#include "analysis/space/space.h"

// What to do with arcs on fed and `!input` places.
typedef enum {
    KEEP_OPEN_ARCS,
    DROP_OPEN_ARCS, // the outside always obliges; under `orders` that loses only the endless waits
} OpenArcs;

// Its places and transitions are numbered as the search's net's, which must outlive it. NULL if
// there is nothing to erase, or if a colour may matter in that view.
Net *skeleton_new(const Search *search, OpenArcs open_arcs);
void skeleton_free(Net *skeleton);

// Leaves the transition only the arc `never`, an inhibitor of weight 0 on a place that is not open.
void transition_disable(Transition *transition, const Net *net, const Arc *never);
