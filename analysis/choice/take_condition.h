// Judges a formula about takes, such as `fired(bridge) == 1 & length >= 40`; see dsl/formula.h.
#pragma once
#include "engine/net/formula.h"

// The formula's comparisons, each of which has a running sum. Its tallies are those sums, in order.
typedef struct {
    const Formula *formula;
    VEC(const Formula *) sums;
    int64_t *factors; // for each transition and then for the length, its factor in each sum
    uint32_t transition_count;
    int *signs; // of all a sum's factors, or 0 if they differ
} TakeCondition;

TakeCondition take_condition_new(const Formula *formula, const Net *net);
void take_condition_free(TakeCondition *condition);

void tallies_clear(const TakeCondition *condition, Rat *tallies);
void tallies_fire(const TakeCondition *condition, Rat *tallies, uint32_t transition);
// A sum that can no longer come back across its bound stops just beyond it, so tallies recur.
void tallies_wait(const TakeCondition *condition, Rat *tallies, Rat duration);

bool take_condition_holds(const TakeCondition *condition, const Rat *tallies, bool stopped,
                          bool final);
