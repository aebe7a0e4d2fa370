// A net as a value (VALUE_NET). Its items are its name, its index in the piece, and for each `only`
// or `except` a tuple of which it was and the globs; what calls are checked against is derived.
#pragma once
#include "engine/pattern/node.h"

typedef enum {
    NET_PLACES,      // a tuple of names
    NET_CAPACITIES,  // a tuple; BLACK where there is none
    NET_TRANSITIONS, // a tuple of names
    NET_HEARD,       // text with a bit for each transition; BLACK if all are
    NET_EMITS,       // whether any transition does

    NET_DELAY_MAX, // how far a firing's event may lie from its instant
    NET_FACTS
} NetFact;

enum { NET_FIRST_FILTER = 2 };

static inline Value net_fact(Value net, NetFact fact) {
    return net.object->derived.object->items[fact];
}
static inline const char *net_value_name(Value net) {
    return value_string(net.object->items[0]);
}
static inline uint32_t net_value_index(Value net) {
    return (uint32_t)net.object->items[1].num;
}

static inline Audible net_value_audible(Value net) {
    Value heard = net_fact(net, NET_HEARD);
    return value_is_black(heard)
               ? (Audible){0}
               : (Audible){(const uint8_t *)value_string(heard), heard.object->count};
}
static inline bool net_value_hears(Value net, uint32_t transition) {
    return is_audible_in(net_value_audible(net), transition);
}

// The place's index, or NO_INDEX after failing at `at`.
uint32_t net_value_place(Maker *maker, Value net, Value name, SourceSpan at);

// The net with only the transitions that match one of the globs heard, or only the others. A glob
// that matches none is a failure; `spans` may be NULL.
Value net_value_filtered(Maker *maker, Value net, bool keep, const Value *globs,
                         const SourceSpan *spans, size_t count);
