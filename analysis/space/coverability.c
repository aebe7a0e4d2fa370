#include "analysis/space/coverability.h"

#include "analysis/space/effects.h"

// A step is one count copied or compared. The most is about a second, and bounds the memory too.
enum { BRIEF_STEPS = 1000000, STEPS_A_MARKING = 100, STEPS_MAX = 1000000000, STEPS_A_COPY = 32 };

typedef struct {
    const Search *search;
    Cover cover;
    Effects effects;
    bool *rigid;
    size_t size; // of a marking, in bytes
    KeySet nodes;
    Indices parents, waiting;
    Indices unlimited; // the nodes with an unlimited place
    int64_t steps;
} Builder;

bool cover_applies(const Search *search) {
    return search->view == VIEW_ORDERS && net_is_plain(search->net);
}

bool *cover_rigid_places(const Net *net) {
    bool *rigid = NEW(bool, net->place_count);
    for (uint32_t p = 0; p < net->place_count; p++)
        rigid[p] = net->places[p].capacity != NO_CAPACITY;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        ARCS_EACH (arc, &net->transitions[t], ARC_INHIBITOR)
            rigid[arc->place] = true;
        ARCS_EACH (arc, &net->transitions[t], ARC_RESET)
            rigid[arc->place] = true;
    }
    return rigid;
}

static const int64_t *counts_at(const Builder *builder, uint32_t node) {
    return (const int64_t *)builder->nodes.keys.items[node].bytes;
}

static bool covers(Builder *builder, const int64_t *larger, const int64_t *smaller) {
    uint32_t p = 0, places = builder->search->net->place_count;
    while (p < places &&
           (larger[p] == smaller[p] || (larger[p] > smaller[p] && !builder->rigid[p])))
        p++;
    builder->steps += p + 4;
    return p == places;
}

// Whatever a covered node leads to, the one that covers it leads to more.
static bool is_covered_by_another(Builder *builder, const int64_t *counts) {
    for (size_t i = builder->unlimited.count; i-- > 0;) {
        const int64_t *other = counts_at(builder, builder->unlimited.items[i]);
        if (other != counts && covers(builder, other, counts))
            return true;
    }
    return false;
}

static void accelerate(Builder *builder, int64_t *counts, uint32_t parent) {
    for (uint32_t node = parent; node != NO_INDEX; node = builder->parents.items[node]) {
        const int64_t *earlier = counts_at(builder, node);
        if (!covers(builder, counts, earlier))
            continue;
        for (uint32_t p = 0; p < builder->search->net->place_count; p++)
            if (counts[p] > earlier[p])
                counts[p] = UNLIMITED;
    }
}

static void add_node(Builder *builder, int64_t *counts, uint32_t parent) {
    builder->steps += (int64_t)builder->search->net->place_count * STEPS_A_COPY;
    if (key_set_find(&builder->nodes, counts, builder->size) != NO_INDEX)
        return;
    accelerate(builder, counts, parent);
    if (is_covered_by_another(builder, counts))
        return;
    uint32_t node = key_set_add(&builder->nodes, counts, builder->size);
    VEC_PUSH(builder->parents, parent);
    VEC_PUSH(builder->waiting, node);
    bool unlimited = false;
    for (uint32_t p = 0; p < builder->search->net->place_count; p++) {
        builder->cover.most[p] = MAX_OF(builder->cover.most[p], counts[p]);
        unlimited |= counts[p] == UNLIMITED;
    }
    if (unlimited)
        VEC_PUSH(builder->unlimited, node);
}

// False if a count outgrows what can be held.
static bool add_successor(Builder *builder, uint32_t node, uint32_t transition, int64_t *next) {
    EffectList effects = effects_at(&builder->effects, transition);
    builder->steps += 4;
    if (!effects_allow(effects, counts_at(builder, node)))
        return true;
    bits_add(builder->cover.fired, transition);
    memcpy(next, counts_at(builder, node), builder->size);
    VEC_EACH (effect, effects) {
        int64_t *count = &next[effect->place];
        if (*count != UNLIMITED && (*count = effect_applied(effect, *count)) >= TOKENS_MAX)
            return false;
    }
    add_node(builder, next, node);
    return true;
}

static bool build(Builder *builder, int64_t brief_steps, int64_t steps) {
    const Search *search = builder->search;
    Marking scratch = marking_initial(search->net);
    if (search->start)
        marking_assign(&scratch, &search->start->present);
    add_node(builder, scratch.counts, NO_INDEX);
    bool going = true;
    while (going && builder->waiting.count > 0) {
        uint32_t node = builder->waiting.items[--builder->waiting.count];
        if (is_covered_by_another(builder, counts_at(builder, node)))
            continue;
        for (uint32_t t = 0; going && t < search->net->transition_count; t++)
            going = add_successor(builder, node, t, scratch.counts) &&
                    builder->steps < (builder->unlimited.count > 0 ? steps : brief_steps);
        going = going && !effort_cancelled(&search->effort);
    }
    marking_free(&scratch);
    return going;
}

static Cover cover_within(const Search *search, int64_t brief_steps, int64_t steps) {
    const Net *net = search->net;
    Builder builder = {
        .search = search,
        .cover = {.most = NEW(int64_t, net->place_count), .fired = bits_new(net->transition_count)},
        .effects = effects_of_net(net),
        .rigid = cover_rigid_places(net),
        .size = net->place_count * sizeof(int64_t),
    };
    builder.cover.complete = build(&builder, brief_steps, steps);
    builder.cover.unbounded = builder.unlimited.count > 0;
    effects_free(&builder.effects);
    free(builder.rigid);
    key_set_free(&builder.nodes);
    VEC_FREE(builder.parents);
    VEC_FREE(builder.waiting);
    VEC_FREE(builder.unlimited);
    return builder.cover;
}

Cover cover_find(const Search *search, bool thorough) {
    size_t markings = search->effort.markings;
    int64_t steps = markings == 0 || markings > STEPS_MAX / STEPS_A_MARKING
                        ? STEPS_MAX
                        : MAX_OF((int64_t)markings * STEPS_A_MARKING, BRIEF_STEPS);
    return cover_within(search, thorough ? steps : BRIEF_STEPS, steps);
}

void cover_free(Cover *cover) {
    free(cover->most);
    free(cover->fired);
}

bool may_be_unbounded(const Search *search) {
    if (!cover_applies(search))
        return true;
    Cover cover = cover_within(search, BRIEF_STEPS, 0);
    cover_free(&cover);
    return cover.unbounded;
}

Bits *cover_growing_places(const Search *search) {
    Bits *growing = bits_new(search->net->place_count);
    if (!cover_applies(search))
        return growing;
    Cover cover = cover_within(search, BRIEF_STEPS, BRIEF_STEPS);
    for (uint32_t p = 0; p < search->net->place_count; p++)
        if (cover.most[p] == UNLIMITED)
            bits_add(growing, p);
    cover_free(&cover);
    return growing;
}
