#include "engine/net/agenda.h"

#include "engine/base/hash.h"
#include "engine/net/enabling.h"
#include "engine/net/knobs.h"

#include <math.h>

struct Agenda {
    Agenda *dormant; // how it stands when no place has tokens; made at the first restart
    uint32_t place_count, transition_count, awake_count;
    // The awake transitions; then each transition's next fellow sleeper; then each place's first.
    uint32_t cells[];
};

static size_t agenda_bytes(size_t places, size_t transitions) {
    return sizeof(Agenda) + (2 * transitions + places) * sizeof(uint32_t);
}

static uint32_t *next_sleeper(Agenda *agenda, uint32_t transition) {
    return &agenda->cells[agenda->transition_count + transition];
}

static uint32_t *first_sleeper(Agenda *agenda, uint32_t place) {
    return &agenda->cells[2 * agenda->transition_count + place];
}

static void sleep_on(Agenda *agenda, uint32_t transition, uint32_t place) {
    *next_sleeper(agenda, transition) = *first_sleeper(agenda, place);
    *first_sleeper(agenda, place) = transition;
}

Agenda *agenda_new(const Net *net) {
    Agenda *agenda = memory_zeroed(1, agenda_bytes(net->place_count, net->transition_count));
    agenda->place_count = net->place_count;
    agenda->awake_count = agenda->transition_count = net->transition_count;
    for (uint32_t t = 0; t < agenda->transition_count; t++)
        agenda->cells[t] = t;
    for (uint32_t p = 0; p < agenda->place_count; p++)
        *first_sleeper(agenda, p) = NO_INDEX;
    return agenda;
}

void agenda_free(Agenda *agenda) {
    if (agenda)
        free(agenda->dormant);
    free(agenda);
}

void agenda_assign(Agenda *agenda, const Agenda *source) {
    Agenda *dormant = agenda->dormant;
    memcpy(agenda, source, agenda_bytes(source->place_count, source->transition_count));
    agenda->dormant = dormant;
}

void agenda_wake(Agenda *agenda, uint32_t place) {
    for (uint32_t t = *first_sleeper(agenda, place); t != NO_INDEX; t = *next_sleeper(agenda, t))
        agenda->cells[agenda->awake_count++] = t;
    *first_sleeper(agenda, place) = NO_INDEX;
}

static Agenda *dormant_agenda(const Net *net) {
    Agenda *agenda = agenda_new(net);
    Marking empty = marking_empty(net);
    agenda->awake_count = 0;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Arc *lacking =
            arc_lacking_tokens(&(Binder){.net = net, .exploring = true}, &net->transitions[t],
                               (Supply){&empty, &empty, NULL});
        if (lacking)
            sleep_on(agenda, t, lacking->place);
        else
            agenda->cells[agenda->awake_count++] = t;
    }
    marking_free(&empty);
    return agenda;
}

void agenda_restart(Agenda *agenda, const Marking *present) {
    if (!agenda->dormant)
        agenda->dormant = dormant_agenda(present->net);
    agenda_assign(agenda, agenda->dormant);
    for (uint32_t p = 0; p < agenda->place_count; p++)
        if (present->counts[p] > 0)
            agenda_wake(agenda, p);
}

// -log2 of a uniform number in (0, 1), with 24 bits after the point: an exponential waiting time.
static uint64_t waiting_time(uint64_t hash) {
    enum { FRACTION_BITS = 24 };
    int zeros = __builtin_clzll(hash | 1);
    uint64_t mantissa = (hash | 1) << zeros >> 32, logarithm = 0;
    for (int bit = 0; bit < FRACTION_BITS; bit++) {
        mantissa = mantissa * mantissa >> 31;
        uint64_t doubled = mantissa >> 32;
        logarithm = logarithm << 1 | doubled;
        mantissa >>= doubled;
    }
    return ((uint64_t)(zeros + 1) << FRACTION_BITS) - logarithm;
}

static Rat weight_of(Stepper *stepper, uint32_t index, Supply supply) {
    enum { INEXACT_STEPS = 1 << 20, INEXACT_MAX = 1 << 30 };
    Binder *binder = &stepper->binder;
    const Expr *expr = binder->net->transitions[index].settings.weight;
    if (!expr)
        return RAT_ONE;
    const Value *slots = NULL;
    if (expr->kind != EXPR_CONSTANT) {
        const Binding *binding = binding_oldest(binder, index, supply);
        if (!binding)
            return RAT_ONE;
        slots = binding->slots;
    }
    Value weight;
    Evaluator evaluator = {.store = binder->store, .budget = &binder->budget};
    if (slots && expr_needs_unbound(expr, slots) ? !knob_greatest_weight(binder, expr, &weight)
                                                 : !expr_eval(&evaluator, expr, slots, &weight))
        return RAT_ONE;
    if (!value_is_numeric(weight)) {
        failure_set(&binder->budget.failure, expr->at, "a weight must be a number, not %s",
                    value_kind_name(weight));
        return RAT_ONE;
    }
    if (value_is(weight, VALUE_NUMBER))
        return value_rat(weight);
    return rat_make(llround(fmin(fmax(weight.real, 0), INEXACT_MAX) * INEXACT_STEPS),
                    INEXACT_STEPS);
}

uint64_t agenda_round_hash(const State *state) {
    uint64_t hash = hash_mix(hash_string(state->net->name), (uint64_t)state->net->rules.seed);
    return hash_mix(hash_mix(hash_mix(hash, (uint64_t)state->now.num), (uint64_t)state->now.den),
                    state->round);
}

// Each entrant waits a time that is shorter the greater its weight, so it wins in proportion to
// that.
static void run_race(const State *state, Stepper *stepper, Supply supply) {
    const Net *net = state->net;
    uint64_t race = agenda_round_hash(state);
    VEC_EACH (turn, stepper->turns) {
        Rat weight = weight_of(stepper, turn->transition, supply);
        unsigned __int128 wait =
            waiting_time(hash_mix(race, value_hash(net->transitions[turn->transition].name_value)));
        turn->weight = rat_to_double(weight);
        turn->key = weight.num <= 0 ? LAST_TURN
                                    : (wait * (uint64_t)weight.den << 32) / (uint64_t)weight.num;
    }
}

static int by_turn(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->transition, b->transition);
}

void agenda_list_turns(State *state, Stepper *stepper) {
    Agenda *agenda = state->agenda;
    const Net *net = state->net;
    Supply supply = {&state->free, &state->present, state->claimed};
    uint32_t kept = 0;
    stepper->turns.count = 0;
    for (uint32_t i = 0; i < agenda->awake_count; i++) {
        uint32_t t = agenda->cells[i];
        const Arc *lacking = arc_lacking_tokens(&stepper->binder, &net->transitions[t], supply);
        if (lacking) {
            sleep_on(agenda, t, lacking->place);
            continue;
        }
        agenda->cells[kept++] = t;
        if (!state->busy[t])
            VEC_PUSH(stepper->turns,
                     (Turn){net->rules.conflict == CONFLICT_ROUND_ROBIN ? state->last_fired[t]
                                                                        : net->transitions[t].rank,
                            t, 1});
    }
    agenda->awake_count = kept;
    if (net->rules.conflict == CONFLICT_RANDOM && stepper->turns.count > 1)
        run_race(state, stepper, supply);
    VEC_SORT(stepper->turns, by_turn);
}
