// Small nets, each on the edge of one rule's conditions, where random nets seldom go. Every
// reduction, alone and with the rest, must give the answer worked out by hand.
#include "analysis/decide.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

static const struct {
    const char *point, *net, *formula;
    bool holds, dead_states_end;
} CORNERS[] = {
    {"a firing that robs a rival cannot wait",
     "a : 1\nx : 1\na -[ rob ]-> p\np + x + y -[ back ]-> a + x + y\n"
     "a + x -[ tick ]-> a + y\na + y -[ tock ]-> a + x\n",
     "EF dead", .holds = true},
    {"a choice cannot be made sooner if the formula sees when",
     "s : 1\ns -[ go ]-> p + m\np -[ one ]-> l -[ left ]-> west\np -[ two ]-> r -[ right ]-> "
     "east\n",
     "EF (marked(m) & EF marked(west) & EF marked(east))", .holds = true},
    {"an option whose own options all fail leaves the next one open",
     "z : 1\nz -[ leave ]-> w\np : 1\np -[ t ]-> q -[ u ]-> r\n",
     "EF ((marked(z) & (tokens(q) >= 2 | tokens(p) >= 2)) | marked(r))", .holds = true},
    {"a dead state may have no next one", "a : 1\na -[ t ]-> b\n", "EF (dead & EX true)",
     .dead_states_end = true},
    {"a dead state may loop", "a : 1\na -[ t ]-> b\n", "EF (dead & EX true)", .holds = true},
    {"twins may differ in an inhibitor's weight",
     "s : 1\ns + ~2*a -[ ta ]-> s + a\ns + ~3*b -[ tb ]-> s + b\n", "EF tokens(a) + tokens(b) >= 6",
     .holds = false},
    {"twins may differ in a capacity",
     "s : 1\na : 0 ^2\nb : 0 ^3\ns -[ ta ]-> s + a\ns -[ tb ]-> s + b\n",
     "AG tokens(a) + tokens(b) <= 5", .holds = true},
    {"twins may differ in a reset", "a : 0\nb : 0\ns : 2\ns + *a -[ ta ]-> a\ns -[ tb ]-> b\n",
     "EF tokens(a) + tokens(b) >= 2", .holds = true},
    {"two read arcs may see one token", "p : #1\ngo : 1\ngo + &p(x) + &p(y) -[ t ]-> done\n",
     "EF marked(done)", .holds = true},
    {"an arc may read the token that another takes", "p : #1\np(x) + &p(y) -[ t ]-> done\n",
     "EF marked(done)", .holds = true},
    {"a capacity counts all colours", "p : #1, #2\nq : 0 ^1\np(x) -[ t ]-> q(x)\n", "EF empty(p)",
     .holds = false},
    {"a full place lets a loop through", "a : 1 ^1\na -[ t ]-> a\n", "EF dead", .holds = false},
    {"a reset makes room for its own output", "a : 2 ^2\ns : 1\ns + *a -[ t ]-> 2*a + b\n",
     "EF marked(b)", .holds = true},
    {"a reset cannot make room for more than the capacity",
     "a : 0 ^2\ns : 1\ns + *a -[ t ]-> 3*a\n", "AG enabled(t) | EF empty(s)", .holds = false},
    {"a reset empties a trap", "a : 1\ns : 1\na -[ spin ]-> a\ns + *a -[ wipe ]->\n", "EF dead",
     .holds = true},
    {"a place that nothing reads still counts for `final`",
     "!final b\na : 1\na -[ t ]-> m + litter\nm -[ u ]-> b\n", "EF final", .holds = false},
    {"`enabled` sees the moment between two joined firings", "a : 1\na -[ t ]-> m -[ u ]-> b\n",
     "EF enabled(u)", .holds = true},
    {"an inhibitor sees it too",
     "a : 1\ns : 1\na -[ t ]-> m -[ u ]-> b\ns + ~a + ~b -[ v ]-> seen\n", "EF marked(seen)",
     .holds = true},
    {"an unseen loop can put the rest off for ever",
     "a : 1\nx : 1\na -[ t ]-> b\nx -[ tick ]-> y -[ tock ]-> x\n", "AF marked(b)", .holds = false},
    {"but it must not hide the rest", "a : 1\nx : 1\na -[ t ]-> b\nx -[ tick ]-> y -[ tock ]-> x\n",
     "AG EF marked(b)", .holds = true},
    {"parts may differ in a capacity that no arc meets",
     "part tank(room) {\n full : 1 ^{room}\n full -[ drain ]-> dry\n}\njoin tank(2) as big >> "
     "tank(1) as small\n",
     "EF tokens(*.full) >= 2", .holds = true},
    {"half a firing is none", "a : 3\n2*a -[ t ]-> b\n", "EF empty(a)", .holds = false},
    {"a dead state forgets what fired", "a : 1\na -[ t ]-> b\n", "AG (firing(t) -> AX !firing(t))",
     .holds = true},
};

TEST(each_reduction_keeps_to_its_conditions) {
    for (size_t i = 0; i < COUNT_OF(CORNERS); i++) {
        Piece *piece = piece_from(CORNERS[i].net);
        Question question = {
            .search = {piece->nets.items[0], store_new(piece->store), .view = VIEW_ORDERS},
            .formula = formula_from(piece, CORNERS[i].formula),
            .dead_states_end = CORNERS[i].dead_states_end};
        for (unsigned bit = 0, more = true; more; bit++) {
            more = REDUCTION_NAMES[bit] != NULL;
            question.forbidden = more ? ~(1U << bit) : REDUCE_AT_WILL;
            Verdict verdict = decide(&question);
            if (verdict.answer != answer_of(CORNERS[i].holds))
                fail_msg("%s, with %s", CORNERS[i].point, more ? REDUCTION_NAMES[bit] : "all");
            verdict_free(&verdict);
        }
        store_free(question.search.store);
        piece_free(piece);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_reduction_keeps_to_its_conditions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
