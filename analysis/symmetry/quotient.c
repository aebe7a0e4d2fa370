#include "analysis/symmetry/quotient.h"

// In edges visited: some hundredths of a second unless the user has asked, and then some seconds.
enum { WORK_AT_WILL = 20000000, WORK_ON_REQUEST = 1000000000 };
// A marking costs several times more than in a plain search, which a small group cannot win back.
enum { ORDER_WORTH_HAVING = 24 };

Quotient quotient_new(const Problem *problem) {
    unsigned forbidden = problem->question->forbidden;
    bool at_will = !(forbidden & REDUCE_AT_WILL);
    Quotient quotient = {problem, .next = marking_empty(problem->question->search.net)};
    if (!(forbidden & REDUCE_SYMMETRY))
        quotient.symmetry = symmetry_find(problem, at_will ? WORK_AT_WILL : WORK_ON_REQUEST);
    if (quotient.symmetry.order >= (at_will ? ORDER_WORTH_HAVING : 2))
        quotient.used |= REDUCE_SYMMETRY;
    else
        key_set_free(&quotient.symmetry.permutations);
    if (problem->goal && !(forbidden & REDUCE_STUBBORN))
        quotient.stubborn = stubborn_new(problem);
    return quotient;
}

void quotient_free(Quotient *quotient) {
    symmetry_free(&quotient->symmetry);
    stubborn_free(quotient->stubborn);
    VEC_FREE(quotient->enabled);
    marking_free(&quotient->next);
}

IndexSlice quotient_transitions(Quotient *quotient, const Marking *marking) {
    const Problem *problem = quotient->problem;
    quotient->enabled.count = 0;
    for (uint32_t t = 0; t < problem->transition_count; t++)
        if (problem_enables(problem, t, marking->counts))
            VEC_PUSH(quotient->enabled, t);
    IndexSlice enabled = {quotient->enabled.items, quotient->enabled.count};
    if (!quotient->stubborn || enabled.count < 2 ||
        formula_holds_of(problem->goal, marking->counts, false))
        return enabled;
    IndexSlice chosen = stubborn_choose(quotient->stubborn, marking->counts, enabled);
    quotient->used |= chosen.count < enabled.count ? REDUCE_STUBBORN : 0;
    return chosen;
}

static void copy_counts(const Quotient *quotient, int64_t *to, const int64_t *from) {
    memcpy(to, from, quotient->problem->place_count * sizeof *to);
}

const Marking *quotient_start(Quotient *quotient) {
    copy_counts(quotient, quotient->next.counts, quotient->problem->initial);
    symmetry_represent(&quotient->symmetry, quotient->next.counts, NULL);
    return &quotient->next;
}

const Marking *quotient_next(Quotient *quotient, const Marking *marking, uint32_t transition) {
    copy_counts(quotient, quotient->next.counts, marking->counts);
    problem_fire(quotient->problem, transition, quotient->next.counts);
    symmetry_represent(&quotient->symmetry, quotient->next.counts, NULL);
    return &quotient->next;
}

typedef struct {
    Quotient *quotient;
    int64_t *standing;    // the marking that stands for the real one
    int64_t *real_places; // for each of its places
    int64_t *real, *wanted;
    Route route;
} Lift;

static bool is_real(const Lift *lift, const int64_t *counts) {
    return memcmp(lift->real, counts, lift->quotient->problem->place_count * sizeof *counts) == 0;
}

static bool leads_to_wanted(Lift *lift, uint32_t transition) {
    const Problem *problem = lift->quotient->problem;
    if (!problem_enables(problem, transition, lift->real))
        return false;
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects)
        if (effect_applied(effect, lift->real[effect->place]) != lift->wanted[effect->place])
            return false;
    int64_t *after = lift->quotient->next.counts;
    copy_counts(lift->quotient, after, lift->real);
    problem_fire(problem, transition, after);
    return memcmp(after, lift->wanted, problem->place_count * sizeof *after) == 0;
}

// If no transition does it, the step names none, and replay refuses the route.
static void lift_steps(Lift *lift, const RouteStep *steps, size_t count) {
    const Problem *problem = lift->quotient->problem;
    for (size_t i = 0; i < count; i++) {
        problem_fire(problem, steps[i].transition, lift->standing);
        for (uint32_t p = 0; p < problem->place_count; p++)
            lift->wanted[lift->real_places[p]] = lift->standing[p];
        uint32_t t = 0;
        while (t < problem->transition_count && !leads_to_wanted(lift, t))
            t++;
        route_add(&lift->route, t, 0);
        copy_counts(lift->quotient, lift->real, lift->wanted);
        symmetry_represent(&lift->quotient->symmetry, lift->standing, lift->real_places);
    }
}

void quotient_lift(Quotient *quotient, Route *route) {
    const Problem *problem = quotient->problem;
    if (route->too_long || route->steps.count == 0 || !(quotient->used & REDUCE_SYMMETRY))
        return;
    Lift lift = {quotient, problem_start(problem), problem_start(problem), problem_start(problem),
                 .wanted = problem_start(problem)};
    for (uint32_t p = 0; p < problem->place_count; p++)
        lift.real_places[p] = p;
    symmetry_represent(&quotient->symmetry, lift.standing, lift.real_places);
    size_t stem = route->steps.count - route->loop_length;
    lift_steps(&lift, route->steps.items, stem);
    int64_t *entry = problem_start(problem);
    copy_counts(quotient, entry, lift.real);
    do
        lift_steps(&lift, route->steps.items + stem, route->loop_length);
    while (!is_real(&lift, entry) && !lift.route.too_long);
    lift.route.loop_length = lift.route.steps.count - stem;
    VEC_FREE(route->steps);
    *route = lift.route;
    free(entry);
    free(lift.standing);
    free(lift.real_places);
    free(lift.real);
    free(lift.wanted);
}
