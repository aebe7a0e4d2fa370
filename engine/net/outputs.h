// The colours that a firing gives: computed by its arcs, set by a combinator, or carried through.
#pragma once
#include "engine/net/binding.h"

// Fills `binding->given` from its slots and what it has taken.
bool outputs_compute(const Binder *binder, Evaluator *evaluator, Binding *binding);

// The colour of the `index`th coloured token among these, or BLACK.
Value tokens_colour(const TokenList *tokens, int64_t index);
// The first pattern among these, or BLACK.
Value tokens_pattern(const TokenList *tokens);
