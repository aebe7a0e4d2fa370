// Explores a typed net under `orders` through contents.h, numbering states as the general explorer
// does.
#pragma once
#include "analysis/space/explorer.h"

// NULL unless the net is typed, and its markings alone decide the search.
Explorer *typed_explorer_new(Space *space);
