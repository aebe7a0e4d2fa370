// A net with its colours erased. Where no colour has a say in what fires, or when, the skeleton's
// counts and firings go exactly as the net's do, in far fewer states: a counter that never repeats
// is one black token. It cannot see an expression that would fail.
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
