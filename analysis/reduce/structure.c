// Makes the net smaller by rules that keep the answer, and asks about what is left.
#include "analysis/reduce/plain_net.h"
#include "analysis/reduce/reducer.h"

// A second pass finds what the simpler formula allows; later ones seldom find anything.
enum { PASSES_MAX = 4 };

typedef struct {
    Reducer reducer;
    Arena arena;
    uint32_t *numbers; // of each place that is left, in the smaller net
    Indices origins;   // of each of its transitions, in the reducer
    bool immortal;     // one of those is always enabled
} Shrinking;

static void apply_rules(Reducer *reducer) {
    drop_what_cannot_fire(reducer);
    if (reducer->keep == KEEP_GOAL)
        drop_what_cannot_help(reducer);
    merge_twin_places(reducer);
    for (size_t i = 0; i < reducer->queue.count && reducer->work_left > 0; i++) {
        uint32_t index = reducer->queue.items[i];
        ReducedPlace *place = &reducer->places[index];
        place->queued = false;
        if (!place->gone)
            tighten_place(reducer, index);
        if (!place->gone)
            agglomerate_at(reducer, index);
    }
}

// Returns whether it is always enabled.
static bool add_arcs(NetBuilder *builder, const EffectVec *effects) {
    uint32_t transition = plain_net_add_transition(builder);
    bool free_to_fire = true;
    VEC_EACH (effect, *effects) {
        // What it only reads is taken and given back, which shows that it keeps a trap marked.
        int64_t taken = effect->resets ? effect->least : MAX_OF(effect->least, -effect->change);
        int64_t given = effect_applied(effect, taken);
        free_to_fire &= !effect_tests(effect);
        if (taken > 0)
            plain_net_add_arc(builder, transition, ARC_INPUT, effect->place, taken);
        if (effect->most != INT64_MAX)
            plain_net_add_arc(builder, transition, ARC_INHIBITOR, effect->place,
                              MAX_OF(effect->most + 1, 0));
        if (effect->resets)
            plain_net_add_arc(builder, transition, ARC_RESET, effect->place, 1);
        if (given > 0)
            plain_net_add_arc(builder, transition, ARC_OUTPUT, effect->place, given);
    }
    return free_to_fire;
}

// Of transitions that do the same, only the first is kept.
static void add_transitions(Shrinking *shrinking, NetBuilder *builder) {
    KeySet kinds = {0};
    Bytes key = {0};
    EffectVec effects = {0};
    for (uint32_t t = 0; t < shrinking->reducer.transitions.count; t++) {
        const ReducedTransition *transition = &shrinking->reducer.transitions.items[t];
        if (transition->gone)
            continue;
        key.count = effects.count = 0;
        VEC_EACH (effect, transition->effects)
            if (!effect_is_void(effect)) {
                VEC_PUSH(effects, *effect);
                VEC_LAST(effects).place = shrinking->numbers[effect->place];
            }
        effects_encode((EffectList){effects.items, effects.count}, &key);
        if (key_set_add(&kinds, key.items, key.count) < shrinking->origins.count)
            continue;
        VEC_PUSH(shrinking->origins, t);
        shrinking->immortal |= add_arcs(builder, &effects);
    }
    key_set_free(&kinds);
    VEC_FREE(key);
    VEC_FREE(effects);
}

static Net *smaller_net(Shrinking *shrinking) {
    const Reducer *reducer = &shrinking->reducer;
    NetBuilder *builder = plain_net_start(reducer->problem->question->search.store);
    for (uint32_t p = 0; p < reducer->problem->place_count; p++)
        if (!reducer->places[p].gone)
            shrinking->numbers[p] = plain_net_add_place(builder, reducer->places[p].initial);
    add_transitions(shrinking, builder);
    return builder_finish(builder);
}

static uint32_t stand_in(const Reducer *reducer, uint32_t place) {
    return reducer->places[place].twin == NO_INDEX ? place : reducer->places[place].twin;
}

static Formula atom_in_smaller_net(void *context, const Formula *atom) {
    Shrinking *shrinking = context;
    const Reducer *reducer = &shrinking->reducer;
    if (atom->kind == FORMULA_DEAD)
        return shrinking->immortal ? formula_constant(false) : *atom;
    LinearTerms terms = {0};
    int64_t bound = atom->bound;
    __int128 least = 0, most = 0;
    for (uint32_t i = 0; i < atom->term_count; i++) {
        int64_t factor = atom->terms[i].factor;
        uint32_t index = stand_in(reducer, atom->terms[i].index);
        const ReducedPlace *place = &reducer->places[index];
        bound -= factor * reducer->places[atom->terms[i].index].surplus;
        if (place->gone) {
            bound -= factor * place->initial;
            continue;
        }
        VEC_PUSH(terms, (FormulaTerm){shrinking->numbers[index], factor});
        least += (__int128)factor * (factor > 0 ? place->range.low : place->range.high);
        most += (__int128)factor * (factor > 0 ? place->range.high : place->range.low);
    }
    Formula formula = most <= bound || least > bound
                          ? formula_constant(most <= bound)
                          : formula_at_most(&shrinking->arena, terms.items, terms.count, bound);
    VEC_FREE(terms);
    return formula;
}

// Whether the formula's answer needs no search, and has no trace.
static bool is_settled(const Formula *formula, Answer *answer) {
    Reach reach = reach_of(formula);
    if (formula_is_constant(formula))
        *answer = answer_of(formula->kind == FORMULA_TRUE);
    else if (reach.test && reach.test->kind == (reach.truth ? FORMULA_FALSE : FORMULA_TRUE))
        *answer = answer_not(reach.if_found);
    else
        return false;
    return true;
}

static bool decide_smaller(Shrinking *shrinking, const Net *net, Verdict *verdict) {
    const Problem *problem = shrinking->reducer.problem;
    Question smaller = *problem->question;
    smaller.search.net = net;
    smaller.formula = question_rewritten(
        &(Rewriter){&shrinking->arena, atom_in_smaller_net, shrinking}, problem->formula);
    smaller.passes++;
    if (is_settled(smaller.formula, &verdict->answer))
        return true;
    if (net->place_count == problem->place_count &&
        net->transition_count == problem->transition_count &&
        formula_size(smaller.formula) == formula_size(problem->formula))
        return false;
    decide_instead(&smaller, verdict);
    if (verdict->trace.exists) {
        Route route = reducer_lift(&shrinking->reducer, &verdict->trace, shrinking->origins.items);
        verdict_take_route(verdict, &problem->question->search, &route);
    }
    return true;
}

bool decide_by_structure(const Question *question, Verdict *verdict) {
    Problem problem;
    if (question->passes >= PASSES_MAX || !problem_init(&problem, question))
        return false;
    Shrinking shrinking = {reducer_new(&problem), .numbers = NEW(uint32_t, problem.place_count)};
    apply_rules(&shrinking.reducer);
    Net *net = smaller_net(&shrinking);
    bool decided = decide_smaller(&shrinking, net, verdict);
    net_free(net);
    reducer_free(&shrinking.reducer);
    arena_free(&shrinking.arena);
    free(shrinking.numbers);
    VEC_FREE(shrinking.origins);
    problem_free(&problem);
    return decided;
}
