// Unfolding, symmetry and the sweep, alone and together with stubborn sets.
#include "analysis/sweep/measure.h"
#include "analysis/symmetry/symmetry.h"
#include "support/random_colours.h"
#include "support/random_parts.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { ALL = REDUCE_SYMMETRY | REDUCE_SWEEP | REDUCE_STUBBORN };
static const unsigned COMBINATIONS[] = {0,
                                        REDUCE_SYMMETRY,
                                        REDUCE_SWEEP,
                                        REDUCE_SYMMETRY | REDUCE_STUBBORN,
                                        REDUCE_SYMMETRY | REDUCE_SWEEP,
                                        REDUCE_SWEEP | REDUCE_STUBBORN,
                                        ALL,
                                        ~(unsigned)(REDUCE_AT_WILL | REDUCE_SWEEP),
                                        REDUCE_SUBNETS | REDUCE_BOUNDARIES | REDUCE_STRUCTURE |
                                            REDUCE_SYMMETRY};

typedef struct {
    int asked, unfolded, symmetric, swept, all_three, loops;
} Tally;

// One claim about each of two copies, or of two colours: the formula as a whole is symmetric, but
// its temporal halves are not.
static void write_mirrored(uint64_t *seed, const Net *net, Text *text) {
    const char *claim = PICK(seed, "EF ", "EX ", "AF ", "EG !", "AG !", "AX !");
    const char *joint = PICK(seed, " & ", " | ");
    int place = random_below(seed, 2);
    for (int who = 0; who < 2; who++) {
        text_format(text, "%s(%s", who == 0 ? "(" : joint, claim);
        if (net->coloured)
            text_format(text, "has(%s, %d))", net->places[place].name, who);
        else
            text_format(text, "marked(a.%d.p%d))", who, place);
    }
    text_add(text, ")");
}

static const Formula *some_formula(uint64_t *seed, Piece *piece, Text *text) {
    static const char *const SHAPES[] = {"EF ", "AG ", "EF ",    "AG ",    "AG EF ",
                                         "AF ", "EG ", "AG AF ", "EX AX ", "EF EG "};
    size_t start = text->count;
    text_format(text, "\n%s", SHAPES[random_below(seed, COUNT_OF(SHAPES))]);
    if (random_below(seed, 5) == 0)
        write_mirrored(seed, piece->nets.items[0], text);
    else if (piece->nets.items[0]->coloured && random_below(seed, 5) == 0)
        text_format(text, "%shas(%s, %d)", random_below(seed, 2) ? "!" : "",
                    piece->nets.items[0]->places[random_below(seed, 2)].name,
                    random_below(seed, 3));
    else
        write_random_test(seed, piece->nets.items[0], text);
    return formula_from(piece, text->items + start);
}

// The measure is arbitrary, so most nets step back often.
static void compare_on(uint64_t *seed, Piece *piece, Text *text, Tally *tally) {
    const Net *net = piece->nets.items[0];
    const Formula *formula = some_formula(seed, piece, text);
    MeasureTerm terms[3];
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        terms[i] = (MeasureTerm){(uint32_t)random_below(seed, (int)net->place_count), i == 0,
                                 random_below(seed, 7) - 3};
    Store *store = store_new(piece->store);
    Question question = question_with(piece, store, formula, 0);
    question.dead_states_end = random_below(seed, 4) == 0;
    question.measure = &(Measure){net, terms, COUNT_OF(terms)};
    question.search.effort.markings = 600;
    Verdict plain = decide(&question);
    question.search.effort.markings = 10000;
    for (size_t i = 0; plain.answer != ANSWER_UNKNOWN && i < COUNT_OF(COMBINATIONS); i++) {
        bool unfolds = COMBINATIONS[i] != REDUCE_SWEEP || random_below(seed, 2) == 0;
        question.forbidden = ~(COMBINATIONS[i] | (unfolds ? REDUCE_UNFOLDING : 0));
        Verdict verdict = decide(&question);
        // Where the net grows without end, a measure can lead the sweep past the goal for ever.
        if (verdict.answer != ANSWER_UNKNOWN || !(verdict.used & REDUCE_SWEEP) ||
            verdict.reason != stop_reason(STOP_BUDGET))
            assert_same_verdict(&question, &verdict, &plain, text->items);
        tally->unfolded += i == 0 && verdict.used == REDUCE_UNFOLDING;
        tally->symmetric += i == 1 && (verdict.used & REDUCE_SYMMETRY);
        tally->loops += i == 1 && (verdict.used & REDUCE_SYMMETRY) && verdict.trace.loop_length > 0;
        tally->swept += i == 2 && (verdict.used & REDUCE_SWEEP) && verdict.answer;
        tally->all_three += (verdict.used & ALL) == ALL && verdict.answer;
        verdict_free(&verdict);
    }
    tally->asked += plain.answer != ANSWER_UNKNOWN;
    verdict_free(&plain);
    store_free(store);
}

static Tally compare_on_many(Piece *(*make)(uint64_t *seed, Text *text)) {
    Tally tally = {0};
    for (uint64_t number = 0; number < 60 * (uint64_t)test_effort(); number++) {
        uint64_t seed = number;
        Text text = {0};
        Piece *piece = make(&seed, &text);
        for (int i = 0; i < 3; i++)
            compare_on(&seed, piece, &text, &tally);
        piece_free(piece);
        VEC_FREE(text);
    }
    print_message("of %d: %d unfolded, %d symmetric (%d loops), %d swept, %d all three\n",
                  tally.asked, tally.unfolded, tally.symmetric, tally.loops, tally.swept,
                  tally.all_three);
    return tally;
}

