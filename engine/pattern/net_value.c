#include "engine/pattern/net_value.h"

#include "engine/pattern/functions.h"

static Rat delay_bound(const Expr *delay) {
    enum { COMPUTED_DELAY_MAX = 4 }; // cycles; a delay is for feel, and is far shorter
    if (!delay)
        return RAT_ZERO;
    if (delay->kind != EXPR_CONSTANT || !value_is(delay->constant, VALUE_NUMBER))
        return rat_int(COMPUTED_DELAY_MAX);
    return (Rat){llabs(delay->constant.num), delay->constant.tag};
}

Value net_value(Store *store, const Net *net, uint32_t index_in_piece) {
    Value facts[NET_FACTS] = {0};
    Value *items = NEW(Value, MAX_OF(net->place_count, net->transition_count) + 1);
    for (uint32_t i = 0; i < net->place_count; i++)
        items[i] = store_string(store, net->places[i].name);
    facts[NET_PLACES] = store_tuple(store, items, net->place_count);
    for (uint32_t i = 0; i < net->place_count; i++)
        items[i] =
            net->places[i].capacity == NO_CAPACITY ? BLACK : value_int(net->places[i].capacity);
    facts[NET_CAPACITIES] = store_tuple(store, items, net->place_count);
    bool emits = false;
    Rat delay = RAT_ZERO;
    for (uint32_t i = 0; i < net->transition_count; i++) {
        items[i] = net->transitions[i].name_value;
        emits |= net->transitions[i].settings.emit != NULL;
        delay = rat_max(delay, delay_bound(net->transitions[i].settings.delay));
    }
    facts[NET_TRANSITIONS] = store_tuple(store, items, net->transition_count);
    facts[NET_EMITS] = value_bool(emits);
    facts[NET_DELAY_MAX] = value_number(delay);
    free(items);
    // With its zero byte the name is no word of the piece's, and is not taken for a sound's.
    Value identity[] = {store_text(store, net->name, strlen(net->name) + 1),
                        value_int(index_in_piece)};
    return store_object(store, VALUE_NET, 0, identity, COUNT_OF(identity), NOWHERE,
                        store_tuple(store, facts, NET_FACTS));
}

static void fail_unknown(Maker *maker, Value net, NetFact kind, Value name, SourceSpan at) {
    const Object *names = net_fact(net, kind).object;
    Nearest nearest = {.wanted = value_string(name)};
    for (uint32_t i = 0; i < names->count; i++)
        nearest_offer(&nearest, value_string(names->items[i]));
    maker_fail(maker, at, "net `%s` has no %s '%s'%s", net_value_name(net),
               kind == NET_PLACES ? "place" : "transition", nearest.wanted,
               did_you_mean(nearest.best, '\'', "").text);
}

uint32_t net_value_place(Maker *maker, Value net, Value name, SourceSpan at) {
    const Object *places = net_fact(net, NET_PLACES).object;
    for (uint32_t i = 0; i < places->count; i++)
        if (places->items[i].object == name.object)
            return i;
    fail_unknown(maker, net, NET_PLACES, name, at);
    return NO_INDEX;
}

static bool mark_matches(const Object *transitions, Value glob, uint8_t *bits) {
    bool any = false, is_plain = !strchr(value_string(glob), '*');
    for (uint32_t i = 0; i < transitions->count; i++) {
        Value name = transitions->items[i];
        if (is_plain ? name.object == glob.object
                     : glob_matches(value_string(glob), value_string(name))) {
            bits[i / 8] |= (uint8_t)(1U << i % 8);
            any = true;
        }
    }
    return any;
}

Value net_value_filtered(Maker *maker, Value net, bool keep, const Value *globs,
                         const SourceSpan *spans, size_t count) {
    const Object *transitions = net_fact(net, NET_TRANSITIONS).object;
    size_t bytes = transitions->count / 8 + 1;
    uint8_t *bits = NEW(uint8_t, bytes);
    for (size_t i = 0; i < count && !maker->failed; i++)
        if (!mark_matches(transitions, globs[i], bits))
            fail_unknown(maker, net, NET_TRANSITIONS, globs[i], spans ? spans[i] : NOWHERE);
    Value facts[NET_FACTS], heard = net_fact(net, NET_HEARD);
    for (size_t i = 0; i < bytes; i++)
        bits[i] = (uint8_t)((keep ? bits[i] : ~bits[i]) &
                            (value_is_black(heard) ? UINT8_MAX : value_string(heard)[i]));
    memcpy(facts, net.object->derived.object->items, sizeof facts);
    facts[NET_HEARD] = store_text(maker->store, (const char *)bits, bytes);
    free(bits);
    VEC(Value) items = {0};
    VEC_APPEND(items, net.object->items, net.object->count);
    Value filter[] = {value_bool(keep), store_tuple(maker->store, globs, count)};
    VEC_PUSH(items, store_tuple(maker->store, filter, COUNT_OF(filter)));
    Value filtered = maker_object(maker, VALUE_NET, 0, items.items, items.count,
                                  store_tuple(maker->store, facts, NET_FACTS));
    VEC_FREE(items);
    return maker->failed ? net : filtered;
}
