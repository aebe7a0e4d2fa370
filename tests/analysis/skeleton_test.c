// Where a random coloured net has a skeleton, the two give the same answers.
#include "analysis/decide.h"
#include "analysis/report/steps.h"
#include "analysis/skeleton.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { NETS = 400, STATES = 300, PLACES = 3 };

static Text text;

static void add_one_of(uint64_t *seed, const char *const *choices, int count) {
    text_format(&text, choices[random_below(seed, count)], random_below(seed, PLACES));
}
#define ADD_ONE_OF(seed, ...)                                                                      \
    add_one_of(seed, (const char *const[]){__VA_ARGS__},                                           \
               (int)COUNT_OF(((const char *const[]){__VA_ARGS__})))

// Each way in which a colour can matter is here, but rare.
static Piece *random_net(uint64_t *seed) {
    text.count = 0;
    ADD_ONE_OF(seed, "!timing step\n", "!timing event\n", "!timing timed\n");
    ADD_ONE_OF(seed, "", "!conflict round-robin\n", "!conflict random\n");
    ADD_ONE_OF(seed, "", "", "", "!input p2\n");
    text_add(&text, "p0 : #0, #1\np1 : #1 ^3\np2 : 0\npair : (0, 1)\n");
    for (int t = random_below(seed, 3) + 2; t > 0; t--) {
        ADD_ONE_OF(seed, "p%d(x)", "p%d(x)", "p%d(x)", "p%d(x)", "pair(x, y)", "p%d(x) + p0",
                   "p%d(x) + &p1(y)", "p%d(x) + ~2*p1", "p%d(x) + *p0");
        if (random_below(seed, 8) == 0)
            ADD_ONE_OF(seed, " + p%d(x)", " + ~p%d(x)", " + 2*p%d(z)", " + p%d(1)", " + 2*p%d");
        text_format(&text, " -[ t%d", t);
        if (random_below(seed, 4) == 0)
            ADD_ONE_OF(seed, " if x == 1", " if tokens('p%d') < 2", " @1/8", " w=0",
                       " @(if x == 1 then 1/8 else 1/4)", " w=(if x == 1 then 1 else 0)");
        ADD_ONE_OF(seed, " ]-> p%d(x)\n", " ]-> p%d(x)\n", " ]-> p%d(2)\n", " ]-> pair(1, 0)\n",
                   " ]-> pair(x, 0)\n", " ]-> p%d(0) + p1(x)\n", " ]-> p%d\n", " ]-> pair(1)\n");
    }
    return piece_from(text.items);
}

static void insist(bool truth, const char *what, View view) {
    if (!truth)
        fail_msg("%s under %s for\n%s", what, view_name(view), text.items);
}

static bool compare_verdicts(Piece *piece, const Search *search, const Net *skeleton,
                             uint64_t *seed) {
    const Formula *formula = random_formula(seed, piece, &text);
    text_add(&text, "\n");
    if (formula_contains(formula, FORMULA_HAS, FORMULA_HAS))
        return false;
    Question question = {*search, formula, .forbidden = ~0U};
    Verdict coloured = decide(&question);
    question.search.net = skeleton;
    Verdict black = decide(&question);
    bool known = coloured.answer != ANSWER_UNKNOWN;
    insist(!known || black.answer == coloured.answer, "the verdicts differ", search->view);
    verdict_free(&coloured);
    verdict_free(&black);
    return known;
}

static void compare_facts(const Search *search) {
    const Net *net = search->net;
    SpaceReport full = report_on_net(&(ReportOptions){*search, .forbidden = ~0U});
    Space *probe = space_new(search);
    SpaceReport outline = report_uncoloured(&(ReportOptions){.search = *search}, probe);
    for (uint32_t t = 0; full.complete && t < net->transition_count; t++) {
        TransitionFacts a = full.transitions[t], b = outline.transitions[t];
        insist(b.fires != answer_not(a.fires) && b.live != answer_not(a.live) &&
                   (!a.fairness || !b.fairness || a.fairness == b.fairness),
               "a transition's facts differ", search->view);
    }
    for (uint32_t p = 0; full.complete && p < net->place_count; p++) {
        PlaceFacts a = full.places[p], b = outline.places[p];
        insist(!b.exact || (a.exact && a.least == b.least && a.most == b.most), "bounds differ",
               search->view);
    }
    insist(!full.complete ||
               (!outline.infinite && outline.can_die != answer_not(full.can_die) &&
                answer_and(full.reversible, answer_not(outline.reversible)) != ANSWER_YES),
           "the facts differ", search->view);
    space_free(probe);
    report_free(&full);
    report_free(&outline);
}

TEST(a_skeleton_behaves_as_its_net_does) {
    int judged = 0, refused = 0;
    for (int i = 0; i < NETS * test_effort(); i++) {
        uint64_t seed = (uint64_t)i;
        Piece *piece = random_net(&seed);
        Search search = {piece->nets.items[0], store_new(piece->store),
                         i % 2 ? VIEW_PLAYED : VIEW_ORDERS, .effort.markings = STATES};
        Net *skeleton = skeleton_new(&search, KEEP_OPEN_ARCS);
        refused += !skeleton;
        if (skeleton)
            compare_facts(&search);
        for (int asked = 0; skeleton && asked < 4; asked++)
            judged += compare_verdicts(piece, &search, skeleton, &seed);
        skeleton_free(skeleton);
        store_free(search.store);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(judged > NETS && refused > NETS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_skeleton_behaves_as_its_net_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
