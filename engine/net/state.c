// Making, copying and encoding states; round.c steps them.
#include "engine/net/state.h"

#include "engine/base/encoding.h"
#include "engine/base/hash.h"
#include "engine/net/agenda.h"

bool firings_alike(const Firing *a, const Firing *b) {
    return a->transition == b->transition && value_equal(a->emit, b->emit) &&
           value_equal(a->colour, b->colour) && value_equal(a->pattern, b->pattern) &&
           rat_equal(rat_sub(a->span.begin, a->at), rat_sub(b->span.begin, b->at)) &&
           rat_equal(rat_sub(a->span.end, a->at), rat_sub(b->span.end, b->at));
}

uint64_t firing_hash(const Firing *firing) {
    Value fields[] = {firing->emit, firing->colour, firing->pattern,
                      value_number(rat_sub(firing->span.begin, firing->at)),
                      value_number(rat_sub(firing->span.end, firing->at))};
    uint64_t hash = firing->transition;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        hash = hash_mix(hash, value_hash(fields[i]));
    return hash;
}

int firings_by_transition(const void *left, const void *right) {
    return COMPARE(((const Firing *)left)->transition, ((const Firing *)right)->transition);
}

size_t state_bytes(const State *state) {
    const Net *net = state->net;
    size_t bytes = sizeof *state + net->place_count * 4 * sizeof(int64_t) +
                   net->transition_count * 2 * sizeof(int64_t) + state->dues.count * sizeof(Due);
    for (uint32_t p = 0; net->coloured && p < net->place_count; p++)
        bytes += 2 * (sizeof(TokenQueue) + state->present.queues[p].count * sizeof(TokenRun));
    return bytes;
}

static uint32_t timer_count(const Net *net) {
    return net->controller ? net->controller->rule_count : 0;
}

State state_initial(const Net *net) {
    return (State){.net = net,
                   .now = RAT_ZERO,
                   .present = marking_initial(net),
                   .free = marking_initial(net),
                   .claimed = NEW(int64_t, net->place_count),
                   .busy = NEW(bool, net->transition_count),
                   .last_fired = NEW(uint64_t, net->transition_count),
                   .agenda = agenda_new(net),
                   .timers = net->controller ? memory_copied(net->controller->first_timers,
                                                             timer_count(net), sizeof(Rat))
                                             : NULL};
}

void state_free(State *state) {
    marking_free(&state->present);
    marking_free(&state->free);
    free(state->claimed);
    free(state->busy);
    free(state->last_fired);
    VEC_FREE(state->dues);
    agenda_free(state->agenda);
    free(state->timers);
    VEC_FREE(state->route);
    *state = (State){0};
}

void stepper_free(Stepper *stepper) {
    binder_free(&stepper->binder);
    VEC_FREE(stepper->fired);
    VEC_FREE(stepper->landing);
    VEC_FREE(stepper->deferred);
    VEC_FREE(stepper->touched);
    VEC_FREE(stepper->turns);
    VEC_EACH (state, stepper->scratch) {
        state_free(*state);
        free(*state);
    }
    VEC_FREE(stepper->scratch);
    VEC_FREE(stepper->key);
    free(stepper->emits);
    state_hashes_free(&stepper->also_winning);
}

State *stepper_scratch(Stepper *stepper, size_t depth, const State *source) {
    while (stepper->scratch.count <= depth) {
        State *state = NEW(State, 1);
        *state = state_initial(source->net);
        VEC_PUSH(stepper->scratch, state);
    }
    state_assign(stepper->scratch.items[depth], source);
    return stepper->scratch.items[depth];
}

void state_assign(State *state, const State *source) {
    const Net *net = source->net;
    state->now = source->now;
    state->round = source->round;
    state->stamps = source->stamps;
    marking_assign(&state->present, &source->present);
    marking_assign(&state->free, &source->free);
    memcpy(state->claimed, source->claimed, net->place_count * sizeof *source->claimed);
    memcpy(state->busy, source->busy, net->transition_count * sizeof *source->busy);
    memcpy(state->last_fired, source->last_fired,
           net->transition_count * sizeof *source->last_fired);
    VEC_ASSIGN(state->dues, source->dues);
    agenda_assign(state->agenda, source->agenda);
    assert(timer_count(state->net) == timer_count(net));
    for (uint32_t i = 0; i < timer_count(net); i++)
        state->timers[i] = source->timers[i];
    VEC_ASSIGN(state->route, source->route);
}

bool state_is_running(const State *state, uint32_t transition) {
    VEC_EACH (due, state->dues)
        if (due->kind == DUE_FINISH && due->index == transition)
            return true;
    return false;
}

static bool dues_alike(const Due *a, const Due *b) {
    return rat_equal(a->at, b->at) && a->kind == b->kind && a->index == b->index &&
           value_equal(a->colour, b->colour);
}

static void encode_dues(const State *state, ColourEncoder encode, Bytes *out) {
    int64_t count = 0;
    Rat at = state->now, wait = RAT_ZERO;
    VEC_EACH (due, state->dues) {
        // Equal states get equal bytes only if the dues are in order, and 0 ends the list.
        assert(due->count > 0 && rat_compare(due->at, at) >= 0);
        count += due->count;
        if (due < &VEC_LAST(state->dues) && dues_alike(due, due + 1))
            continue;
        if (!rat_equal(due->at, at))
            wait = rat_sub(due->at, state->now);
        at = due->at;
        encode_unsigned(out, (uint64_t)count);
        encode_unsigned(out, (uint64_t)wait.num);
        encode_unsigned(out, (uint64_t)wait.den);
        encode_unsigned(out, (uint64_t)due->index * (DUE_READY + 1) + due->kind);
        encode(due->colour, out);
        count = 0;
    }
    encode_unsigned(out, 0);
}

