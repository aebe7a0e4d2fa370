// A question under `orders` about a net of black tokens, in the form that reductions work on. Each
// transition is a list of effects (space/effects.h), and the formula is rewritten to mention only
// token counts and `dead`.
#pragma once
#include "analysis/methods.h"
#include "analysis/reduce/rewrite.h"
#include "analysis/space/effects.h"

// With no larger weight on an arc, no search is long enough to overflow a count.
#define REDUCIBLE_WEIGHT_MAX (INT64_C(1) << 24)

// What a transition can have to do with a place.
typedef enum { ROLE_RAISES, ROLE_LOWERS, ROLE_RESETS, ROLE_NEEDS, ROLE_SHUNS, ROLE_COUNT } Role;

static inline bool effect_has_role(const Effect *effect, Role role) {
    switch (role) {
    case ROLE_RAISES:
        return effect->change > 0;
    case ROLE_LOWERS:
        return effect->change < 0 || effect->resets;
    case ROLE_RESETS:
        return effect->resets;
    case ROLE_NEEDS:
        return effect->least > 0;
    default:
        return effect->most != INT64_MAX;
    }
}

static inline bool effect_tests(const Effect *effect) {
    return effect->least > 0 || effect->most != INT64_MAX;
}
static inline bool effect_changes(const Effect *effect) {
    return effect->change != 0 || effect->resets;
}

// Bounds on a place's count.
typedef struct {
    int64_t low, high;
} Range;

// Takes in every count that the effect could leave.
void range_widen(Range *range, const Effect *effect);

typedef struct {
    const Question *question;
    uint32_t place_count, transition_count;
    int64_t *initial;
    Effects effects;
    Neighbours roles; // at place * ROLE_COUNT + role
    const Formula *formula;
    const Formula *goal; // if the formula asks whether a state can be reached: its test; else NULL
    Answer if_found;
    Arena arena;
} Problem;

// Whether a reduction could answer it: under `orders`, from the start, and not about `firing`.
bool question_is_reducible(const Question *question);

// False, with nothing to free, unless it is reducible, the net is plain, and its numbers are small.
bool problem_init(Problem *problem, const Question *question);
void problem_free(Problem *problem);

static inline IndexSlice problem_users(const Problem *problem, uint32_t place, Role role) {
    return neighbours_at(&problem->roles, place * ROLE_COUNT + role);
}

static inline bool problem_enables(const Problem *problem, uint32_t transition,
                                   const int64_t *counts) {
    return effects_allow(effects_at(&problem->effects, transition), counts);
}

// The same as a formula, which goes into the problem's arena.
Formula problem_enabling(Problem *problem, uint32_t transition);

static inline void problem_fire(const Problem *problem, uint32_t transition, int64_t *counts) {
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects)
        counts[effect->place] = effect_applied(effect, counts[effect->place]);
}

// The caller frees it.
static inline int64_t *problem_start(const Problem *problem) {
    return memory_copied(problem->initial, problem->place_count + 1, sizeof *problem->initial);
}

// Appends the transitions that can make the comparison's sum fall, or if `either_way`, change.
// `seen` is false for each transition, and is left so.
void problem_movers(const Problem *problem, const Formula *comparison, bool either_way, bool *seen,
                    Indices *movers);

// Appends bytes that are equal just when two lists, each in order of place, are.
void effects_encode(EffectList effects, Bytes *out);
