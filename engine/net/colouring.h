// Works out which places can ever hold a coloured token. All the others are stored as plain counts.
#pragma once
#include "engine/net/net.h"

// Sets each place's `coloured`, `colours_read` and `fifo`, each transition's `plain` and the net's
// `coloured`.
// Colours are `carried` if, as in the notation, an output with no colour passes on those taken.
void net_find_colours(Net *net, bool carried);
