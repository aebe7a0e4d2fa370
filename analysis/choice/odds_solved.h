// Odds from the whole graph of a net's choices.
#pragma once
#include "analysis/choice/odds.h"
#include "analysis/choice/visits.h"
#include "engine/net/feed.h"

// Not `known` if the graph or its equations are too large. The feeds must not depend on the seed.
Odds odds_solve(const Net *net, const Store *store, Feeder feeder, SolverBudget *budget);
