#include "analysis/ctl_sets.h"

#include "analysis/ctl_bounds.h"
#include "analysis/space/fixpoints.h"

void claim_sets_free(ClaimSets *sets) {
    VEC_EACH (set, sets->sets)
        free(*set);
    VEC_FREE(sets->sets);
    key_set_free(&sets->claims);
}

static size_t words_of(const ClaimSets *sets) {
    return bits_words(sets->space->count);
}

static Bits *copy_of(const ClaimSets *sets, const Bits *set) {
    return memory_copied(set, words_of(sets), sizeof *set);
}

static Bits *complement(const ClaimSets *sets, Bits *set) {
    for (size_t i = 0; i < words_of(sets); i++)
        set[i] = ~set[i];
    return set;
}

static Bits *combine(const ClaimSets *sets, Bits *set, const Bits *other, bool both) {
    for (size_t i = 0; i < words_of(sets); i++)
        set[i] = both ? set[i] & other[i] : set[i] | other[i];
    return set;
}

static Bits *states_of_test(ClaimSets *sets, Claim claim, bool hopeful) {
    Bits *set = bits_new(sets->space->count);
    for (uint32_t state = 0; state < sets->space->count && !sets->cancelled; state++) {
        Answer answer = space_holds(sets->space, state, claim.formula);
        if (answer == ANSWER_UNKNOWN ? hopeful : answer == answer_of(claim.truth))
            bits_add(set, state);
        sets->cancelled = effort_cancelled(&sets->space->search.effort);
    }
    return set;
}

static Bits *states_of_connective(ClaimSets *sets, Claim claim, bool hopeful) {
    Bits *set = copy_of(sets, claim_states(sets, claim_operand(claim, 0), hopeful));
    for (uint32_t i = 1; i < claim.formula->operand_count; i++)
        combine(sets, set, claim_states(sets, claim_operand(claim, i), hopeful),
                claim_needs_all(claim));
    return set;
}

static Bits *states_before(ClaimSets *sets, const Bits *next, bool hopeful) {
    Space *space = sets->space;
    Bits *set = bits_new(space->count);
    for (uint32_t state = 0; state < space->count; state++) {
        Edges edges = space_edges(space, state);
        bool found = state >= space->expanded
                         ? hopeful
                         : edges.count == 0 && !sets->dead_states_end && bits_has(next, state);
        for (size_t i = 0; i < edges.count && !found; i++)
            found = bits_has(next, edges.items[i].target);
        if (found)
            bits_add(set, state);
    }
    return set;
}

PathShape claim_path_shape(ClaimSets *sets, Claim claim, bool hopeful) {
    size_t count = sets->space->count;
    Bits *first = copy_of(sets, claim_states(sets, claim_operand(claim, 0), hopeful));
    FormulaKind kind = claim.formula->kind;
    if (kind == FORMULA_EF || kind == FORMULA_AG)
        return (PathShape){complement(sets, bits_new(count)), first, false};
    if (kind == FORMULA_EG || kind == FORMULA_AF)
        return (PathShape){first, bits_new(count), true};
    Bits *second = copy_of(sets, claim_states(sets, claim_operand(claim, 1), hopeful));
    if (kind == FORMULA_EU)
        return (PathShape){first, second, false};
    // A[f U g] fails on a path that never has g, or loses f before it does.
    return (PathShape){second, combine(sets, first, second, true), true};
}

Lapse *claim_times(ClaimSets *sets, Claim claim, bool hopeful) {
    Space *space = sets->space;
    Lapse *times = NEW(Lapse, space->count);
    PathShape shape = claim_path_shape(sets, claim, hopeful);
    for (size_t state = space->expanded; hopeful && state < space->count; state++)
        bits_add(shape.goal, state);
    if (!(shape.endless ? times_to_leave(space, shape.within, hopeful, times)
                        : times_to_reach(space, shape.goal, claim.formula->within, times)))
        sets->cancelled = true;
    free(shape.within);
    free(shape.goal);
    return times;
}

// A path must get to its goal within the bound, or stay for longer than it.
static Bits *states_in_time(ClaimSets *sets, Claim claim, bool hopeful) {
    Lapse *times = claim_times(sets, claim, hopeful);
    Bits *set = bits_new(sets->space->count);
    bool stays = claim.formula->kind == FORMULA_EG || claim.formula->kind == FORMULA_AF;
    for (size_t state = 0; state < sets->space->count; state++)
        if (lapse_is_within(times[state], claim.formula->within) != stays)
            bits_add(set, state);
    free(times);
    return set;
}

static Bits *states_with_path(ClaimSets *sets, Claim claim, bool hopeful) {
    Space *space = sets->space;
    if (claim.formula->kind == FORMULA_EX || claim.formula->kind == FORMULA_AX)
        return states_before(sets, claim_states(sets, claim_operand(claim, 0), hopeful), hopeful);
    if (rat_valid(claim.formula->within))
        return states_in_time(sets, claim, hopeful);
    PathShape shape = claim_path_shape(sets, claim, hopeful);
    for (size_t state = space->expanded; hopeful && state < space->count; state++)
        if (bits_has(shape.within, state))
            bits_add(shape.goal, state);
    if (!(shape.endless ? fixpoint_staying : fixpoint_reaching)(space, shape.within, shape.goal))
        sets->cancelled = true;
    free(shape.within);
    return shape.goal;
}

static Bits *work_out(ClaimSets *sets, Claim claim, bool hopeful) {
    if (!formula_is_temporal(claim.formula))
        return states_of_test(sets, claim, hopeful);
    if (claim.formula->kind < FORMULA_EX)
        return states_of_connective(sets, claim, hopeful);
    if (claim_has_path(claim))
        return states_with_path(sets, claim, hopeful);
    Claim opposite = {claim.formula, !claim.truth};
    return complement(sets, copy_of(sets, claim_states(sets, opposite, !hopeful)));
}

const Bits *claim_states(ClaimSets *sets, Claim claim, bool hopeful) {
    hopeful = hopeful && !space_is_complete(sets->space);
    uintptr_t key[] = {(uintptr_t)claim.formula, claim.truth, hopeful};
    uint32_t index = key_set_add(&sets->claims, key, sizeof key);
    if (index == sets->sets.count) {
        VEC_PUSH(sets->sets, NULL);
        Bits *set = work_out(sets, claim, hopeful);
        sets->sets.items[index] = set;
    }
    return sets->sets.items[index];
}
