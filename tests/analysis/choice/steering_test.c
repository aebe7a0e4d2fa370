// Routes against a plain list of every time at which a token can arrive.
#include "analysis/choice/steering.h"
#include "engine/net/run.h"
#include "engine/piece/performance.h"
#include "support/naive_chain.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { NETS = 200, STATES = 80, HALVES = 12, TARGET = 3 };

static Text text;

static void insist(bool truth, const char *what, int halves) {
    if (!truth)
        fail_msg("%s at %d/2 for\n%s", what, halves, text.items);
}

static void list_arrivals(NaiveChain *chain, bool *arrives) {
    static bool reached[HALVES + 4][STATES];
    memset(reached, 0, sizeof reached);
    reached[0][0] = true;
    for (int now = 0; now <= HALVES; now++)
        for (int round = 0; round <= CONFLICT_TRANSITIONS; round++)
            VEC_EACH (step, chain->steps) {
                if (!reached[now][step->source])
                    continue;
                int then = now + (int)rat_mul(step->duration, rat_int(2)).num;
                int64_t before = naive_chain_state(chain, step->source)->present.counts[TARGET];
                reached[then][step->target] = true;
                if (naive_chain_state(chain, step->target)->present.counts[TARGET] > before)
                    arrives[step->fired ? now : then] = true;
            }
}

static bool steer(const Piece *piece, Feeder feeder, uint32_t place, Rat at, SteeredRoute *route,
                  Failure *failure) {
    Cursor start = cursor_start(state_initial(piece->nets.items[0]));
    bool found =
        steering_find(&(Destination){&start, piece->store, feeder, place, at}, route, failure);
    cursor_free(&start);
    return found;
}

TEST(a_route_is_found_just_when_there_is_one) {
    int steered = 0;
    for (uint64_t round = 0; round < NETS; round++) {
        uint64_t seed = round;
        text.count = 0;
        write_random_conflicts(&text, &seed);
        Piece *piece = piece_from(text_string(&text));
        uint32_t place = net_find_place(piece->nets.items[0], "p3");
        assert_int_equal(place, TARGET);
        NaiveChain chain;
        bool arrives[HALVES + 4] = {0};
        bool small = naive_chain_make(&chain, piece->nets.items[0], piece->store, STATES);
        if (small)
            list_arrivals(&chain, arrives);
        for (int halves = 0, earlier = 0; small && halves <= HALVES; earlier += arrives[halves++]) {
            SteeredRoute route;
            Rat at = rat_make(halves, 2);
            bool found = steer(piece, (Feeder){0}, place, at, &route, &(Failure){0});
            insist(found == arrives[halves], "they differ on whether there is a route", halves);
            VEC_EACH (firing, route.firings)
                steered += firing->chosen;
            VEC_FREE(route.firings);
            if (found && earlier == 0) {
                found = steer(piece, (Feeder){0}, place, RAT_INVALID, &route, &(Failure){0});
                insist(found && rat_equal(route.arrival, at), "the soonest route is another",
                       halves);
                VEC_FREE(route.firings);
            }
        }
        naive_chain_free(&chain);
        piece_free(piece);
    }
    assert_true(steered > NETS);
}

static const char SONG[] =
    "!conflict random\n!timing timed\nverse : 1\n"
    "verse -[ again @4 w=100 ]-> verse2 -[ back ]-> verse\n"
    "verse -[ cut @1 ]-> drop\nverse -[ rise @2 ]-> build -[ roll @1 ]-> drop\n"
    "drop -[ bang @4 ]-> verse\nlost -[ found ]-> verse\n";

static void assert_steers(const char *more, const char *place, Rat at, const char *expected) {
    text.count = 0;
    text_format(&text, "%s%s", SONG, more);
    Piece *piece = piece_from(text_string(&text));
    const Net *net = piece->nets.items[0];
    Performance *performance = performance_new(piece);
    SteeredRoute route;
    Failure failure = {0};
    text.count = 0;
    if (steer(piece, performance_feeder(performance, 0), net_find_place(net, place), at, &route,
              &failure)) {
        VEC_EACH (firing, route.firings)
            text_format(&text, "%s ", net->transitions[firing->transition].name);
        text_add(&text, rat_text(route.arrival).text);
    }
    assert_string_equal(failure.failed ? failure.message : text_string(&text), expected);
    VEC_FREE(route.firings);
    performance_free(performance);
    piece_free(piece);
}

TEST(it_answers_with_the_route_or_the_reason) {
    assert_steers("", "drop", RAT_INVALID, "cut 1");
    assert_steers("", "verse", RAT_INVALID, "0");
    assert_steers("", "drop", rat_int(7), "again back rise roll 7");
    assert_steers("", "drop", rat_int(4),
                  "no route reaches `drop` at cycle 4; the nearest arrive at 3 and at 5");
    assert_steers("", "lost", RAT_INVALID,
                  "no route leads to `lost` from here; `goto` jumps there");
}

TEST(it_keeps_the_rules_and_waits_for_feeds) {
    assert_steers("!keep AG !firing(cut)\n", "drop", RAT_INVALID, "rise roll 3");
    assert_steers("!keep AG empty(build)\n", "build", RAT_INVALID,
                  "no route leads to `build` from here that keeps the rules; `goto` jumps there");
    assert_steers("feed cue = \"<~ ~ ~ [~ 1]>\"\ncue : 0 ^1\nverse + cue -[ out ]-> coda\n", "coda",
                  RAT_INVALID, "again back out 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_is_found_just_when_there_is_one),
        cmocka_unit_test(it_answers_with_the_route_or_the_reason),
        cmocka_unit_test(it_keeps_the_rules_and_waits_for_feeds),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    VEC_FREE(text);
    return failed;
}
