// The `played` search of a timed net against performances that are poked on a much finer grid.
#include "analysis/decide.h"
#include "engine/base/encoding.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { NETS = 40, STATES = 1500, PERFORMANCES = 12, TICKS = 150, TICKS_A_CYCLE = 4 * 3 * 7 };

static Text text;

// Each lane is started from outside. Lanes look at each other, or are independent.
static Piece *random_net(uint64_t *seed) {
    int lanes = 2 + random_below(seed, 2);
    text.count = 0;
    text_format(&text, "!timing timed\n!grid 1/4\n!conflict %s\n",
                PICK(seed, "order", "order", "round-robin", "random"));
    for (int i = 0; i < lanes; i++) {
        text_format(&text, "!input go%d\nidle%d : 1\ngo%d + idle%d", i, i, i, i);
        if (random_below(seed, 2))
            text_format(&text, " + %sidle%d", PICK(seed, "&", "~"), (i + 1) % lanes);
        text_format(&text, " -[ start%d %s ]-> done%d\n", i,
                    PICK(seed, "@1/4", "@1/4", "@1/2", "@1/6", "@1/2 overlap", ""), i);
        if (random_below(seed, 3) == 0)
            text_format(&text, "done%d + ~idle%d -[ again%d ]-> idle%d\n", i, (i + 1) % lanes, i,
                        i);
    }
    return piece_from(text.items);
}

// The closed places' tokens, and the order in which transitions will finish and be ready.
static void describe(const State *state, Bytes *key) {
    key->count = 0;
    for (uint32_t p = 0; p < state->net->place_count; p++)
        if (!place_is_open(&state->net->places[p]))
            encode_signed(key, state->present.counts[p]);
    Rat last = state->now;
    VEC_EACH (due, state->dues)
        if (due->kind >= DUE_FINISH) {
            encode_unsigned(key, due->index * 4 + (due->kind == DUE_READY) * 2U +
                                     rat_equal(due->at, last));
            last = due->at;
        }
}

static void note_end_of_trace(const Trace *trace, const Search *search, KeySet *seen, Bytes *key) {
    State state = state_initial(search->net);
    Stepper stepper = {.binder = {.net = search->net, .store = search->store, .exploring = true}};
    VEC_EACH (step, trace->steps) {
        state_advance(&state, &stepper, step->at);
        VEC_EACH (firing, *step)
            assert_true(state_try(&state, &stepper, firing->transition));
        state_end_round(&state, &stepper);
    }
    state_advance(&state, &stepper, trace->end);
    describe(&state, key);
    key_set_add(seen, key->items, key->count);
    stepper_free(&stepper);
    state_free(&state);
}

static void perform(const Search *search, uint64_t *seed, KeySet *seen, Bytes *key) {
    const Net *net = search->net;
    State state = state_initial(net);
    Stepper stepper = {.binder = {.net = net, .store = search->store}};
    size_t known = seen->keys.count;
    for (int tick = 0; tick < TICKS; tick++) {
        state_advance(&state, &stepper, rat_make(tick, TICKS_A_CYCLE));
        for (uint32_t p = 0; p < net->place_count; p++)
            if (net->places[p].input && random_below(seed, 15) == 0)
                state_add_tokens(&state, p, BLACK, 1);
        do {
            describe(&state, key);
            if (key_set_add(seen, key->items, key->count) >= known)
                fail_msg("the search misses what happens at tick %d in\n%s", tick, text.items);
        } while (state_round(&state, &stepper));
    }
    stepper_free(&stepper);
    state_free(&state);
}

static bool compare_with_performances(const Search *search, uint64_t *seed) {
    Space *space = space_explore(search);
    bool complete = space_is_complete(space);
    KeySet seen = {0};
    Bytes key = {0};
    for (uint32_t state = 0; complete && state < space->count; state++) {
        Trace trace = trace_to(space, state);
        assert_true(trace.exists);
        note_end_of_trace(&trace, search, &seen, &key);
        trace_free(&trace);
    }
    for (int i = 0; complete && i < PERFORMANCES; i++)
        perform(search, seed, &seen, &key);
    key_set_free(&seen);
    VEC_FREE(key);
    space_free(space);
    return complete;
}

// A verdict whose path or loop could not be replayed would be unknown.
static void compare_with_reductions(Piece *piece, const Search *search, uint64_t *seed) {
    Question question = {*search, random_formula(seed, piece, &text), .forbidden = ~0U};
    text_add(&text, "\n");
    Verdict plain = decide(&question);
    question.forbidden = REDUCE_AT_WILL;
    Verdict reduced = decide(&question);
    if (plain.answer != reduced.answer || (!plain.answer && plain.markings > 0))
        fail_msg("the verdicts differ or are unknown for\n%s", text.items);
    verdict_free(&plain);
    verdict_free(&reduced);
}

TEST(tokens_from_outside_may_come_at_any_time) {
    int compared = 0;
    for (int i = 0; i < NETS * test_effort(); i++) {
        uint64_t seed = (uint64_t)i;
        Piece *piece = random_net(&seed);
        Search search = {piece->nets.items[0], store_new(piece->store), VIEW_PLAYED,
                         .effort.markings = STATES, .keep_routes = true};
        bool complete = compare_with_performances(&search, &seed);
        compared += complete;
        search.effort.markings = 0;
        for (int asked = 0; complete && asked < 6; asked++)
            compare_with_reductions(piece, &search, &seed);
        store_free(search.store);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(compared > NETS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tokens_from_outside_may_come_at_any_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
