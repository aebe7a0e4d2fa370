// For a net of black tokens, all the arcs between one transition and one place as a single
// *effect*: the counts at which the place lets it fire, and how firing changes the count.
// `2*p -[ t ]-> p` needs at least 2, and changes it by -1.
#pragma once
#include "engine/net/net.h"

typedef struct {
    uint32_t place;
    bool resets;
    int64_t least, most; // it fires only while the place's count lies between these
    int64_t change;      // added to the count, or to zero if it resets
} Effect;

typedef struct {
    const Effect *items; // by place
    size_t count;
} EffectList;

typedef struct {
    VEC(Effect) all;
    size_t *first; // for each transition, and one more
} Effects;

bool net_has_open_place(const Net *net);
// Whether a search failed as a performance would. A race too large to list is blamed on the whole
// net, and a colour from outside on an arc, but neither is the net's fault.
bool failure_is_fault(const Failure *failure, const Net *net);
// Whether counts alone decide and describe every firing: no colours, guards or open places.
bool net_is_plain(const Net *net);

// The net must be plain. Freed with effects_free.
Effects effects_of_net(const Net *net);
void effects_free(Effects *effects);

static inline EffectList effects_at(const Effects *effects, uint32_t transition) {
    return (EffectList){effects->all.items + effects->first[transition],
                        effects->first[transition + 1] - effects->first[transition]};
}

static inline int64_t effect_applied(const Effect *effect, int64_t count) {
    return (effect->resets ? 0 : count) + effect->change;
}

bool effects_allow(EffectList effects, const int64_t *counts);
