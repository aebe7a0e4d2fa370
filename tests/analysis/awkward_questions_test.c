// Where a method's conditions may not hold, it must decline or be right: under priorities and time,
// with tokens from outside, and from the middle of a run. The judge is the firing rule's own
// search.
#include "analysis/methods.h"
#include "analysis/space/position.h"
#include "analysis/sweep/measure.h"
#include "support/naive_checker.h"
#include "support/random_colours.h"
#include "support/random_piece.h"
#include "support/random_processes.h"
#include "support/unit.h"

enum { STATES = 300, FORMULAS_A_NET = 4, STEPS_BEFORE_START = 6 };

static Text text;

typedef struct {
    State after;
    uint64_t *seed;
    int seen;
} Draw;

static bool keep_at_random(void *context, const NetMove *move) {
    Draw *draw = context;
    if (random_below(draw->seed, ++draw->seen) == 0)
        state_assign(&draw->after, move->after);
    return true;
}

static State state_on_the_way(Search search, uint64_t *seed) {
    search.view = VIEW_PLAYED;
    NetPosition position = position_new(&search);
    Draw draw = {state_initial(search.net), seed, 0};
    for (int i = random_below(seed, STEPS_BEFORE_START); i >= 0; i--, draw.seen = 0) {
        position_each_move(&position, keep_at_random, &draw);
        state_assign(&position.state, &draw.after);
    }
    position_free(&position);
    return draw.after;
}

static const Formula *some_formula(Piece *piece, uint64_t *seed) {
    int kind = random_below(seed, 6);
    text_add(&text, "\n");
    return kind == 0   ? &CAN_GET_STUCK
           : kind <= 2 ? random_reducible_formula(seed, piece, &text)
                       : random_formula(seed, piece, &text);
}

static bool compare(Question question, uint64_t *seed) {
    Question plain = question;
    plain.search.never_pack = true;
    plain.forbidden = ~0U;
    Verdict expected = decide(&plain);
    MeasureTerm term = {0, true, 1};
    Measure measure = {question.search.net, &term, 1};
    unsigned some = (unsigned)random_below(seed, REDUCE_AT_WILL) | REDUCE_AT_WILL;
    const unsigned variants[] = {0, REDUCE_AT_WILL, some, ~0U};
    for (size_t i = 0; expected.answer && i < COUNT_OF(variants); i++) {
        question.forbidden = variants[i];
        question.measure = variants[i] == some ? &measure : NULL;
        Verdict verdict = decide(&question);
        if (verdict.answer ? verdict.answer != expected.answer
                           : verdict.reason != stop_reason(STOP_BUDGET))
            fail_msg("%s under %s%s, without reductions %x, for\n%s",
                     verdict.answer ? "a wrong verdict" : verdict.reason,
                     view_name(question.search.view), question.search.start ? " from a start" : "",
                     question.forbidden, text.items);
        verdict_free(&verdict);
    }
    verdict_free(&expected);
    return expected.answer;
}

static void ask_random_nets(Piece *(*make)(uint64_t *seed, Text *text), int count, bool midway) {
    int judged = 0;
    count *= test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = (uint64_t)i;
        text.count = 0;
        Piece *piece = make(&seed, &text);
        Search search = {piece->nets.items[0], store_new(piece->store),
                         piece->is_model || i % 3 == 0 ? VIEW_ORDERS : VIEW_PLAYED,
                         .effort.markings = STATES, .feeds_open = true};
        State start = midway ? state_on_the_way(search, &seed) : state_initial(search.net);
        search.start = midway ? &start : NULL;
        for (int asked = 0; asked < FORMULAS_A_NET; asked++)
            judged += compare((Question){search, .formula = some_formula(piece, &seed)}, &seed);
        state_free(&start);
        store_free(search.store);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(judged > count * FORMULAS_A_NET / 3);
}

static Piece *fed_piece(uint64_t *seed, Text *out) {
    return random_piece(*seed, (RandomPieceOptions){random_below(seed, 2), true}, out);
}

static Piece *any_piece(uint64_t *seed, Text *out) {
    int kind = random_below(seed, 4);
    return kind == 0   ? random_coloured_piece(seed, out)
           : kind == 1 ? fed_piece(seed, out)
                       : random_black_piece(*seed, out);
}

static Piece *any_model(uint64_t *seed, Text *out) {
    return (random_below(seed, 4) ? random_model_with_precedence : random_coloured_model)(seed,
                                                                                          out);
}

TEST(models_with_priorities_and_time) {
    ask_random_nets(any_model, 50, false);
}

TEST(nets_with_tokens_from_outside) {
    ask_random_nets(fed_piece, 150, false);
}

TEST(from_the_middle_of_a_run) {
    ask_random_nets(any_piece, 150, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models_with_priorities_and_time),
                                       cmocka_unit_test(nets_with_tokens_from_outside),
                                       cmocka_unit_test(from_the_middle_of_a_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