static Piece *copies_of_a_part(uint64_t *seed, Text *text) {
    return random_parts_piece(seed, true, text);
}

TEST(replicated_parts_get_the_unreduced_verdict) {
    Tally tally = compare_on_many(copies_of_a_part);
    assert_true(tally.symmetric > tally.asked / 3 && tally.swept > tally.asked / 4);
    assert_true(tally.loops > 0 && tally.all_three > 0);
}

TEST(coloured_pieces_get_the_unreduced_verdict) {
    Tally tally = compare_on_many(random_coloured_piece);
    assert_true(tally.unfolded > tally.asked / 2 && tally.symmetric > tally.asked / 5);
    assert_true(tally.swept > tally.asked / 4 && tally.all_three > 0);
}

TEST(coloured_models_get_the_unreduced_verdict) {
    Tally tally = compare_on_many(random_coloured_model);
    assert_true(tally.unfolded > tally.asked / 2 && tally.symmetric > tally.asked / 5);
    assert_true(tally.swept > tally.asked / 4 && tally.all_three > 0);
}

#define WORKERS(count)                                                                             \
    "part w {\n todo : 1\n todo -[ start ]-> busy -[ end ]-> done\n}\n"                            \
    "join beside for i in 1.." #count " { w }\n"
#define RING(count)                                                                                \
    "part s {\n left a\n right b\n token : 0\n -[ take on a ]-> token -[ give on b ]->\n}\n"       \
    "join loop(s * " #count ")\n"

static double order_of(const char *text, const char *formula) {
    Piece *piece = piece_from(text);
    Question question = question_with(piece, NULL, formula_from(piece, formula), 0);
    Problem problem;
    assert_true(problem_init(&problem, &question));
    Symmetry symmetry = symmetry_find(&problem, INT32_MAX);
    symmetry_free(&symmetry);
    problem_free(&problem);
    piece_free(piece);
    return symmetry.order;
}

TEST(the_group_is_what_the_arcs_and_the_formula_leave) {
    assert_int_equal(order_of(WORKERS(6), "EF dead"), 720);
    assert_int_equal(order_of(WORKERS(6), "EF marked(w.1.done)"), 120);
    assert_int_equal(order_of(WORKERS(6), "EF (marked(w.1.done) & marked(w.2.done))"), 48);
    assert_int_equal(order_of(WORKERS(6), "EF (marked(w.1.done) & !marked(w.2.done))"), 24);
    assert_int_equal(order_of(WORKERS(6), "E[marked(w.1.todo) U marked(w.2.todo)]"), 24);
    assert_int_equal(order_of(WORKERS(6) "w.1.done -[ again ]-> w.1.busy", "EF dead"), 120);
    assert_int_equal(order_of(RING(7), "EF dead"), 7);
}

TEST(a_symmetry_may_not_exchange_temporal_operands) {
    Piece *piece = piece_from(WORKERS(2));
    const Formula *either_first =
        formula_from(piece, "EF (EX (marked(w.1.busy) & marked(w.2.todo)) & "
                            "EX (marked(w.2.busy) & marked(w.1.todo)))");
    Store *store = store_new(piece->store);
    Question question = question_with(piece, store, either_first, REDUCE_SYMMETRY);
    Verdict verdict = decide(&question);
    assert_int_equal(verdict.answer, ANSWER_YES);
    verdict_free(&verdict);
    store_free(store);
    piece_free(piece);
}

TEST(every_kind_of_arc_and_each_weight_tells_places_apart) {
    const char *others[] = {"2*c -[ z ]->", "-[ z ]-> c", "c -[ z ]-> c", "c -[ z ]-> 2*c"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Text text = {0};
        text_format(&text, "a : 1\nb : 1\nc : 1\na -[ x ]->\nb -[ y ]->\n%s", others[i]);
        assert_int_equal(order_of(text.items, "EF dead"), 2);
        VEC_FREE(text);
    }
    assert_int_equal(order_of("a : 1\na -[ x ]->\na -[ y ]->", "EF dead"), 1);
}

TEST(symmetry_visits_each_class_once_and_a_sweep_holds_two_layers) {
    Piece *piece = piece_from(WORKERS(30));
    const Net *net = piece->nets.items[0];
    MeasureTerm terms[90];
    for (uint32_t p = 0; p < 90; p++)
        terms[p] = (MeasureTerm){p, false, p % 3};
    const Formula *formula = formula_from(piece, "AG tokens(w.*.done) <= 30");
    Store *store = store_new(piece->store);
    Question question = question_with(piece, store, formula, REDUCE_SYMMETRY | REDUCE_SWEEP);
    Verdict classes = decide(&question);
    assert_true(classes.answer == ANSWER_YES && classes.used == REDUCE_SYMMETRY);
    assert_int_equal(classes.markings, 31 * 32 / 2);
    question.measure = &(Measure){net, terms, 90};
    Verdict swept = decide(&question);
    assert_true(swept.answer == ANSWER_YES && swept.used == (REDUCE_SYMMETRY | REDUCE_SWEEP));
    assert_int_equal(swept.markings, classes.markings);
    assert_int_equal(swept.most_held, 15 + 16);
    store_free(store);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicated_parts_get_the_unreduced_verdict),
        cmocka_unit_test(coloured_pieces_get_the_unreduced_verdict),
        cmocka_unit_test(coloured_models_get_the_unreduced_verdict),
        cmocka_unit_test(the_group_is_what_the_arcs_and_the_formula_leave),
        cmocka_unit_test(a_symmetry_may_not_exchange_temporal_operands),
        cmocka_unit_test(every_kind_of_arc_and_each_weight_tells_places_apart),
        cmocka_unit_test(symmetry_visits_each_class_once_and_a_sweep_holds_two_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
