// Which nets a net hears: through a feed, or through a token or an emit that holds their pattern.
#pragma once
#include "engine/net/net.h"

// Indices in the piece, perhaps with repeats. The caller frees them.
Indices nets_heard_by(const Net *net);
Indices nets_heard_in(Value value);
