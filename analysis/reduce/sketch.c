#include "analysis/reduce/sketch.h"

// The rules look at each arc a few times. This stops them where one place joins thousands of
// transitions that go one by one.
enum { WORK_AN_ARC = 200, WORK_LEAST = 4000000 };

static void enqueue(Sketch *sketch, uint32_t place) {
    if (!sketch->places[place].queued)
        VEC_PUSH(sketch->queue, place);
    sketch->places[place].queued = true;
}

static void tally(Sketch *sketch, const Effect *effect, int sign) {
    SketchPlace *place = &sketch->places[effect->place];
    place->testers += (uint32_t)(sign * effect_tests(effect));
    place->hindered += (uint32_t)(sign * (effect->resets || effect_has_role(effect, ROLE_SHUNS)));
    enqueue(sketch, effect->place);
}

static void add_transition(Sketch *sketch, SketchTransition transition) {
    VEC_EACH (effect, transition.effects) {
        VEC_PUSH(sketch->places[effect->place].users, (uint32_t)sketch->transitions.count);
        tally(sketch, effect, 1);
    }
    sketch->work_left -= (int64_t)transition.effects.count;
    VEC_PUSH(sketch->transitions, transition);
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

Sketch sketch_new(const Problem *problem) {
    Sketch sketch = {.problem = problem,
                     .keep = keep_for(problem),
                     .places = NEW(SketchPlace, problem->place_count),
                     .work_left = WORK_LEAST + WORK_AN_ARC * (int64_t)problem->effects.all.count};
    bool *visible = NEW(bool, problem->place_count);
    formula_flag_nodes(problem->formula, visible, NULL);
    for (uint32_t p = 0; p < problem->place_count; p++) {
        sketch.places[p] = (SketchPlace){.initial = problem->initial[p],
                                         .range = {0, INT64_MAX},
                                         .twin = NO_INDEX,
                                         .visible = visible[p]};
        enqueue(&sketch, p);
    }
    free(visible);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        EffectList effects = effects_at(&problem->effects, t);
        EffectVec own = {memory_copied(effects.items, effects.count, sizeof(Effect)), effects.count,
                         effects.count};
        add_transition(&sketch, (SketchTransition){.effects = own});
    }
    return sketch;
}

void sketch_free(Sketch *sketch) {
    for (uint32_t p = 0; p < sketch->problem->place_count; p++)
        VEC_FREE(sketch->places[p].users);
    VEC_EACH (transition, sketch->transitions)
        VEC_FREE(transition->effects);
    free(sketch->places);
    VEC_FREE(sketch->transitions);
    VEC_FREE(sketch->prelude);
    VEC_FREE(sketch->delayed);
    VEC_FREE(sketch->queue);
    VEC_FREE(sketch->uses);
}

