#include "analysis/boundaries/chain.h"

#include "engine/base/hash.h"

// Crossings of a boundary by a transition, in all. A counter of 5,000 bits has fewer.
enum { CROSSINGS_MAX = 16000000 };

typedef struct {
    KeySet known;
    Bytes key;
    VEC(Effect) local;
} Actions;

static uint32_t action_number(Cut *cut, Actions *actions) {
    EffectList local = {actions->local.items, actions->local.count};
    actions->key.count = 0;
    effects_encode(local, &actions->key);
    uint32_t action = key_set_add(&actions->known, actions->key.items, actions->key.count);
    if (action == cut->actions.count)
        VEC_PUSH(cut->actions,
                 (EffectList){ARENA_COPY_VEC(&cut->arena, actions->local), local.count});
    actions->local.count = 0;
    return action;
}

static void add_touches(Cut *cut, Actions *actions, const uint32_t *part_of, uint32_t transition) {
    EffectList effects = effects_at(&cut->problem->effects, transition);
    if (effects.count == 0)
        VEC_PUSH(cut->touches, (Touch){0, action_number(cut, actions)});
    VEC_EACH (effect, effects) {
        uint32_t segment = part_of[effect->place];
        VEC_PUSH(actions->local, *effect);
        VEC_LAST(actions->local).place -= cut->first_places.items[segment];
        if (effect == &VEC_LAST(effects) || part_of[effect[1].place] != segment)
            VEC_PUSH(cut->touches, (Touch){segment, action_number(cut, actions)});
    }
    cut->first_touch[transition + 1] = cut->touches.count;
}

Cut cut_new(const Problem *problem) {
    const Place *places = problem->question->search.net->places;
    Cut cut = {.problem = problem, .first_touch = NEW(size_t, problem->transition_count + 1)};
    uint32_t *part_of = NEW(uint32_t, problem->place_count);
    for (uint32_t p = 0; p < problem->place_count; p++) {
        if (p == 0 || places[p].instance != places[p - 1].instance)
            VEC_PUSH(cut.first_places, p);
        part_of[p] = (uint32_t)cut.first_places.count - 1;
    }
    VEC_PUSH(cut.first_places, problem->place_count);
    Actions actions = {0};
    for (uint32_t t = 0; t < problem->transition_count; t++)
        add_touches(&cut, &actions, part_of, t);
    key_set_free(&actions.known);
    VEC_FREE(actions.key);
    VEC_FREE(actions.local);
    free(part_of);
    return cut;
}

void cut_free(Cut *cut) {
    VEC_FREE(cut->first_places);
    VEC_FREE(cut->actions);
    VEC_FREE(cut->touches);
    free(cut->first_touch);
    arena_free(&cut->arena);
}

uint64_t action_signature(uint32_t first_place, uint32_t action) {
    return action == NO_INDEX ? 0 : hash_mix(0, (uint64_t)first_place << 32 | action);
}

uint64_t transition_signature(const Cut *cut, uint32_t transition) {
    uint64_t sum = 0;
    for (size_t i = cut->first_touch[transition]; i < cut->first_touch[transition + 1]; i++)
        sum += action_signature(cut->first_places.items[cut->touches.items[i].segment],
                                cut->touches.items[i].action);
    return sum;
}

// A transition on its way along the row.
typedef struct {
    const Touch *next, *last;
    uint32_t label;
} OpenPath;

typedef VEC(OpenPath) OpenPaths;
typedef VEC(LinkRule) LinkRules;

// Takes the open paths through a segment. Those that have done the same so far get the same label,
// which is the number of their rule.
static void cross_segment(OpenPaths *paths, uint32_t segment, int direction, LinkRules *rules) {
    KeySet known = {0};
    size_t kept = 0;
    VEC_EACH (path, *paths) {
        bool acts = path->next->segment == segment, ends = acts && path->next == path->last;
        LinkRule rule = {path->label, acts ? path->next->action : NO_INDEX, ends ? NO_INDEX : 0};
        uint32_t number = key_set_add(&known, &rule, sizeof rule);
        if (number == rules->count)
            VEC_PUSH(*rules, (LinkRule){rule.in, rule.action, ends ? NO_INDEX : number});
        if (!ends)
            paths->items[kept++] =
                (OpenPath){path->next + (acts ? direction : 0), path->last, number};
    }
    paths->count = kept;
    key_set_free(&known);
}

