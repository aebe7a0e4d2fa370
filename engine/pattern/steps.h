// How many steps a pattern has in a cycle, which `pace`, `take` and the like count in: "a b c" has
// three, but "<a b c>" and "[a b c]" have one. It is worked out from the nodes when it is asked
// for; where they would mislead, a STEPS node above them states it.
#pragma once
#include "engine/pattern/node.h"

// Invalid if the pattern has no steps, as a signal or a net has not.
Rat steps_of(Maker *maker, Value pattern);
// The same events, counting as so many steps.
Value with_steps(Maker *maker, Value pattern, Rat steps);
// As node_sequence, counting as the sum of the weights.
Value sequence_of_steps(Maker *maker, const Value *patterns, const Rat *weights, size_t count);
