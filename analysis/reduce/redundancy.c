// The rules that remove places, transitions and tests which make no difference.
#include "analysis/reduce/reducer.h"
#include "engine/base/encoding.h"

// A set of (place, role) pairs that is being closed under some rule, and the transitions it meets.
typedef struct {
    bool *listed, *reached;
    Indices lists;
} Flood;

static Flood spread_new(const Problem *problem) {
    return (Flood){.listed = NEW(bool, (size_t)problem->place_count *ROLE_COUNT),
                   .reached = NEW(bool, problem->transition_count)};
}

static void spread_to(Flood *spread, uint32_t place, Role role) {
    uint32_t list = place * ROLE_COUNT + role;
    if (!spread->listed[list])
        VEC_PUSH(spread->lists, list);
    spread->listed[list] = true;
}

static void drop_unreached(Reducer *reducer, Flood *spread) {
    for (uint32_t t = 0; t < reducer->problem->transition_count; t++)
        if (!spread->reached[t] && !reducer->transitions.items[t].gone)
            reducer_remove_transition(reducer, t);
    free(spread->listed);
    free(spread->reached);
    VEC_FREE(spread->lists);
}

static bool blocks_at_start(const Problem *problem, const Effect *effect, Role role) {
    int64_t count = problem->initial[effect->place];
    return role == ROLE_NEEDS ? count < effect->least : count > effect->most;
}

static void may_fire(const Problem *problem, uint32_t transition, Flood *spread) {
    spread->reached[transition] = true;
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects) {
        if (effect_has_role(effect, ROLE_RAISES))
            spread_to(spread, effect->place, ROLE_NEEDS);
        if (effect_has_role(effect, ROLE_LOWERS))
            spread_to(spread, effect->place, ROLE_SHUNS);
    }
}

// A transition that is blocked at the start stays so until something moves each place that blocks.
void drop_what_cannot_fire(Reducer *reducer) {
    const Problem *problem = reducer->problem;
    Flood spread = spread_new(problem);
    uint32_t *blocks = NEW(uint32_t, problem->transition_count);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        EffectList effects = effects_at(&problem->effects, t);
        VEC_EACH (effect, effects)
            for (Role role = ROLE_NEEDS; role <= ROLE_SHUNS; role++)
                blocks[t] += blocks_at_start(problem, effect, role);
        if (blocks[t] == 0)
            may_fire(problem, t, &spread);
    }
    while (spread.lists.count > 0) {
        uint32_t list = spread.lists.items[--spread.lists.count];
        IndexSlice waiting = neighbours_at(&problem->roles, list);
        VEC_EACH (t, waiting) {
            Effect effect = reducer_effect(reducer, *t, list / ROLE_COUNT);
            if (blocks_at_start(problem, &effect, list % ROLE_COUNT) && --blocks[*t] == 0)
                may_fire(problem, *t, &spread);
        }
    }
    free(blocks);
    drop_unreached(reducer, &spread);
}

static void want_what_goal_wants(const Formula *goal, Flood *spread) {
    for (uint32_t i = 0; i < goal->term_count; i++)
        spread_to(spread, goal->terms[i].index,
                  goal->terms[i].factor > 0 ? ROLE_LOWERS : ROLE_RAISES);
    for (uint32_t i = 0; i < goal->operand_count; i++)
        want_what_goal_wants(&goal->operands[i], spread);
}

// A way to the goal is still one without the firings that move no place as the goal would like, nor
// as a transition that does would like.
void drop_what_cannot_help(Reducer *reducer) {
    const Problem *problem = reducer->problem;
    Flood spread = spread_new(problem);
    want_what_goal_wants(problem->goal, &spread);
    while (spread.lists.count > 0) {
        IndexSlice helpers =
            neighbours_at(&problem->roles, spread.lists.items[--spread.lists.count]);
        VEC_EACH (t, helpers) {
            if (spread.reached[*t] || reducer->transitions.items[*t].gone)
                continue;
            spread.reached[*t] = true;
            VEC_EACH (effect, reducer->transitions.items[*t].effects) {
                if (effect_has_role(effect, ROLE_NEEDS))
                    spread_to(&spread, effect->place, ROLE_RAISES);
                if (effect_has_role(effect, ROLE_SHUNS))
                    spread_to(&spread, effect->place, ROLE_LOWERS);
            }
        }
    }
    drop_unreached(reducer, &spread);
}

