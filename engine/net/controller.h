// The rules that a net keeps (`!keep`), and the states from which it can keep them all. A round of
// such a net takes only an outcome that breaks no rule and leads to one of those states.
// synthesis.h makes a controller, which then never changes.
#pragma once
#include "engine/net/formula.h"

enum { KEPT_RULES_MAX = 32 };

typedef enum {
    KEEP_ALWAYS,    // AG f
    KEEP_AT_FIRST,  // AG<=N f
    KEEP_REACHABLE, // AG EF f
    KEEP_DEADLINE,  // AF<=N f
    KEEP_RESPONSE,  // AG (p -> AF<=N f)
} KeptRuleKind;

// Its formulas have no temporal operator.
typedef struct {
    KeptRuleKind kind;
    Formula wanted; // f
    Formula unless; // for a response, the negation of p
    Rat bound;      // N
    uint64_t hash;  // of its text, by which an edit knows it again
    SourceSpan at;
} KeptRule;

// States, known by their hashes. All zeros is an empty set.
typedef struct {
    uint64_t *slots;
    size_t mask;
} StateHashes;

// Makes an empty set with room for that many.
StateHashes state_hashes_new(size_t count);
void state_hashes_add(StateHashes *set, uint64_t hash);
bool state_hashes_has(const StateHashes *set, uint64_t hash);
void state_hashes_free(StateHashes *set);

typedef struct Controller {
    KeptRule rules[KEPT_RULES_MAX];
    uint32_t rule_count;
    Rat first_timers[KEPT_RULES_MAX]; // a State's `timers` at the start
    StateHashes winning;
} Controller;

void controller_free(Controller *controller);
