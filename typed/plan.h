// How to find the bindings of a transition in a typed net: the order in which its arcs, its guard's
// clauses and its variables' colour sets give each variable its value, and rule values out.
#pragma once
#include "engine/net/net.h"

typedef enum {
    STEP_TEST,   // `expr` must hold
    STEP_EQUATE, // `pattern` takes the value of `expr`
    STEP_MATCH,  // `pattern` takes each colour on the place of the arc at `index`
    STEP_RANGE,  // `pattern` takes each of `colours`
    STEP_MEMBER, // the slot at `index` must lie in its colour set
} StepKind;

typedef struct {
    StepKind kind;
    uint32_t index;
    const Expr *pattern, *expr;
    Value colours;
    const uint32_t *binds; // the slots that get their value here
    uint32_t bind_count;
} PlanStep;

struct Plan {
    const PlanStep *items;
    size_t count;
};

// The search for a binding recurses once for each variable.
enum { VARIABLES_MAX = 200 };

// Gives each transition of a typed net its plan. Fails on a variable that nothing binds and whose
// colour set is too large to try. `store` is the piece's.
bool net_plan_bindings(Net *net, Store *store, Failure *failure);
