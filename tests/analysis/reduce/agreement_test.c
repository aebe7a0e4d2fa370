// Every combination of reductions gives the unreduced verdict, and a trace that shows it.
#include "analysis/methods.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/random_processes.h"
#include "support/unit.h"

enum { NAIVE_STATES = 500, FORMULAS_A_NET = 4, LARGE_MARKINGS = 20000 };

static const Reduction TESTED[] = {REDUCE_STRUCTURE, REDUCE_WALKS, REDUCE_STUBBORN, REDUCE_SPLIT,
                                   REDUCE_EQUATION};
enum { COMBINATIONS = 1 << COUNT_OF(TESTED), COMBINATIONS_TO_ONE_TRIED = 8 };

typedef struct {
    int judged, held, loops;
    int saved[COUNT_OF(TESTED)]; // verdicts for which it was used, and which took fewer markings
} EdgeTally;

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

static void count(EdgeTally *tally, const Verdict *verdict, size_t unreduced) {
    tally->judged++;
    tally->held += verdict->answer == ANSWER_YES;
    tally->loops += verdict->trace.loop_length > 0;
    for (size_t i = 0; i < COUNT_OF(TESTED); i++)
        tally->saved[i] += (verdict->used & TESTED[i]) && verdict->markings < unreduced;
}

static void compare_with_naive(const NaiveGraph *graph, Question question, uint64_t *seed,
                               EdgeTally *tally) {
    bool *holds = naive_holds(graph, question.formula, question.dead_states_end);
    Answer expected = answer_of(holds[0]);
    free(holds);
    for (unsigned i = 1; i <= COMBINATIONS; i++) {
        // The last round has every reduction there is, and too small a budget.
        bool starved = i == COMBINATIONS, alone = (i & (i - 1)) == 0;
        if (!alone && random_below(seed, COMBINATIONS_TO_ONE_TRIED) > 0)
            continue;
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
static void compare_with_plain(Question question, size_t budget, uint64_t *seed, EdgeTally *tally) {
    question.search.effort.markings = budget;
    question.forbidden = ~0U;
    Verdict plain = decide(&question);
    for (int i = 0; i < 3; i++) {
        unsigned some = combination(1 + (unsigned)random_below(seed, COMBINATIONS - 1));
        question.forbidden = i == 0   ? 0
                             : i == 1 ? ~some
                                      : ~(some | REDUCE_AT_WILL | REDUCE_COUNTERS);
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

static void write_counts(const Marking *marking, int one_in, uint64_t *seed) {
    text_add(&text, "(true");
    for (uint32_t p = 0; p < marking->net->place_count; p++)
        if (random_below(seed, one_in) == 0)
            text_format(&text, " & tokens(%s) == %d", marking->net->places[p].name,
                        (int)marking->counts[p]);
    text_add(&text, ")");
}

static const NaiveNode *node_after(const NaiveGraph *graph, const NaiveNode *node, int steps,
                                   uint64_t *seed) {
    for (; steps > 0 && node->edges.count > 0; steps--)
        node = &graph->nodes
                    .items[node->edges.items[random_below(seed, (int)node->edges.count)].target];
    return node;
}

// A random formula seldom notices that one marking is lost, so this one describes markings that are
// there: one that can be reached, a dead one, either of two, or one from which two others can be.
static const Formula *formula_of_markings(Piece *piece, const NaiveGraph *graph, uint64_t *seed) {
    size_t start = text.count;
    const NaiveNode *node = node_after(graph, graph->nodes.items, random_below(seed, 8), seed);
    int one_in = 1 + random_below(seed, 3);
    for (const char *shape = ONE_OF(seed, "EF @", "EF (dead & >)", "EF (dead & >)",
                                    "EF (@ & EF > & EF >)", "EF ((> | @) & (> | >))");
         *shape; shape++)
        if (*shape == '@' || *shape == '>')
            write_counts(&node_after(graph, node, *shape == '>' ? 20 : 0, seed)->state.present,
                         one_in, seed);
        else
            text_format(&text, "%c", *shape);
    return formula_from(piece, text.items + start);
}

static void ask_about(Piece *piece, bool large, uint64_t *seed, EdgeTally *tally) {
    NaiveGraph graph = naive_explore(piece, VIEW_ORDERS, 0, large ? 1 : NAIVE_STATES);
    for (size_t i = 0, net_text = text.count; i < FORMULAS_A_NET; i++, text.count = net_text) {
        Question question = {{graph.net, graph.store, .view = VIEW_ORDERS},
                             .formula = graph.complete && i % 2
                                            ? formula_of_markings(piece, &graph, seed)
                                            : random_reducible_formula(seed, piece, &text)};
        question.dead_states_end = random_below(seed, 4) == 0;
        if (graph.complete && !large)
            compare_with_naive(&graph, question, seed, tally);
        else
            compare_with_plain(question, large ? LARGE_MARKINGS : NAIVE_STATES, seed, tally);
    }
    naive_free(&graph);
}

typedef Piece *(*NetMaker)(uint64_t seed, Text *text);

static void ask_random_nets(NetMaker make, int count, bool large) {
    EdgeTally tally = {0};
    count *= test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = (uint64_t)i;
        text.count = 0;
        Piece *piece = make(seed, &text);
        ask_about(piece, large, &seed, &tally);
        piece_free(piece);
    }
    VEC_FREE(text);
    print_message("%d verdicts on %d nets\n", tally.judged, count);
    assert_in_range(tally.held, tally.judged / 4, tally.judged * 7 / 8);
    assert_true(large || make == random_tangle || tally.loops > 0);
    for (size_t i = 0; i < COUNT_OF(TESTED); i++)
        assert_true(large || tally.saved[i] > count / 20);
}

static Piece *few_processes(uint64_t seed, Text *out) {
    return seed % 4 > 0 ? random_processes(seed, (int)(seed % 4), out)
                        : random_black_piece(seed, out);
}

static Piece *four_processes(uint64_t seed, Text *out) {
    return random_processes(seed, 4, out);
}

TEST(tangles_agree_with_the_naive_checker) {
    ask_random_nets(random_tangle, 640, false);
}

TEST(processes_agree_with_the_naive_checker) {
    ask_random_nets(few_processes, 160, false);
}

TEST(larger_nets_agree_with_the_plain_search) {
    ask_random_nets(four_processes, 12, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tangles_agree_with_the_naive_checker),
                                       cmocka_unit_test(processes_agree_with_the_naive_checker),
                                       cmocka_unit_test(larger_nets_agree_with_the_plain_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
