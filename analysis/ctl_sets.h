// For each subformula of a CTL formula, the set of states in which it is true and the set in which
// it is false.
#pragma once
#include "analysis/space/space.h"

// A formula with a truth value. Every temporal operator, either true or false, says that some path
// exists; its other value is the complement of that.
typedef struct {
    const Formula *formula;
    bool truth;
} Claim;

static inline Claim claim_operand(Claim claim, uint32_t index) {
    return (Claim){&claim.formula->operands[index],
                   claim.truth != (claim.formula->kind == FORMULA_NOT)};
}

// For a temporal operator.
static inline bool claim_has_path(Claim claim) {
    FormulaKind kind = claim.formula->kind;
    return claim.truth ==
           (kind == FORMULA_EX || kind == FORMULA_EF || kind == FORMULA_EG || kind == FORMULA_EU);
}

// For AND and OR.
static inline bool claim_needs_all(Claim claim) {
    return claim.truth == (claim.formula->kind == FORMULA_AND);
}

// Set the first two fields and zero the rest. It owns every set that it hands out.
typedef struct {
    Space *space;
    bool dead_states_end;
    bool cancelled; // then the sets mean nothing
    KeySet claims;
    VEC(Bits *) sets; // of each claim
} ClaimSets;

void claim_sets_free(ClaimSets *sets);

// Where the claim surely holds or, if `hopeful`, may yet.
const Bits *claim_states(ClaimSets *sets, Claim claim, bool hopeful);

// A path stays `within` until it gets to the `goal`, or if it is `endless`, perhaps for ever.
typedef struct {
    Bits *within, *goal; // the caller frees both
    bool endless;
} PathShape;

// For a claim that has a path, other than one about the next state.
PathShape claim_path_shape(ClaimSets *sets, Claim claim, bool hopeful);

// For such a claim with a time bound: each state's time, as in ctl_bounds.h. The caller frees them.
Lapse *claim_times(ClaimSets *sets, Claim claim, bool hopeful);
