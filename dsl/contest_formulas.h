// The Model Checking Contest's CTL and reachability formulas, from its XML.
#pragma once
#include "engine/net/formula.h"

typedef struct {
    const char *id;
    const char *text; // the same in our own notation, for people to read
    const Formula *formula;
} ContestFormula;

typedef struct {
    const ContestFormula *items;
    size_t count;
} ContestFormulas;

// They name nodes by their ids in PNML, or else by their names. All that is made goes into the
// arena. There are none on a failure, whose span is in `text`.
ContestFormulas contest_formulas_read(const Net *net, const char *text, size_t length, Arena *arena,
                                      Failure *failure);
