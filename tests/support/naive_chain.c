#include "support/naive_chain.h"

#include "support/unit.h"

typedef struct {
    NaiveChain *chain;
    uint32_t source, order[32];
    size_t first_step;
    State work;
    Stepper stepper;
    Bytes key;
} NaiveRound;

static unsigned long weight_of(const Net *net, uint32_t transition) {
    const Expr *weight = net->transitions[transition].settings.weight;
    return weight ? (unsigned long)weight->constant.num : 1;
}

static void play_order(NaiveRound *round, const mpq_t chance) {
    State *state = &round->work;
    const Net *net = state->net;
    NaiveStep step = {.source = round->source};
    state_assign(state, naive_chain_state(round->chain, round->source));
    for (uint32_t i = 0; i < net->transition_count; i++)
        if (!(step.fired && net->rules.timing == TIMING_EVENT) &&
            state_try(state, &round->stepper, round->order[i]))
            step.fired |= 1U << round->order[i];
    state_end_round(state, &round->stepper);
    if (!step.fired && state->dues.count == 0)
        return;
    if (!step.fired || net->rules.timing != TIMING_TIMED)
        state_advance(state, &round->stepper, state_next_instant(state));
    round->key.count = round->stepper.fired.count = round->stepper.touched.count = 0;
    state_encode(state, &round->key);
    step.target = key_set_add(&round->chain->states, round->key.items, round->key.count);
    step.duration = state->now;
    for (size_t i = round->first_step; i < round->chain->steps.count; i++) {
        NaiveStep *known = &round->chain->steps.items[i];
        if (known->target == step.target && known->fired == step.fired) {
            mpq_add(known->chance, known->chance, chance);
            return;
        }
    }
    mpq_init(step.chance);
    mpq_set(step.chance, chance);
    VEC_PUSH(round->chain->steps, step);
}

static void try_orders(NaiveRound *round, uint32_t placed, uint32_t used, const mpq_t chance) {
    const Net *net = round->work.net;
    unsigned long total = 0;
    for (uint32_t t = 0; t < net->transition_count; t++)
        total += used >> t & 1 ? 0 : weight_of(net, t);
    for (uint32_t t = 0; t < net->transition_count; t++) {
        if (used >> t & 1 || (total > 0 && weight_of(net, t) == 0))
            continue;
        round->order[placed] = t;
        if (total == 0) {
            placed++;
            continue;
        }
        mpq_t next;
        mpq_init(next);
        mpq_set_ui(next, weight_of(net, t), total);
        mpq_canonicalize(next);
        mpq_mul(next, next, chance);
        try_orders(round, placed + 1, used | 1U << t, next);
        mpq_clear(next);
    }
    if (total == 0)
        play_order(round, chance);
}

bool naive_chain_make(NaiveChain *chain, const Net *net, const Store *store, size_t states_max) {
    *chain = (NaiveChain){.state = state_initial(net)};
    Store *own = store_new(store);
    NaiveRound round = {
        .chain = chain, .work = state_initial(net), .stepper.binder = {.net = net, .store = own}};
    state_encode(&chain->state, &round.key);
    key_set_add(&chain->states, round.key.items, round.key.count);
    mpq_t one;
    mpq_init(one);
    mpq_set_ui(one, 1, 1);
    for (; round.source < chain->states.keys.count && chain->states.keys.count <= states_max;
         round.source++) {
        round.first_step = chain->steps.count;
        try_orders(&round, 0, 0, one);
    }
    assert_false(stepper_failure(&round.stepper)->failed);
    mpq_clear(one);
    state_free(&round.work);
    stepper_free(&round.stepper);
    VEC_FREE(round.key);
    store_free(own);
    return chain->states.keys.count <= states_max;
}

void naive_chain_free(NaiveChain *chain) {
    VEC_EACH (step, chain->steps)
        mpq_clear(step->chance);
    VEC_FREE(chain->steps);
    key_set_free(&chain->states);
    state_free(&chain->state);
}

const State *naive_chain_state(NaiveChain *chain, uint32_t state) {
    state_decode(&chain->state, (const uint8_t *)chain->states.keys.items[state].bytes);
    return &chain->state;
}

uint32_t naive_chain_find(const NaiveChain *chain, const State *state) {
    State plain = *state;
    plain.net = chain->state.net;
    Bytes key = {0};
    state_encode(&plain, &key);
    uint32_t found = key_set_find(&chain->states, key.items, key.count);
    VEC_FREE(key);
    return found;
}

void write_random_conflicts(Text *text, uint64_t *seed) {
    text_format(text, "!conflict random\n!grid 1/2\n!timing %s\n",
                PICK(seed, "step", "event", "timed", "timed"));
    text_add(text, PICK(seed, "!final p3\n", "!final 0\n", ""));
    text_format(text, "p0 : %s ^2\np1 : %s ^2\np2 : 0 ^%s\np3 : 0 ^2\n",
                PICK(seed, "1", "1", "2", "#1, #2"), PICK(seed, "0", "0", "1"),
                PICK(seed, "1", "2"));
    for (int t = 0; t < CONFLICT_TRANSITIONS; t++) {
        int from = t < 2 ? 0 : random_below(seed, CONFLICT_PLACES);
        text_format(text, "p%d", from);
        if (random_below(seed, 4) == 0)
            text_format(text, " + %sp%d", PICK(seed, "", "&", "~", "*"),
                        (from + 1 + random_below(seed, CONFLICT_PLACES - 1)) % CONFLICT_PLACES);
        text_format(text, " -[ t%d%s%s ]->", t, PICK(seed, "", "", " @1/2", " @1", " @3/2"),
                    PICK(seed, "", "", "", " w=2", " w=5", " w=0"));
        if (random_below(seed, 12) > 0)
            text_format(text, " p%d", random_below(seed, CONFLICT_PLACES));
        text_add(text, "\n");
    }
}
