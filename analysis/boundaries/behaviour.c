// Explores one segment, with every rule free to fire whenever the segment itself allows it.
#include "analysis/boundaries/fold.h"
#include "engine/base/encoding.h"

static void describe(const Fold *fold, const ChainLink *link, Bytes *key) {
    const Goal *goal = fold->goal;
    encode_unsigned(key, link->place_count);
    for (uint32_t p = link->first_place; p < link->first_place + link->place_count; p++) {
        encode_signed(key, fold->cut->problem->initial[p]);
        encode_signed(key, goal->ceilings[p]);
        encode_unsigned(key, goal->first_share[p + 1] - goal->first_share[p]);
        for (size_t i = goal->first_share[p]; i < goal->first_share[p + 1]; i++) {
            encode_unsigned(key, goal->shares.items[i].tally);
            encode_signed(key, goal->shares.items[i].factor);
        }
    }
    VEC_APPEND(*key, link->rules, link->rule_count * sizeof(LinkRule));
}

typedef struct {
    Fold *fold;
    const ChainLink *link;
    KeySet markings; // numbered from STATE_START
    int64_t *next;
} SegmentSpace;

static uint32_t state_after(SegmentSpace *exploration, const int64_t *counts, uint32_t action) {
    const Fold *fold = exploration->fold;
    EffectList effects = action == NO_INDEX ? (EffectList){0} : fold->cut->actions.items[action];
    if (!effects_allow(effects, counts))
        return STATE_REFUSED;
    size_t size = exploration->link->place_count * sizeof *counts;
    int64_t *next = memcpy(exploration->next, counts, size);
    VEC_EACH (effect, effects) {
        next[effect->place] = effect_applied(effect, counts[effect->place]);
        if (next[effect->place] >
            fold->goal->ceilings[exploration->link->first_place + effect->place])
            return STATE_LOST;
    }
    uint32_t number = exploration->markings.keys.count < fold->states_max
                          ? key_set_add(&exploration->markings, next, size)
                          : key_set_find(&exploration->markings, next, size);
    return number == NO_INDEX ? STATE_LOST : number + STATE_START;
}

static void read_marking(const Goal *goal, const ChainLink *link, const int64_t *counts,
                         uint64_t *reading) {
    for (size_t i = goal->first_share[link->first_place];
         i < goal->first_share[link->first_place + link->place_count]; i++) {
        Share share = goal->shares.items[i];
        reading[share.tally] +=
            (uint64_t)(share.base + share.factor * counts[share.place - link->first_place]);
    }
}

static Behaviour explore(Fold *fold, const ChainLink *link) {
    SegmentSpace exploration = {fold, link, .next = NEW(int64_t, link->place_count)};
    KeySet *markings = &exploration.markings;
    key_set_add(markings, fold->cut->problem->initial + link->first_place,
                link->place_count * sizeof(int64_t));
    Indices rows = {0};
    automaton_begin(&rows, link->rule_count);
    for (size_t i = 0; i < markings->keys.count &&
                       fold_spend(fold, (size_t)link->rule_count * (1 + link->place_count / 4));
         i++) {
        const int64_t *counts = (const void *)markings->keys.items[i].bytes;
        VEC_PUSH(rows, STATE_START);
        for (uint32_t rule = 0; rule < link->rule_count; rule++)
            VEC_PUSH(rows, state_after(&exploration, counts, link->rules[rule].action));
    }
    size_t width = fold->goal->tallies.count, count = markings->keys.count + STATE_START;
    uint64_t *readings = ARENA_NEW(&fold->arena, uint64_t, count * width);
    for (size_t state = STATE_START; state < count; state++)
        read_marking(fold->goal, link,
                     (const void *)markings->keys.items[state - STATE_START].bytes,
                     readings + state * width);
    Behaviour behaviour = {
        link, {ARENA_COPY_VEC(&fold->arena, rows), (uint32_t)count, link->rule_count}, readings};
    fold->states_made += markings->keys.count;
    key_set_free(markings);
    free(exploration.next);
    VEC_FREE(rows);
    return behaviour;
}

uint32_t fold_behaviour(Fold *fold, const ChainLink *link) {
    Bytes key = {0};
    describe(fold, link, &key);
    uint32_t number = key_set_add(&fold->behaviour_keys, key.items, key.count);
    VEC_FREE(key);
    if (number == fold->behaviours.count)
        VEC_PUSH(fold->behaviours, explore(fold, link));
    return fold_spend(fold, 1) ? number : NO_INDEX;
}
