// Knobs in guards and weights. There `cc(1)` counts the tokens of a place of that name, which only
// the performer fills. So a run knows its knobs as it knows any tokens, and can be played again.
#pragma once
#include "engine/net/binding.h"

// A net hears a knob in hundredths, so that a search can try every value.
enum { KNOB_STEPS = 100 };
#define EVERY_KNOB_VALUE (((KnobValues)1 << (KNOB_STEPS + 1)) - 1)

// Tries a guard with every value of the knob that it reads, and narrows `binder->binding` to those
// that pass. Returns false, having done nothing, unless a knob is all that the guard lacks. `once`
// says that the search is for the oldest tokens, and not for every binding.
bool knob_guard_allows(Binder *binder, const Expr *guard, Value *slots, bool once, Match *match);

// Works out a weight for every value of the one knob that it reads, and gives the greatest: any
// weight above zero allows the same outcomes. Returns false if it lacks more than that, or fails.
bool knob_greatest_weight(Binder *binder, const Expr *weight, Value *greatest);
