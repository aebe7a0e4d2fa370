// On random workflow nets, the search along clusters says nothing that the whole graph denies.
#include "analysis/decide.h"
#include "analysis/soundness.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { NETS = 500, SMALL_BUDGET = 30, LARGE_BUDGET = 20000 };

typedef struct {
    Text text;
    uint64_t seed;
    int places, transitions;
} Writer;

// Sequences, choices, loops and parallel branches, which are sound however they nest.
static void write_block(Writer *w, int from, int to, int depth) {
    int kind = depth == 0 ? 0 : 1 + random_below(&w->seed, 5), p = w->places, t = w->transitions;
    w->places += kind == 0 || kind == 1 ? 0 : kind == 2 ? 1 : kind == 3 ? 2 : 4;
    w->transitions += 2;
    if (kind == 0) {
        text_format(&w->text, "p%d -[ t%d ]-> p%d\n", from, t, to);
    } else if (kind <= 2) {
        write_block(w, from, kind == 1 ? to : p, depth - 1);
        write_block(w, kind == 1 ? from : p, to, depth - 1);
    } else if (kind == 3) {
        text_format(&w->text, "p%d -[ t%d ]-> p%d\np%d -[ t%d ]-> p%d\n", from, t, p, p + 1, t + 1,
                    to);
        write_block(w, p, p + 1, depth - 1);
        write_block(w, p + 1, p, 0);
    } else {
        text_format(&w->text, "p%d -[ t%d ]-> p%d + p%d\np%d + p%d -[ t%d ]-> p%d\n", from, t, p,
                    p + 1, p + 2, p + 3, t + 1, to);
        write_block(w, p, p + 2, depth - 1);
        write_block(w, p + 1, p + 3, depth - 1);
    }
}

// A few stray arcs then spoil most of them.
static Piece *random_workflow(Writer *w) {
    text_add(&w->text, "p0 : 1\n!final p1\n");
    write_block(w, 0, 1, 3);
    for (int strays = random_below(&w->seed, 3); strays > 0; strays--) {
        static const char *const SHAPES[] = {"p%d -[ s%d ]-> p%d\n", "p%d + &p2 -[ s%d ]-> p%d\n",
                                             "p%d + p3 -[ s%d ]-> p%d\n",
                                             "p%d + p4 -[ s%d ]-> p%d + p4\n"};
        int from = random_below(&w->seed, w->places), to = random_below(&w->seed, w->places);
        text_format(&w->text, SHAPES[random_below(&w->seed, (int)COUNT_OF(SHAPES))], from, strays,
                    to);
    }
    return piece_from(w->text.items);
}

static bool denies(Answer whole, Answer reduced) {
    return whole != ANSWER_UNKNOWN && reduced == answer_not(whole);
}

TEST(clusters_keep_the_verdicts) {
    int shown[ANSWER_YES + 1] = {0};
    for (int i = 0; i < NETS * test_effort(); i++) {
        Writer writer = {.seed = (uint64_t)i, .places = 2};
        Piece *piece = random_workflow(&writer);
        Search search = {piece->nets.items[0], store_new(piece->store), VIEW_ORDERS,
                         .effort.markings = LARGE_BUDGET};
        Soundness whole = soundness_judge(&search, REDUCE_STUBBORN);
        search.effort.markings = SMALL_BUDGET;
        Soundness reduced = soundness_judge(&search, REDUCE_AT_WILL);
        if (denies(whole.sound, reduced.sound) || denies(whole.all_fire, reduced.all_fire) ||
            denies(whole.can_end.holds, reduced.can_end.holds) ||
            denies(whole.ends_cleanly.holds, reduced.ends_cleanly.holds))
            fail_msg("the verdicts differ for\n%s", writer.text.items);
        shown[reduced.sound] += whole.complete && whole.markings > SMALL_BUDGET;
        soundness_free(&whole);
        soundness_free(&reduced);
        store_free(search.store);
        piece_free(piece);
        VEC_FREE(writer.text);
    }
    assert_true(shown[ANSWER_YES] > 10 && shown[ANSWER_NO] > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(clusters_keep_the_verdicts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