// Where that place's effect is, or would go.
static size_t position_of(const EffectVec *effects, uint32_t place) {
    size_t low = 0, high = effects->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (effects->items[middle].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Effect sketch_effect(const Sketch *sketch, uint32_t transition, uint32_t place) {
    const EffectVec *effects = &sketch->transitions.items[transition].effects;
    size_t at = position_of(effects, place);
    return at < effects->count && effects->items[at].place == place ? effects->items[at]
                                                                    : effect_void(place);
}

void sketch_gather(Sketch *sketch, uint32_t place) {
    Indices *users = &sketch->places[place].users;
    size_t kept = 0;
    sketch->work_left -= (int64_t)users->count;
    sketch->uses.count = 0;
    VEC_EACH (t, *users) {
        if (sketch->transitions.items[*t].gone)
            continue;
        Effect effect = sketch_effect(sketch, *t, place);
        if (!effect_is_void(&effect))
            VEC_PUSH(sketch->uses, (Use){*t, effect});
        users->items[kept++] = *t;
    }
    users->count = kept;
}

void sketch_set_effect(Sketch *sketch, uint32_t transition, Effect effect) {
    EffectVec *effects = &sketch->transitions.items[transition].effects;
    size_t at = position_of(effects, effect.place);
    if (at == effects->count || effects->items[at].place != effect.place) {
        VEC_PUSH(*effects, effect);
        memmove(effects->items + at + 1, effects->items + at,
                (effects->count - 1 - at) * sizeof effect);
        VEC_PUSH(sketch->places[effect.place].users, transition);
    } else {
        tally(sketch, &effects->items[at], -1);
    }
    effects->items[at] = effect;
    tally(sketch, &effect, 1);
    VEC_EACH (other, *effects)
        enqueue(sketch, other->place);
    sketch->work_left -= (int64_t)effects->count;
}

void sketch_remove_transition(Sketch *sketch, uint32_t index) {
    SketchTransition *transition = &sketch->transitions.items[index];
    VEC_EACH (effect, transition->effects)
        tally(sketch, effect, -1);
    transition->gone = true;
}

void sketch_remove_place(Sketch *sketch, uint32_t place) {
    sketch_gather(sketch, place);
    VEC_EACH (use, sketch->uses)
        sketch_set_effect(sketch, use->transition, effect_void(place));
    sketch->places[place].gone = true;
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

void sketch_add_sequence(Sketch *sketch, uint32_t first, uint32_t second, int64_t times) {
    const EffectVec *a = &sketch->transitions.items[first].effects,
                    *b = &sketch->transitions.items[second].effects;
    SketchTransition both = {.first = first, .second = second, .times = times};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t in_a = i < a->count ? a->items[i].place : NO_INDEX;
        uint32_t in_b = j < b->count ? b->items[j].place : NO_INDEX, place = MIN_OF(in_a, in_b);
        Effect before = in_a == place ? a->items[i++] : effect_void(place);
        Effect after = in_b == place ? b->items[j++] : effect_void(place);
        Effect effect = in_sequence(before, after, times);
        if (!effect_is_void(&effect))
            VEC_PUSH(both.effects, effect);
    }
    add_transition(sketch, both);
}

typedef struct {
    const Sketch *sketch;
    Route route;
    int64_t *counts;
    VEC(Repeat) stack;
} Lifting;

static void fire(Lifting *lifting, uint32_t transition, int64_t times) {
    const Sketch *sketch = lifting->sketch;
    VEC_PUSH(lifting->stack, (Repeat){transition, times});
    while (lifting->stack.count > 0 && !lifting->route.too_long) {
        uint32_t next = VEC_LAST(lifting->stack).transition;
        if (--VEC_LAST(lifting->stack).times == 0)
            lifting->stack.count--;
        if (next < sketch->problem->transition_count) {
            route_add(&lifting->route, next, 0);
            problem_fire(sketch->problem, next, lifting->counts);
            continue;
        }
        const SketchTransition *sequence = &sketch->transitions.items[next];
        VEC_PUSH(lifting->stack, (Repeat){sequence->second, sequence->times});
        VEC_PUSH(lifting->stack, (Repeat){sequence->first, 1});
    }
}

// The net is dead only once these have fired too. Each was removed from a net that still had those
// removed later, so the latest goes first.
static void fire_delayed(Lifting *lifting) {
    const Sketch *sketch = lifting->sketch;
    for (size_t i = sketch->delayed.count; i-- > 0;) {
        const EffectVec *effects = &sketch->transitions.items[sketch->delayed.items[i]].effects;
        while (!lifting->route.too_long &&
               effects_allow((EffectList){effects->items, effects->count}, lifting->counts))
            fire(lifting, sketch->delayed.items[i], 1);
    }
}

Route sketch_lift(const Sketch *sketch, const Trace *trace, const uint32_t *origins) {
    Lifting lifting = {sketch, .counts = problem_start(sketch->problem)};
    VEC_EACH (repeat, sketch->prelude)
        fire(&lifting, repeat->transition, repeat->times);
    for (size_t i = 0; i < trace->steps.count; i++) {
        size_t before = lifting.route.steps.count;
        fire(&lifting, origins[trace->steps.items[i].items->transition], 1);
        if (i + trace->loop_length >= trace->steps.count)
            lifting.route.loop_length += lifting.route.steps.count - before;
    }
    if (sketch->keep == KEEP_DEATHS)
        fire_delayed(&lifting);
    free(lifting.counts);
    VEC_FREE(lifting.stack);
    return lifting.route;
}
