#include "analysis/boundaries/automaton.h"
#include "support/random_parts.h"
#include "support/random_piece.h"
#include "support/unit.h"

TEST(random_nets_of_parts_get_the_unreduced_verdict) {
    int asked = 0, used[ANSWER_YES + 1] = {0};
    for (uint64_t number = 0; number < 80 * (uint64_t)test_effort(); number++) {
        uint64_t seed = number;
        Text text = {0};
        Piece *piece = random_parts_piece(&seed, false, &text);
        for (int i = 0; i < 4; i++, asked++) {
            size_t start = text.count;
            text_add(&text, i % 2 ? "\nEF " : "\nAG ");
            write_random_test(&seed, piece->nets.items[0], &text);
            const Formula *formula = formula_from(piece, text.items + start);
            Store *store = store_new(piece->store);
            Question question = question_with(piece, store, formula, REDUCE_BOUNDARIES);
            question.search.effort.markings = 1000;
            Verdict verdict = decide(&question);
            question.forbidden = ~0U;
            Verdict plain = decide(&question);
            assert_same_verdict(&question, &verdict, &plain, text.items);
            verdict_free(&plain);
            used[verdict.answer] += verdict.used == REDUCE_BOUNDARIES;
            verdict_free(&verdict);
            store_free(store);
        }
        piece_free(piece);
        VEC_FREE(text);
    }
    print_message("of %d: %d yes, %d no\n", asked, used[ANSWER_YES], used[ANSWER_NO]);
    assert_true(used[ANSWER_YES] > asked / 5 && used[ANSWER_NO] > asked / 5);
    assert_int_equal(used[ANSWER_UNKNOWN], 0);
}

typedef struct {
    Answer answer;
    bool used, too_long;
    size_t firings, states;
} Outcome;

static Outcome ask(const char *parts, const char *formula_text) {
    Piece *piece = piece_from(parts);
    const Formula *formula = formula_from(piece, formula_text);
    Store *store = store_new(piece->store);
    Question question = question_with(piece, store, formula, REDUCE_BOUNDARIES);
    Verdict verdict = decide(&question);
    Outcome outcome = {verdict.answer, verdict.used == REDUCE_BOUNDARIES, verdict.trace_too_long,
                       verdict.trace.steps.count, verdict.markings};
    verdict_free(&verdict);
    store_free(store);
    piece_free(piece);
    return outcome;
}

#define BIT                                                                                        \
    "part bit {\n left tick\n right carry\n zero : 1\n zero -[ set on tick ]-> one\n"              \
    " one -[ clear on tick, carry ]-> zero\n}\n"
#define SEAT                                                                                       \
    "part seat(n) {\n left from\n right to\n token : {n}\n"                                        \
    " -[ take on from ]-> token -[ give on to ]->\n}\n"

TEST(a_counter_reaches_all_ones_by_counting) {
    Outcome small = ask(BIT "join bit * 10", "EF tokens(bit.*.one) >= 10");
    assert_true(small.used && small.answer == ANSWER_YES && !small.too_long);
    assert_int_equal(small.firings, 1023);
    Outcome large = ask(BIT "join bit * 200", "EF tokens(bit.*.one) >= 200");
    assert_true(large.used && large.answer == ANSWER_YES && large.too_long);
    assert_int_equal(large.states, small.states);
}

TEST(a_short_witness_is_not_hidden_by_a_long_one) {
    for (int high = 0; high < 2; high++) {
        Outcome either =
            ask(BIT "join bit * 40", high ? "EF (marked(bit.39.one) | marked(bit.2.one))"
                                          : "EF (marked(bit.2.one) | marked(bit.39.one))");
        assert_true(either.used && !either.too_long);
        assert_int_equal(either.firings, 4);
    }
}

TEST(a_ring_keeps_its_one_token) {
    const char *ring = SEAT "join loop(seat(1) as first >> seat(0) * 300)";
    Outcome two = ask(ring, "EF tokens(*.token) >= 2"), dead = ask(ring, "EF dead");
    assert_true(two.used && two.answer == ANSWER_NO && dead.used && dead.answer == ANSWER_NO);
    assert_int_equal(ask(ring, "EF marked(seat.299.token)").firings, 300);
}

TEST(a_net_that_is_not_safe_is_left_to_other_methods) {
    Outcome two = ask(SEAT "join loop(seat(1) * 2)", "EF tokens(seat.0.token) >= 2");
    assert_true(!two.used && two.answer == ANSWER_YES);
    // The first part can add nothing, so the sum is out of reach only if the others are safe.
    Outcome sum = ask(SEAT "part idle {\n token : 0\n}\njoin idle | loop(seat(1) * 2)",
                      "EF tokens(idle.token) + tokens(seat.0.token) >= 2");
    assert_true(!sum.used && sum.answer == ANSWER_YES);
}

TEST(automata_that_behave_alike_minimise_to_the_same_rows) {
    // Counting to six, up or down, with the output of counting to three.
    Indices rows[2] = {{0}}, least[2] = {{0}};
    for (uint32_t i = 0; i < 2; i++) {
        automaton_begin(&rows[i], 1);
        for (uint32_t state = 0; state < 6; state++) {
            VEC_PUSH(rows[i], STATE_START + (state % 3 == 0));
            VEC_PUSH(rows[i], STATE_START + (state + (i ? 5 : 1)) % 6);
        }
        automaton_minimise(&(Automaton){rows[i].items, STATE_START + 6, 1}, &least[i]);
        assert_int_equal(least[i].count, 2 * (STATE_START + 3));
    }
    assert_memory_equal(least[0].items, least[1].items, least[0].count * sizeof(uint32_t));
    for (size_t i = 0; i < 2; i++) {
        VEC_FREE(rows[i]);
        VEC_FREE(least[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_nets_of_parts_get_the_unreduced_verdict),
        cmocka_unit_test(a_counter_reaches_all_ones_by_counting),
        cmocka_unit_test(a_short_witness_is_not_hidden_by_a_long_one),
        cmocka_unit_test(a_ring_keeps_its_one_token),
        cmocka_unit_test(a_net_that_is_not_safe_is_left_to_other_methods),
        cmocka_unit_test(automata_that_behave_alike_minimise_to_the_same_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
