// Random formulas on random nets get the naive evaluator's verdict, with witnesses that show it.
#include "analysis/ctl.h"
#include "analysis/decide.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { NAIVE_STATES = 400, FORMULAS_A_NET = 4 };

typedef struct {
    int judged, held, loops, early;
} Tally;

static Text text;

static void insist(bool truth, const char *what, const Question *question) {
    if (!truth)
        fail_msg("%s under %s, without reductions %x, for\n%s", what,
                 view_name(question->search.view), question->forbidden, text.items);
}

// A route to a state must be a shortest one, and end where it should.
static void check_route(const NaiveGraph *graph, const Question *question, const Verdict *verdict) {
    const Formula *formula = question->formula;
    bool sought = formula->kind == FORMULA_EF;
    if ((!sought && formula->kind != FORMULA_AG) || verdict->answer != answer_of(sought) ||
        formula_is_temporal(formula->operands) || verdict->trace.partial || naive_watched(formula))
        return;
    bool *holds = naive_holds(graph, formula->operands, false), arrives = false;
    uint32_t depth = UINT32_MAX;
    for (size_t s = 0; s < graph->nodes.count; s++)
        if (holds[s] == sought) {
            depth = MIN_OF(depth, graph->nodes.items[s].depth);
            arrives |= marking_equal(&graph->nodes.items[s].state.present, &verdict->trace.reached);
        }
    insist(arrives, "the route ends in the wrong marking", question);
    insist(question->forbidden != ~0U || verdict->trace.steps.count == depth,
           "the route is not a shortest one", question);
    free(holds);
}

// The path that shows `EG f`, or refutes `AF f`, keeps to one side of f, and loops or dies.
static void check_lasso(const Question *question) {
    const Formula *formula = question->formula;
    bool stays = formula->kind == FORMULA_EG;
    if ((!stays && formula->kind != FORMULA_AF) || formula_is_temporal(formula->operands))
        return;
    Search search = question->search;
    search.watched = formula;
    Space *space = space_explore(&search);
    Judgement judgement = ctl_judge(space, formula, question->dead_states_end);
    if (judgement.answer == answer_of(stays)) {
        VEC_EACH (state, judgement.path)
            insist(space_holds(space, *state, formula->operands) == answer_of(stays),
                   "the path strays", question);
        insist(judgement.loop_from == NO_INDEX
                   ? space_is_dead(space, VEC_LAST(judgement.path))
                   : judgement.loop_from + 1 < judgement.path.count &&
                         judgement.path.items[judgement.loop_from] == VEC_LAST(judgement.path),
               "the path neither loops nor dies", question);
    }
    VEC_FREE(judgement.path);
    space_free(space);
}

// A partial space that proves a formula must refute its negation.
static void check_negation(Question question, Answer answer) {
    Formula negation = {FORMULA_NOT, .operand_count = 1, .operands = question.formula};
    Search search = question.search;
    search.watched = question.formula;
    Space *space = space_explore(&search);
    Judgement upright = ctl_judge(space, question.formula, question.dead_states_end);
    Judgement negated = ctl_judge(space, &negation, question.dead_states_end);
    insist(upright.answer == answer_not(negated.answer), "only one side is decided", &question);
    insist(upright.answer != answer_not(answer), "a partial space is misjudged", &question);
    VEC_FREE(upright.path);
    VEC_FREE(negated.path);
    space_free(space);
}

static void compare(const NaiveGraph *graph, Question question, uint64_t *seed, Tally *tally) {
    bool *holds = naive_holds(graph, question.formula, question.dead_states_end);
    Answer expected = answer_of(holds[0]);
    free(holds);
    tally->judged++;
    tally->held += expected == ANSWER_YES;
    check_lasso(&question);
    for (int variant = 0; variant < 4; variant++) {
        question.forbidden = variant == 1   ? ~0U
                             : variant == 3 ? ~(unsigned)(REDUCE_COLOURS | REDUCE_ORDERS)
                                            : 0;
        question.search.effort.markings =
            variant == 2 ? 1 + (size_t)random_below(seed, (int)graph->nodes.count) : 0;
        Verdict verdict = decide(&question);
        insist(verdict.answer == expected || (variant == 2 && verdict.answer == ANSWER_UNKNOWN),
               verdict.reason ? verdict.reason : "the verdict is wrong", &question);
        if (verdict.answer != ANSWER_UNKNOWN)
            check_route(graph, &question, &verdict);
        if (variant == 2)
            check_negation(question, expected);
        tally->loops += verdict.trace.loop_length > 0;
        tally->early += variant == 2 && verdict.answer != ANSWER_UNKNOWN;
        verdict_free(&verdict);
    }
}

// An endless space has no naive verdict, but saturation must not contradict a longer search.
static void compare_endless(Question question) {
    question.search.effort.markings = 1500;
    Verdict reduced = decide(&question);
    question.forbidden = ~0U;
    Verdict plain = decide(&question);
    insist(plain.answer == ANSWER_UNKNOWN || reduced.answer != answer_not(plain.answer),
           "the verdicts differ", &question);
    verdict_free(&reduced);
    verdict_free(&plain);
}

static void ask_about(Piece *piece, View view, uint64_t *seed, Tally *tally) {
    size_t net_text = text.count;
    for (int i = 0; i < FORMULAS_A_NET; i++) {
        text.count = net_text;
        const Formula *formula = i > 0                   ? random_formula(seed, piece, &text)
                                 : random_below(seed, 2) ? &CAN_GET_STUCK
                                                         : &CAN_BE_DEAD;
        NaiveGraph graph = naive_explore(piece, view, naive_watched(formula), NAIVE_STATES);
        Question question = {{graph.net, graph.store, .view = view},
                             formula,
                             .dead_states_end =
                                 !naive_watched(formula) && random_below(seed, 4) == 0};
        if (graph.complete)
            compare(&graph, question, seed, tally);
        else if (!graph.net->coloured && i < 2)
            compare_endless(question);
        naive_free(&graph);
    }
}

static void ask_random_nets(View view, int count) {
    Tally tally = {0};
    for (int i = 0; i < count * test_effort(); i++) {
        uint64_t seed = (uint64_t)i;
        text.count = 0;
        Piece *piece = i % 4 == 0
                           ? random_piece(seed, (RandomPieceOptions){.coloured = true}, &text)
                           : random_black_piece(seed, &text);
        ask_about(piece, view, &seed, &tally);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(tally.judged > 2 * count);
    assert_in_range(tally.held, tally.judged / 4, tally.judged * 3 / 4);
    assert_true(tally.loops > 10 && tally.early > count);
}

TEST(formulas_under_orders) {
    ask_random_nets(VIEW_ORDERS, 400);
}

TEST(formulas_under_played) {
    ask_random_nets(VIEW_PLAYED, 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formulas_under_orders),
                                       cmocka_unit_test(formulas_under_played)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
