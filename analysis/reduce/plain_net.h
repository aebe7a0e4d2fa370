// Builds the nets of black tokens that reductions ask about. Nobody sees their nodes' names.
#pragma once
#include "engine/net/builder.h"

#include <stdio.h>

static inline NetBuilder *plain_net_start(Store *store) {
    return builder_new(store, "reduced", NOWHERE);
}

static inline uint32_t plain_net_add_place(NetBuilder *builder, int64_t tokens) {
    char name[16];
    snprintf(name, sizeof name, "p%u", builder_peek(builder)->place_count);
    uint32_t place = builder_place(builder, name, NOWHERE);
    if (tokens > 0)
        builder_add_tokens(builder, place, BLACK, tokens);
    return place;
}

static inline uint32_t plain_net_add_transition(NetBuilder *builder) {
    char name[16];
    snprintf(name, sizeof name, "t%u", builder_peek(builder)->transition_count);
    return builder_transition(builder, name, NOWHERE);
}

static inline void plain_net_add_arc(NetBuilder *builder, uint32_t transition, ArcKind kind,
                                     uint32_t place, int64_t weight) {
    builder_add_arc(builder, transition, (Arc){.kind = kind, .place = place, .weight = weight});
}