static void merge_into_twin(Reducer *reducer, uint32_t index, uint32_t twin) {
    ReducedPlace *place = &reducer->places[index];
    place->twin = twin;
    place->surplus = place->initial - reducer->places[twin].initial;
    reducer->places[twin].visible |= place->visible;
    reducer_gather(reducer, index);
    VEC_EACH (use, reducer->uses) {
        Effect effect = reducer_effect(reducer, use->transition, twin);
        effect.least = MAX_OF(effect.least, use->effect.least - place->surplus);
        if (use->effect.most != INT64_MAX)
            effect.most = MIN_OF(effect.most, use->effect.most - place->surplus);
        reducer_set_effect(reducer, use->transition, effect);
    }
    reducer_remove_place(reducer, index);
}

// False if the place is reset, or never changes.
static bool encode_changes(Reducer *reducer, uint32_t place, Bytes *key) {
    key->count = 0;
    reducer_gather(reducer, place);
    VEC_EACH (use, reducer->uses) {
        if (use->effect.resets)
            return false;
        if (use->effect.change != 0) {
            encode_unsigned(key, use->transition);
            encode_signed(key, use->effect.change);
        }
    }
    return key->count > 0;
}

// Places that every firing changes alike differ by a constant, so the emptiest can stand for all.
void merge_twin_places(Reducer *reducer) {
    uint32_t place_count = reducer->problem->place_count, *kind_of = NEW(uint32_t, place_count);
    uint32_t *emptiest = NEW(uint32_t, place_count);
    KeySet kinds = {0};
    Bytes key = {0};
    for (uint32_t p = 0; p < place_count; p++) {
        size_t known = kinds.keys.count;
        uint32_t kind = kind_of[p] =
            encode_changes(reducer, p, &key) ? key_set_add(&kinds, key.items, key.count) : NO_INDEX;
        if (kind != NO_INDEX &&
            (kind == known || reducer->places[p].initial < reducer->places[emptiest[kind]].initial))
            emptiest[kind] = p;
    }
    for (uint32_t p = 0; p < place_count && reducer->work_left > 0; p++)
        if (kind_of[p] != NO_INDEX && emptiest[kind_of[p]] != p)
            merge_into_twin(reducer, p, emptiest[kind_of[p]]);
    key_set_free(&kinds);
    VEC_FREE(key);
    free(kind_of);
    free(emptiest);
}

static bool changes_anything(const ReducedTransition *transition) {
    VEC_EACH (effect, transition->effects)
        if (effect_changes(effect))
            return true;
    return false;
}

// Settles each test that the place's bounds decide, and removes it if nothing looks at it any more.
void tighten_place(Reducer *reducer, uint32_t index) {
    ReducedPlace *place = &reducer->places[index];
    reducer_gather(reducer, index);
    place->range = (Range){place->initial, place->initial};
    VEC_EACH (use, reducer->uses)
        range_widen(&place->range, &use->effect);
    VEC_EACH (use, reducer->uses) {
        Effect effect = use->effect;
        if (MAX_OF(effect.least, place->range.low) > MIN_OF(effect.most, place->range.high) ||
            (reducer->keep == KEEP_GOAL && !effect_changes(&effect) &&
             !changes_anything(&reducer->transitions.items[use->transition]))) {
            reducer_remove_transition(reducer, use->transition);
            continue;
        }
        if (effect.least <= place->range.low)
            effect.least = 0;
        if (effect.most >= place->range.high)
            effect.most = INT64_MAX;
        if (effect.least != use->effect.least || effect.most != use->effect.most)
            reducer_set_effect(reducer, use->transition, effect);
    }
    if (place->testers == 0 && (!place->visible || place->range.low == place->range.high))
        reducer_remove_place(reducer, index);
}