static bool find_rules(const Cut *cut, bool backwards, LinkRules *rules) {
    size_t count = cut->first_places.count - 1, crossings = 0;
    OpenPaths *starting = NEW(OpenPaths, count), paths = {0};
    for (uint32_t t = 0; t < cut->problem->transition_count; t++) {
        const Touch *ends[] = {cut->touches.items + cut->first_touch[t],
                               cut->touches.items + cut->first_touch[t + 1] - 1};
        VEC_PUSH(starting[ends[backwards]->segment],
                 (OpenPath){ends[backwards], ends[!backwards], NO_INDEX});
        crossings += ends[1]->segment - ends[0]->segment;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t segment = (uint32_t)(backwards ? count - 1 - i : i);
        VEC_APPEND(paths, starting[segment].items, starting[segment].count);
        VEC_FREE(starting[segment]);
        if (crossings <= CROSSINGS_MAX)
            cross_segment(&paths, segment, backwards ? -1 : 1, &rules[i]);
    }
    free(starting);
    VEC_FREE(paths);
    return crossings <= CROSSINGS_MAX;
}

static int compare_rules(const void *left, const void *right) {
    const LinkRule *a = left, *b = right;
    return a->in != b->in           ? COMPARE(a->in, b->in)
           : a->action != b->action ? COMPARE(a->action, b->action)
                                    : COMPARE(a->out, b->out);
}

// Gives one label to all those that can go on in the same ways, here and in the rules before.
// Returns how many are left.
static uint32_t merge_labels(LinkRules *rules, LinkRules *before) {
    VEC_SORT(*rules, compare_rules);
    uint32_t *merged = NEW(uint32_t, before->count);
    KeySet futures = {0};
    LinkRules future = {0}, kept = {0};
    VEC_EACH (rule, *rules) {
        if (rule == rules->items || compare_rules(rule - 1, rule) != 0)
            VEC_PUSH(future, (LinkRule){0, rule->action, rule->out});
        if (rule < &VEC_LAST(*rules) && rule[1].in == rule->in)
            continue;
        uint32_t label = NO_INDEX, known = (uint32_t)futures.keys.count;
        if (rule->in != NO_INDEX)
            merged[rule->in] = label =
                key_set_add(&futures, future.items, future.count * sizeof(LinkRule));
        for (size_t i = 0; label >= known && i < future.count; i++)
            VEC_PUSH(kept, (LinkRule){label, future.items[i].action, future.items[i].out});
        future.count = 0;
    }
    VEC_EACH (rule, *before)
        rule->out = rule->out == NO_INDEX ? NO_INDEX : merged[rule->out];
    VEC_ASSIGN(*rules, kept);
    uint32_t count = (uint32_t)futures.keys.count;
    key_set_free(&futures);
    VEC_FREE(future);
    VEC_FREE(kept);
    free(merged);
    return count;
}

SegmentChain chain_new(Cut *cut, bool backwards) {
    size_t count = cut->first_places.count - 1;
    ChainLink *links = ARENA_NEW(&cut->arena, ChainLink, count);
    LinkRules *rules = NEW(LinkRules, count), none = {0};
    bool narrow = find_rules(cut, backwards, rules);
    uint32_t labels = 0;
    for (size_t i = count; i-- > 0;) {
        const uint32_t *first = cut->first_places.items + (backwards ? count - 1 - i : i);
        if (narrow) {
            links[i] = (ChainLink){first[0], first[1] - first[0], .out_count = labels};
            labels = merge_labels(&rules[i], i > 0 ? &rules[i - 1] : &none);
            links[i].rules = ARENA_COPY_VEC(&cut->arena, rules[i]);
            links[i].rule_count = (uint32_t)rules[i].count;
            narrow = labels <= LABELS_MAX;
        }
        VEC_FREE(rules[i]);
    }
    free(rules);
    return narrow ? (SegmentChain){links, count} : (SegmentChain){0};
}
