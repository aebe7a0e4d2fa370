// Every combination of reductions gives the unreduced verdict, and a trace that shows it.
#include "analysis/methods.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/random_processes.h"
#include "support/unit.h"

enum { NAIVE_STATES = 500, FORMULAS_A_NET = 4, LARGE_MARKINGS = 20000 };

static const Reduction TESTED[] = {REDUCE_STRUCTURE, REDUCE_WALKS, REDUCE_STUBBORN, REDUCE_SPLIT,
                                   REDUCE_EQUATION};
enum { COMBINATIONS = 1 << COUNT_OF(TESTED) };

typedef struct {
    int judged, held, loops;
    int saved[COUNT_OF(TESTED)]; // verdicts for which it was used, and which took fewer markings
} Tally;

static Text text;

static void insist(bool truth, const char *what, const Question *question) {
    if (!truth)
        fail_msg("%s with reductions %x%s, for\n%s", what, ~question->forbidden,
                 question->dead_states_end ? " where dead states end" : "", text.items);
}

static unsigned combination(unsigned index) {
    unsigned allowed = 0;
    for (size_t i = 0; i < COUNT_OF(TESTED); i++)
        allowed |= index >> i & 1 ? TESTED[i] : 0;
    return allowed;
}

static uint32_t state_after(const NaiveGraph *graph, uint32_t state, const TraceStep *step) {
    VEC_EACH (edge, graph->nodes.items[state].edges)
        if (edge->fired == 1U << step->items->transition)
            return edge->target;
    fail_msg("a step of the trace cannot fire, for\n%s", text.items);
    return state;
}

// A way to a state ends in one of the right kind. One that stays among them loops or dies.
static void check_trace(const NaiveGraph *graph, const Question *question, const Verdict *verdict) {
    const Formula *formula = question->formula;
    const Trace *trace = &verdict->trace;
    bool sought = formula->kind == FORMULA_EF || formula->kind == FORMULA_EG;
    bool stays = formula->kind == FORMULA_EG || formula->kind == FORMULA_AF;
    if (formula->kind < FORMULA_EF || formula->kind > FORMULA_AG ||
        verdict->answer != answer_of(sought) || formula_is_temporal(formula->operands))
        return;
    insist(trace->exists || stays, "there is no trace", question);
    bool *holds = naive_holds(graph, formula->operands, false);
    uint32_t state = 0, loop_start = 0;
    for (size_t i = 0; i < trace->steps.count; i++) {
        insist(!stays || holds[state] == sought, "the trace strays", question);
        loop_start = i + trace->loop_length == trace->steps.count ? state : loop_start;
        state = state_after(graph, state, &trace->steps.items[i]);
    }
    insist(holds[state] == sought, "the trace ends in the wrong marking", question);
    insist(!stays || !trace->exists ||
               (trace->loop_length > 0 ? state == loop_start : !graph->nodes.items[state].enabled),
           "the trace neither loops nor dies", question);
    free(holds);
}

static void count(Tally *tally, const Verdict *verdict, size_t unreduced) {
    tally->judged++;
    tally->held += verdict->answer == ANSWER_YES;
    tally->loops += verdict->trace.loop_length > 0;
    for (size_t i = 0; i < COUNT_OF(TESTED); i++)
        tally->saved[i] += (verdict->used & TESTED[i]) && verdict->markings < unreduced;
}

static void compare_with_naive(const NaiveGraph *graph, Question question, uint64_t *seed,
                               Tally *tally) {
    bool *holds = naive_holds(graph, question.formula, question.dead_states_end);
    Answer expected = answer_of(holds[0]);
    free(holds);
    for (unsigned i = 1; i <= COMBINATIONS; i++) {
        // The last round has every reduction there is, and too small a budget.
        bool starved = i == COMBINATIONS;
        unsigned others =
            (unsigned)random_below(seed, REDUCE_AT_WILL) & ~combination(COMBINATIONS - 1);
        question.forbidden = starved ? 0 : ~(combination(i) | (random_below(seed, 4) ? 0 : others));
        question.search.effort.markings =
            starved ? 1 + (size_t)random_below(seed, (int)graph->nodes.count) : NAIVE_STATES;
        Verdict verdict = decide(&question);
        insist(verdict.answer == expected ||
                   (starved && verdict.reason == stop_reason(STOP_BUDGET) && !verdict.answer),
               verdict.reason ? verdict.reason : "the verdict is wrong", &question);
        check_trace(graph, &question, &verdict);
        count(tally, &verdict, graph->nodes.count);
        verdict_free(&verdict);
    }
}

// For spaces that are large or endless. Either may be unknown, but only for want of markings.
static void compare_with_plain(Question question, size_t budget, uint64_t *seed, Tally *tally) {
    question.search.effort.markings = budget;
    question.forbidden = ~0U;
    Verdict plain = decide(&question);
    for (int i = 0; i < 3; i++) {
        unsigned some = combination(1 + (unsigned)random_below(seed, COMBINATIONS - 1));
        question.forbidden = i == 0   ? 0
                             : i == 1 ? ~some
                                      : ~(some | REDUCE_AT_WILL | REDUCE_SATURATION);
        Verdict verdict = decide(&question);
        insist(verdict.answer ? verdict.answer != answer_not(plain.answer)
                              : verdict.reason == stop_reason(STOP_BUDGET),
               verdict.reason ? verdict.reason : "the verdicts differ", &question);
        if (plain.answer)
            count(tally, &verdict, plain.markings);
        verdict_free(&verdict);
    }
    verdict_free(&plain);
}

static void ask_about(Piece *piece, bool large, uint64_t *seed, Tally *tally) {
    NaiveGraph graph = naive_explore(piece, VIEW_ORDERS, 0, large ? 1 : NAIVE_STATES);
    for (size_t i = 0, net_text = text.count; i < FORMULAS_A_NET; i++, text.count = net_text) {
        Question question = {{graph.net, graph.store, .view = VIEW_ORDERS},
                             .formula = random_reducible_formula(seed, piece, &text)};
        question.dead_states_end = random_below(seed, 4) == 0;
        if (graph.complete && !large)
            compare_with_naive(&graph, question, seed, tally);
        else
            compare_with_plain(question, large ? LARGE_MARKINGS : NAIVE_STATES, seed, tally);
    }
    naive_free(&graph);
}

static void ask_random_nets(int count, int least_processes, int most_processes) {
    Tally tally = {0};
    count *= test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = (uint64_t)i;
        int processes = least_processes + i % (most_processes - least_processes + 1);
        text.count = 0;
        Piece *piece = processes > 0 ? random_processes(seed, processes, &text)
                                     : random_black_piece(seed, &text);
        ask_about(piece, least_processes > 0, &seed, &tally);
        piece_free(piece);
    }
    VEC_FREE(text);
    print_message("%d verdicts on %d nets\n", tally.judged, count);
    assert_in_range(tally.held, tally.judged / 4, tally.judged * 3 / 4);
    assert_true(tally.loops > 0);
    for (size_t i = 0; i < COUNT_OF(TESTED); i++)
        assert_true(tally.saved[i] > 0);
}

TEST(small_nets_agree_with_the_naive_checker) {
    ask_random_nets(240, 0, 3);
}

TEST(larger_nets_agree_with_the_plain_search) {
    ask_random_nets(24, 4, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(small_nets_agree_with_the_naive_checker),
                                       cmocka_unit_test(larger_nets_agree_with_the_plain_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
