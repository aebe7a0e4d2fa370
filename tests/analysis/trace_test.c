#include "analysis/decide.h"
#include "support/random_piece.h"
#include "support/unit.h"

typedef struct {
    Piece *piece;
    Search search;
    Verdict verdict;
    Trace *trace;
} Case;

// The witness of the piece's first `!check`, which must replay as it stands.
static void open_case(Case *c, const char *text, View view) {
    c->piece = piece_from(text);
    c->search = (Search){c->piece->nets.items[0], store_new(c->piece->store), .view = view};
    c->verdict = decide(&(Question){c->search, c->piece->checks.items->formula, .forbidden = ~0U});
    c->trace = &c->verdict.trace;
    assert_true(c->trace->exists && trace_replay(c->trace, &c->search));
}

static void close_case(Case *c) {
    verdict_free(&c->verdict);
    store_free(c->search.store);
    piece_free(c->piece);
}

static const char CHAIN[] = "!check AG !dead\na : 1\na -[ t ]-> b -[ u ]-> c -[ v ]-> d\n";

TEST(any_other_transition_fails_the_replay) {
    for (View view = VIEW_PLAYED; view <= VIEW_ORDERS; view++) {
        Case c;
        open_case(&c, CHAIN, view);
        assert_int_equal(c.trace->steps.count, 3);
        VEC_EACH (step, c.trace->steps) {
            uint32_t right = step->items->transition;
            for (uint32_t t = 0; t < 4; t++) {
                step->items->transition = t;
                assert_int_equal(trace_replay(c.trace, &c.search), t == right);
            }
            step->items->transition = right;
        }
        close_case(&c);
    }
}

TEST(a_round_that_leaves_a_firing_out_fails) {
    Case c;
    open_case(&c, "!check AG !dead\na : 2\na -[ t ]-> b\na -[ u ]-> c\n", VIEW_PLAYED);
    assert_int_equal(c.trace->steps.items->count, 2);
    c.trace->steps.items->count = 1;
    assert_false(trace_replay(c.trace, &c.search));
    close_case(&c);
}

TEST(a_binding_that_is_not_there_fails) {
    Case c;
    open_case(&c, "!check EF has(b, #2)\na : #1, #2\na(x) -[ t ]-> b(x)\n", VIEW_ORDERS);
    assert_string_equal(c.trace->steps.items->items->binding, "x = 2");
    c.trace->steps.items->choice = 2;
    assert_false(trace_replay(c.trace, &c.search));
    close_case(&c);
}

TEST(a_loop_that_does_not_close_fails) {
    Case c;
    open_case(&c, "!check AF dead\na : 1\na -[ t ]-> b -[ u ]-> c -[ v ]-> b\n", VIEW_PLAYED);
    assert_int_equal(c.trace->loop_length, 2);
    for (size_t length = 1; length <= 4; length++) {
        c.trace->loop_length = length;
        assert_int_equal(trace_replay(c.trace, &c.search), length == 2);
    }
    close_case(&c);
}

TEST(a_question_can_start_from_any_state_and_be_cancelled) {
    Piece *piece = piece_from("!conflict random\na : 2\n2*a -[ t ]-> 2*b -[ u ]-> 2*a\n");
    State state = state_initial(piece->nets.items[0]);
    state.now = rat_int(5);
    atomic_bool cancel = false;
    Question question = {
        {state.net, piece->store, VIEW_PLAYED, .start = &state}, &CAN_GET_STUCK, .forbidden = 0};
    assert_int_equal(decide(&question).answer, ANSWER_NO);
    state_remove_tokens(&state, 0, 1);
    question.search.effort.cancel = &cancel;
    Verdict stuck = decide(&question);
    assert_int_equal(stuck.answer, ANSWER_YES);
    assert_rat(stuck.trace.end, "5");
    cancel = true;
    assert_int_equal(decide(&question).answer, ANSWER_UNKNOWN);
    verdict_free(&stuck);
    state_free(&state);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_other_transition_fails_the_replay),
        cmocka_unit_test(a_round_that_leaves_a_firing_out_fails),
        cmocka_unit_test(a_binding_that_is_not_there_fails),
        cmocka_unit_test(a_loop_that_does_not_close_fails),
        cmocka_unit_test(a_question_can_start_from_any_state_and_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
