#include "analysis/reduce/reducer.h"

// The rules look at each arc a few times. This stops them where one place joins thousands of
// transitions that go one by one.
enum { WORK_AN_ARC = 200, WORK_LEAST = 4000000 };

static void enqueue(Reducer *reducer, uint32_t place) {
    if (!reducer->places[place].queued)
        VEC_PUSH(reducer->queue, place);
    reducer->places[place].queued = true;
}

static void tally(Reducer *reducer, const Effect *effect, int sign) {
    ReducedPlace *place = &reducer->places[effect->place];
    place->testers += (uint32_t)(sign * effect_tests(effect));
    place->hindered += (uint32_t)(sign * (effect->resets || effect_has_role(effect, ROLE_SHUNS)));
    enqueue(reducer, effect->place);
}

static void add_transition(Reducer *reducer, ReducedTransition transition) {
    VEC_EACH (effect, transition.effects) {
        assert(effect == transition.effects.items || effect[-1].place < effect->place);
        VEC_PUSH(reducer->places[effect->place].users, (uint32_t)reducer->transitions.count);
        tally(reducer, effect, 1);
    }
    reducer->work_left -= (int64_t)transition.effects.count;
    VEC_PUSH(reducer->transitions, transition);
}

static bool needs_death(const Formula *goal) {
    for (uint32_t i = 0; goal->kind == FORMULA_AND && i < goal->operand_count; i++)
        if (goal->operands[i].kind == FORMULA_DEAD)
            return true;
    return goal->kind == FORMULA_DEAD;
}

static Keep keep_for(const Problem *problem) {
    if (problem->goal && !formula_contains(problem->goal, FORMULA_DEAD, FORMULA_DEAD))
        return KEEP_GOAL;
    if (problem->goal && needs_death(problem->goal))
        return KEEP_DEATHS;
    return formula_ignores_stutter(problem->formula) ? KEEP_BRANCHING : KEEP_STEPS;
}

Reducer reducer_new(const Problem *problem) {
    Reducer reducer = {.problem = problem,
                       .keep = keep_for(problem),
                       .places = NEW(ReducedPlace, problem->place_count),
                       .work_left = WORK_LEAST + WORK_AN_ARC * (int64_t)problem->effects.all.count};
    bool *visible = NEW(bool, problem->place_count);
    formula_flag_nodes(problem->formula, visible, NULL);
    for (uint32_t p = 0; p < problem->place_count; p++) {
        reducer.places[p] = (ReducedPlace){.initial = problem->initial[p],
                                           .range = {0, INT64_MAX},
                                           .twin = NO_INDEX,
                                           .visible = visible[p]};
        enqueue(&reducer, p);
    }
    free(visible);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        EffectList effects = effects_at(&problem->effects, t);
        EffectVec own = {memory_copied(effects.items, effects.count, sizeof(Effect)), effects.count,
                         effects.count};
        add_transition(&reducer, (ReducedTransition){.effects = own});
    }
    return reducer;
}

void reducer_free(Reducer *reducer) {
    for (uint32_t p = 0; p < reducer->problem->place_count; p++)
        VEC_FREE(reducer->places[p].users);
    VEC_EACH (transition, reducer->transitions)
        VEC_FREE(transition->effects);
    free(reducer->places);
    VEC_FREE(reducer->transitions);
    VEC_FREE(reducer->prelude);
    VEC_FREE(reducer->delayed);
    VEC_FREE(reducer->queue);
    VEC_FREE(reducer->uses);
}

// Where that place's effect is, or would go.
static size_t position_of(const EffectVec *effects, uint32_t place) {
    return FIRST_NOT_BEFORE(i, 0, effects->count, effects->items[i].place < place);
}

Effect reducer_effect(const Reducer *reducer, uint32_t transition, uint32_t place) {
    const EffectVec *effects = &reducer->transitions.items[transition].effects;
    size_t at = position_of(effects, place);
    return at < effects->count && effects->items[at].place == place ? effects->items[at]
                                                                    : effect_void(place);
}

void reducer_gather(Reducer *reducer, uint32_t place) {
    Indices *users = &reducer->places[place].users;
    size_t kept = 0;
    reducer->work_left -= (int64_t)users->count;
    reducer->uses.count = 0;
    VEC_EACH (t, *users) {
        if (reducer->transitions.items[*t].gone)
            continue;
        Effect effect = reducer_effect(reducer, *t, place);
        if (!effect_is_void(&effect))
            VEC_PUSH(reducer->uses, (PlaceUse){*t, effect});
        users->items[kept++] = *t;
    }
    users->count = kept;
}

