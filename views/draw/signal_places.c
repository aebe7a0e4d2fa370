#include "views/draw/signal_places.h"

#include "engine/pattern/net_value.h"

static bool add_if_new(KeySet *set, const void *bytes, size_t length) {
    size_t before = set->keys.count;
    return key_set_add(set, bytes, length) == before;
}

SignalPlaces signal_places(const Piece *piece) {
    SignalPlaces found = {0};
    KeySet nodes = {0}, places = {0};
    VEC(Value) waiting = {0};
    VEC_EACH (bus, piece->buses)
        VEC_APPEND(waiting, bus->layers.items, bus->layers.count);
    for (size_t i = piece->voices.count; i-- > 0;)
        VEC_PUSH(waiting, piece->voices.items[i].pattern);
    while (waiting.count > 0) {
        Value value = waiting.items[--waiting.count];
        if (!(node_traits(value) & TRAIT_NET) || !add_if_new(&nodes, &value, sizeof value))
            continue;
        const Value *items = value.object->items;
        for (size_t i = value.object->count; i-- > 0;)
            VEC_PUSH(waiting, items[i]);
        if (!node_is(value, NODE_TOKENS) && !node_is(value, NODE_RAMP))
            continue;
        SignalPlace read = {net_value_index(items[0]), (uint32_t)items[2].num};
        if (add_if_new(&places, &read, sizeof read))
            VEC_PUSH(found, read);
    }
    key_set_free(&nodes);
    key_set_free(&places);
    VEC_FREE(waiting);
    return found;
}
