#include "analysis/ctl.h"

#include "analysis/ctl_bounds.h"
#include "analysis/ctl_sets.h"
#include "analysis/space/components.h"

// Extends the path by a shortest route of at least one edge, through `within` to `goal`.
static bool extend_path(Space *space, const Bits *within, const Bits *goal, Indices *path) {
    uint32_t start = VEC_LAST(*path), found = NO_INDEX, last = start;
    uint32_t *came_from = NEW(uint32_t, space->count); // plus one
    Indices queue = {0};
    VEC_PUSH(queue, start);
    for (size_t head = 0; head < queue.count && found == NO_INDEX; head++) {
        last = queue.items[head];
        Edges edges = space_edges(space, last);
        for (size_t i = 0; i < edges.count && found == NO_INDEX; i++) {
            uint32_t next = edges.items[i].target;
            if (bits_has(goal, next)) {
                found = next;
            } else if (within && bits_has(within, next) && !came_from[next] && next != start) {
                came_from[next] = last + 1;
                VEC_PUSH(queue, next);
            }
        }
    }
    queue.count = 0;
    if (found != NO_INDEX) {
        VEC_PUSH(queue, found);
        for (; last != start; last = came_from[last] - 1)
            VEC_PUSH(queue, last);
    }
    while (queue.count > 0)
        VEC_PUSH(*path, queue.items[--queue.count]);
    VEC_FREE(queue);
    free(came_from);
    return found != NO_INDEX;
}

static bool go_to(Space *space, const Bits *within, const Bits *goal, Indices *path) {
    return bits_has(goal, VEC_LAST(*path)) || extend_path(space, within, goal, path);
}

static void show_loop(ClaimSets *sets, const Bits *within, Judgement *judgement) {
    Space *space = sets->space;
    Bits *staying = components_staying(space, within, NULL);
    sets->cancelled |= effort_cancelled(&space->search.effort);
    if (go_to(space, within, staying, &judgement->path) &&
        !space_is_dead(space, VEC_LAST(judgement->path))) {
        Bits *entry = bits_new(space->count);
        bits_add(entry, VEC_LAST(judgement->path));
        judgement->loop_from = judgement->path.count - 1;
        extend_path(space, staying, entry, &judgement->path);
        free(entry);
    }
    free(staying);
}

static bool show(ClaimSets *sets, Claim claim, Judgement *judgement);

// Of operands that all hold, only one can be followed.
static bool show_operands(ClaimSets *sets, Claim claim, Judgement *judgement) {
    for (uint32_t i = 0; i < claim.formula->operand_count; i++) {
        Claim operand = claim_operand(claim, i);
        if (bits_has(claim_states(sets, operand, false), VEC_LAST(judgement->path)) &&
            show(sets, operand, judgement))
            return true;
    }
    return false;
}

// Extends the path, at whose end the claim holds. Returns whether the claim has a path to show.
static bool show(ClaimSets *sets, Claim claim, Judgement *judgement) {
    FormulaKind kind = claim.formula->kind;
    if (!formula_is_temporal(claim.formula))
        return false;
    if (kind < FORMULA_EX)
        return show_operands(sets, claim, judgement);
    if (!claim_has_path(claim))
        return false;
    if (kind == FORMULA_EX || kind == FORMULA_AX) {
        extend_path(sets->space, NULL, claim_states(sets, claim_operand(claim, 0), false),
                    &judgement->path);
        show(sets, claim_operand(claim, 0), judgement);
        return true;
    }
    PathShape shape = claim_path_shape(sets, claim, false);
    if (rat_valid(claim.formula->within)) {
        Lapse *times = claim_times(sets, claim, false);
        judgement->loop_from =
            times_follow(sets->space, times, shape.goal, claim.formula->within, &judgement->path);
        free(times);
        if (!shape.endless)
            show_operands(sets, claim, judgement);
    } else if (!go_to(sets->space, shape.within, shape.goal, &judgement->path))
        show_loop(sets, shape.within, judgement);
    else if (kind == FORMULA_EU)
        show(sets, claim_operand(claim, 1), judgement);
    else
        show_operands(sets, claim, judgement);
    free(shape.within);
    free(shape.goal);
    return true;
}

Judgement ctl_judge(Space *space, const Formula *formula, bool dead_states_end) {
    ClaimSets sets = {.space = space, .dead_states_end = dead_states_end};
    Judgement judgement = {.loop_from = NO_INDEX};
    VEC_PUSH(judgement.path, 0);
    Claim claim = {formula, true};
    claim.truth = bits_has(claim_states(&sets, claim, false), 0);
    // In a partial space the formula may be neither surely true nor surely false.
    if (claim.truth || bits_has(claim_states(&sets, claim, false), 0)) {
        judgement.answer = answer_of(claim.truth);
        show(&sets, claim, &judgement);
    }
    if (sets.cancelled) {
        judgement = (Judgement){.path = judgement.path, .loop_from = NO_INDEX};
        judgement.path.count = 1;
    }
    claim_sets_free(&sets);
    return judgement;
}

bool ctl_is_universal(const Formula *formula, bool truth) {
    Claim claim = {formula, truth};
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (!ctl_is_universal(&formula->operands[i], claim_operand(claim, i).truth))
            return false;
    return formula->kind < FORMULA_EX || !claim_has_path(claim);
}