static void decode_dues(State *state, const uint8_t **bytes) {
    for (int64_t count; (count = (int64_t)decode_unsigned(bytes)) > 0;) {
        // In place, since copying a due that was just written field by field stalls the processor.
        VEC_RESERVE(state->dues, state->dues.count + 1);
        Due *due = &state->dues.items[state->dues.count++];
        due->count = count;
        due->at.num = (int64_t)decode_unsigned(bytes);
        due->at.den = (int64_t)decode_unsigned(bytes);
        uint64_t what = decode_unsigned(bytes);
        due->index = (uint32_t)(what / (DUE_READY + 1));
        due->kind = (DueKind)(what % (DUE_READY + 1));
        due->colour = colour_decode(bytes);
        if (due->kind == DUE_UNCLAIM)
            state->claimed[due->index] += count;
        if (due->kind == DUE_READY)
            state->busy[due->index] = true;
    }
}

static int by_stamp(const void *left, const void *right) {
    return COMPARE(**(const uint64_t *const *)left, **(const uint64_t *const *)right);
}

// Only the order in which transitions last fired matters, not when.
static void encode_recency(const State *state, Bytes *out) {
    VEC(const uint64_t *) stamps = {0};
    for (uint32_t t = 0; t < state->net->transition_count; t++)
        if (state->last_fired[t] > 0)
            VEC_PUSH(stamps, &state->last_fired[t]);
    VEC_SORT(stamps, by_stamp);
    encode_unsigned(out, stamps.count);
    VEC_EACH (stamp, stamps)
        encode_unsigned(out, (uint64_t)(*stamp - state->last_fired));
    VEC_FREE(stamps);
}

static void encode_timing(const State *state, ColourEncoder encode, Bytes *out) {
    for (uint32_t i = 0; i < timer_count(state->net); i++) {
        encode_signed(out, state->timers[i].num);
        encode_unsigned(out, (uint64_t)state->timers[i].den);
    }
    if (state->net->rules.timing == TIMING_TIMED)
        encode_dues(state, encode, out);
    if (state->net->rules.conflict == CONFLICT_ROUND_ROBIN)
        encode_recency(state, out);
}

void state_encode_timing(const State *state, Bytes *out) {
    encode_timing(state, colour_encode, out);
}

static void encode_with(const State *state, ColourEncoder encode, Bytes *out) {
    marking_encode_with(&state->present, encode, out);
    if (state->net->rules.timing == TIMING_TIMED)
        marking_encode_with(&state->free, encode, out);
    encode_timing(state, encode, out);
}

void state_encode(const State *state, Bytes *out) {
    encode_with(state, colour_encode, out);
}

static void encode_colour_hash(Value colour, Bytes *out) {
    if (value_is_object(colour))
        colour = (Value){.num = (int64_t)colour.object->hash, .tag = -VALUE_REAL};
    colour_encode(colour, out);
}

uint64_t state_hash(const State *state, Bytes *scratch) {
    scratch->count = 0;
    encode_with(state, encode_colour_hash, scratch);
    return hash_bytes(scratch->items, scratch->count);
}

const uint8_t *state_decode(State *state, const uint8_t *bytes) {
    const Net *net = state->net;
    state->now = RAT_ZERO;
    state->round = 0;
    state->stamps = state->dues.count = state->route.count = 0;
    memset(state->claimed, 0, net->place_count * sizeof *state->claimed);
    memset(state->busy, 0, net->transition_count * sizeof *state->busy);
    memset(state->last_fired, 0, net->transition_count * sizeof *state->last_fired);
    bytes = marking_decode(&state->present, bytes);
    agenda_restart(state->agenda, &state->present);
    if (net->rules.timing == TIMING_TIMED)
        bytes = marking_decode(&state->free, bytes);
    else
        marking_assign(&state->free, &state->present);
    for (uint32_t i = 0; i < timer_count(net); i++) {
        state->timers[i].num = decode_signed(&bytes);
        state->timers[i].den = (int64_t)decode_unsigned(&bytes);
    }
    if (net->rules.timing == TIMING_TIMED)
        decode_dues(state, &bytes);
    if (net->rules.conflict == CONFLICT_ROUND_ROBIN)
        for (uint64_t left = decode_unsigned(&bytes); left > 0; left--)
            state->last_fired[decode_unsigned(&bytes)] = ++state->stamps;
    return bytes;
}

void state_mark(const State *state, Store *store) {
    marking_mark(&state->present, store);
    marking_mark(&state->free, store);
    VEC_EACH (due, state->dues)
        store_mark(store, due->colour);
}

void state_adopt_colours(State *state, Store *store) {
    Marking *markings[] = {&state->present, &state->free};
    for (size_t i = 0; state->net->coloured && i < COUNT_OF(markings); i++)
        for (uint32_t p = 0; p < state->net->place_count; p++)
            VEC_EACH (run, markings[i]->queues[p])
                run->colour = store_adopt(store, run->colour);
    VEC_EACH (due, state->dues)
        due->colour = store_adopt(store, due->colour);
}