void reducer_set_effect(Reducer *reducer, uint32_t transition, Effect effect) {
    EffectVec *effects = &reducer->transitions.items[transition].effects;
    size_t at = position_of(effects, effect.place);
    if (at == effects->count || effects->items[at].place != effect.place) {
        VEC_PUSH(*effects, effect);
        memmove(effects->items + at + 1, effects->items + at,
                (effects->count - 1 - at) * sizeof effect);
        VEC_PUSH(reducer->places[effect.place].users, transition);
    } else {
        tally(reducer, &effects->items[at], -1);
    }
    effects->items[at] = effect;
    tally(reducer, &effect, 1);
    VEC_EACH (other, *effects)
        enqueue(reducer, other->place);
    reducer->work_left -= (int64_t)effects->count;
}

void reducer_remove_transition(Reducer *reducer, uint32_t index) {
    ReducedTransition *transition = &reducer->transitions.items[index];
    VEC_EACH (effect, transition->effects)
        tally(reducer, effect, -1);
    assert(!transition->gone); // or its places would be discounted twice
    transition->gone = true;
}

void reducer_remove_place(Reducer *reducer, uint32_t place) {
    assert(!reducer->places[place].gone);
    reducer_gather(reducer, place);
    VEC_EACH (use, reducer->uses)
        reducer_set_effect(reducer, use->transition, effect_void(place));
    reducer->places[place].gone = true;
}

static Effect in_sequence(Effect first, Effect second, int64_t times) {
    if (effect_is_void(&first)) {
        second.change *= times;
        return second;
    }
    first.least = MAX_OF(first.least, first.resets ? 0 : second.least - first.change);
    first.change += second.change * times;
    return first;
}

void reducer_add_sequence(Reducer *reducer, uint32_t first, uint32_t second, int64_t times) {
    assert(times > 0);
    const EffectVec *a = &reducer->transitions.items[first].effects,
                    *b = &reducer->transitions.items[second].effects;
    ReducedTransition both = {.first = first, .second = second, .times = times};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t in_a = i < a->count ? a->items[i].place : NO_INDEX;
        uint32_t in_b = j < b->count ? b->items[j].place : NO_INDEX, place = MIN_OF(in_a, in_b);
        Effect before = in_a == place ? a->items[i++] : effect_void(place);
        Effect after = in_b == place ? b->items[j++] : effect_void(place);
        Effect effect = in_sequence(before, after, times);
        if (!effect_is_void(&effect))
            VEC_PUSH(both.effects, effect);
    }
    add_transition(reducer, both);
}

typedef struct {
    const Reducer *reducer;
    Route route;
    int64_t *counts;
    VEC(Repetition) stack;
} Lifting;

static void fire(Lifting *lifting, uint32_t transition, int64_t times) {
    const Reducer *reducer = lifting->reducer;
    VEC_PUSH(lifting->stack, (Repetition){transition, times});
    while (lifting->stack.count > 0 && !lifting->route.too_long) {
        uint32_t next = VEC_LAST(lifting->stack).transition;
        if (--VEC_LAST(lifting->stack).times == 0)
            lifting->stack.count--;
        if (next < reducer->problem->transition_count) {
            route_add(&lifting->route, next, 0);
            problem_fire(reducer->problem, next, lifting->counts);
            continue;
        }
        const ReducedTransition *sequence = &reducer->transitions.items[next];
        VEC_PUSH(lifting->stack, (Repetition){sequence->second, sequence->times});
        VEC_PUSH(lifting->stack, (Repetition){sequence->first, 1});
    }
}

// The net is dead only once these have fired too. Each was removed from a net that still had those
// removed later, so the latest goes first.
static void fire_delayed(Lifting *lifting) {
    const Reducer *reducer = lifting->reducer;
    for (size_t i = reducer->delayed.count; i-- > 0;) {
        const EffectVec *effects = &reducer->transitions.items[reducer->delayed.items[i]].effects;
        while (!lifting->route.too_long &&
               effects_allow((EffectList){effects->items, effects->count}, lifting->counts))
            fire(lifting, reducer->delayed.items[i], 1);
    }
}

Route reducer_lift(const Reducer *reducer, const Trace *trace, const uint32_t *origins) {
    Lifting lifting = {reducer, .counts = problem_start(reducer->problem)};
    VEC_EACH (repeat, reducer->prelude)
        fire(&lifting, repeat->transition, repeat->times);
    for (size_t i = 0; i < trace->steps.count; i++) {
        size_t before = lifting.route.steps.count;
        fire(&lifting, origins[trace->steps.items[i].items->transition], 1);
        if (i + trace->loop_length >= trace->steps.count)
            lifting.route.loop_length += lifting.route.steps.count - before;
    }
    if (reducer->keep == KEEP_DEATHS)
        fire_delayed(&lifting);
    free(lifting.counts);
    VEC_FREE(lifting.stack);
    return lifting.route;
}
