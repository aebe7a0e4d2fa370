// The run, with its subnets, loops, pages and checkpoints, against one plain walk of the whole net.
#include "engine/net/outcomes.h"
#include "engine/net/track.h"
#include "engine/piece/performance.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { CYCLES = 120 };

typedef struct {
    Rat at;
    int64_t counts[8];
} Snapshot;

typedef struct {
    Driver driver;
    Firings firings;
    VEC(Snapshot) moments;
} Walk;

static void walk_plainly(Walk *walk, Performance *performance) {
    const Piece *piece = performance_piece(performance);
    const Net *net = piece->nets.items[0];
    driver_open(&walk->driver, net, piece->store, performance_feeder(performance, 0));
    Cursor cursor = cursor_start(state_initial(net));
    while (cursor_is_before(&cursor, rat_int(CYCLES + 2))) {
        assert_true(cursor_step(&cursor, &walk->driver, &UNMETERED));
        VEC_APPEND(walk->firings, walk->driver.stepper.fired.items,
                   walk->driver.stepper.fired.count);
        Snapshot moment = {.at = cursor.state.now};
        memcpy(moment.counts, cursor.state.present.counts, net->place_count * sizeof(int64_t));
        for (uint32_t p = 0; p < net->place_count; p++)
            assert_in_range(moment.counts[p], 0, net->places[p].capacity);
        VEC_PUSH(walk->moments, moment);
    }
    assert_false(walk->driver.fault.failed);
    cursor_free(&cursor);
}

static void walk_free(Walk *walk) {
    driver_close(&walk->driver);
    VEC_FREE(walk->firings);
    VEC_FREE(walk->moments);
}

static uint64_t digest(const Firing *firing) {
    return firing_hash(firing) * (uint64_t)(2 * (firing->at.num * 1009 + firing->at.den) + 1);
}

static int64_t count_at(const Walk *walk, uint32_t place, Rat time) {
    int64_t count = walk->driver.feed.net->places[place].initial_count;
    VEC_EACH (moment, walk->moments)
        if (!rat_less(time, moment->at))
            count = moment->counts[place];
    return count;
}

static bool span_agrees(const Walk *walk, Performance *performance, Span span, uint32_t place) {
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Query query = performance_query(performance, &budget);
    FiringList read = run_firings(query.runs[0], span, query.arena, &budget);
    uint64_t difference = 0;
    VEC_EACH (firing, read)
        difference += digest(firing);
    VEC_EACH (firing, walk->firings)
        if (rat_less(span.begin, firing->span.end) &&
            (rat_less(firing->span.begin, span.end) || rat_equal(firing->span.begin, span.begin)))
            difference -= digest(firing);
    CountSteps steps = run_counts(query.runs[0], place, span, query.arena, &budget);
    bool agree = difference == 0 && !budget.failure.failed && steps.count > 0 &&
                 rat_equal(steps.items[0].from, span.begin);
    VEC_EACH (step, steps)
        agree &= step->count == count_at(walk, place, step->from);
    size_t step = 0;
    VEC_EACH (moment, walk->moments) {
        while (step + 1 < steps.count && !rat_less(moment->at, steps.items[step + 1].from))
            step++;
        if (agree && rat_less(span.begin, moment->at) && rat_less(moment->at, span.end))
            agree = steps.items[step].count == moment->counts[place];
    }
    return agree;
}

TEST(any_span_in_any_order_matches_a_plain_walk) {
    int loops = 0, growing = 0;
    for (uint64_t seed = 1; seed <= 600; seed++) {
        Text text = {0};
        Piece *piece =
            random_piece(seed, (RandomPieceOptions){seed % 2 == 0, seed % 5 == 0}, &text);
        Performance *performance = performance_new(piece);
        Walk walk = {0};
        walk_plainly(&walk, performance);
        uint64_t spans = seed;
        for (int i = 0; i < 12; i++) {
            Rat begin = rat_make(random_below(&spans, (CYCLES - 6) * 24) - 48, 24);
            Span span = {
                begin,
                rat_add(begin, rat_make(random_below(&spans, 4) * random_below(&spans, 40), 24))};
            if (!span_agrees(&walk, performance, span, (uint32_t)random_below(&spans, 2)))
                fail_msg("from %s to %s in\n%s", rat_text(span.begin).text, rat_text(span.end).text,
                         text_string(&text));
        }
        const Lasso *lasso = track_lasso(run_track(performance_run(performance, 0), 0));
        loops += lasso->kind == LASSO_LOOPS;
        growing += lasso->kind == LASSO_LOOPS && lasso->growth[0] > 0;
        walk_free(&walk);
        performance_free(performance);
        piece_free(piece);
        VEC_FREE(text);
    }
    assert_true(loops > 100 && growing > 10);
}

typedef struct {
    Bytes wanted;
    bool found;
} Sought;

static bool look_for_state(void *context, const Outcome *outcome) {
    Sought *sought = context;
    Bytes key = {0};
    state_encode(outcome->after, &key);
    sought->found |= key.count == sought->wanted.count &&
                     memcmp(key.items, sought->wanted.items, key.count) == 0;
    VEC_FREE(key);
    return true;
}

TEST(every_step_of_a_run_is_one_of_its_outcomes) {
    int steps = 0;
    for (uint64_t seed = 1; seed <= 1500; seed++) {
        Text text = {0};
        Piece *piece = random_piece(seed, (RandomPieceOptions){0}, &text);
        const Net *net = piece->nets.items[0];
        Stepper stepper = {.binder = {.net = net, .store = piece->store, .exploring = true}};
        State state = state_initial(net), before = state_initial(net);
        Sought sought = {0};
        for (int step = 0; step < 30; step++, steps++) {
            sought.wanted.count = 0;
            state_encode(&state, &sought.wanted);
            state_decode(&before, sought.wanted.items);
            bool fired = state_round(&state, &stepper);
            if (!fired && state.dues.count == 0)
                break;
            if (!fired || net->rules.timing != TIMING_TIMED)
                state_advance(&state, &stepper, state_next_instant(&state));
            sought.wanted.count = 0;
            sought.found = false;
            state_encode(&state, &sought.wanted);
            assert_true(outcomes_each(&before, &stepper, look_for_state, &sought));
            if (!sought.found)
                fail_msg("step %d of\n%s", step, text_string(&text));
        }
        VEC_FREE(sought.wanted);
        state_free(&state);
        state_free(&before);
        stepper_free(&stepper);
        piece_free(piece);
        VEC_FREE(text);
    }
    assert_true(steps > 10000);
}

TEST(reading_some_transitions_leaves_out_just_the_others) {
    size_t compared = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        Text text = {0};
        Piece *piece = random_piece(seed, (RandomPieceOptions){0}, &text);
        Performance *performance = performance_new(piece);
        uint64_t dice = seed;
        uint8_t bits = (uint8_t)random_below(&dice, 256);
        Budget budget = {.steps_left = QUERY_STEPS_MAX};
        Query query = performance_query(performance, &budget);
        Span span = {RAT_ZERO, rat_int(3)};
        FiringList some =
            run_audible_firings(query.runs[0], (Audible){&bits, 1}, span, query.arena, &budget);
        FiringList all = run_firings(query.runs[0], span, query.arena, &budget);
        size_t count = 0;
        VEC_EACH (firing, all) {
            if (firing->transition >= 8 || !(bits >> firing->transition & 1))
                continue;
            assert_true(count < some.count);
            assert_int_equal(digest(firing), digest(&some.items[count++]));
        }
        assert_int_equal(count, some.count);
        compared += count;
        performance_free(performance);
        piece_free(piece);
        VEC_FREE(text);
    }
    assert_true(compared > 500);
}

TEST(a_race_is_won_in_proportion_to_weight) {
    Piece *piece = piece_from("!conflict random\np : 1\np -[ often w=2.5 ]-> p\np -[ seldom w=0.5 "
                              "]-> p\np -[ never w=0 ]-> p\n");
    Performance *performance = performance_new(piece);
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Query query = performance_query(performance, &budget);
    FiringList firings =
        run_firings(query.runs[0], (Span){RAT_ZERO, rat_int(3750)}, query.arena, &budget);
    size_t wins[3] = {0};
    VEC_EACH (firing, firings)
        wins[firing->transition]++;
    assert_int_equal(firings.count, 60000);
    assert_in_range(wins[1], 9650, 10350); // four standard deviations
    assert_int_equal(wins[2], 0);
    performance_free(performance);
    piece_free(piece);
}

TEST(colours_that_nothing_holds_are_freed) {
    Piece *piece = piece_from("p : ((0, 'a'))\np((i, name)) -[ t : (i) ]-> p((i + 1, name))\n");
    Performance *performance = performance_new(piece);
    assert_true(performance_seek(performance, rat_int(20000), &(Failure){0}));
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Query query = performance_query(performance, &budget);
    FiringList firings =
        run_firings(query.runs[0], (Span){rat_int(777), rat_int(777)}, query.arena, &budget);
    assert_int_equal(firings.count, 1);
    assert_int_equal(firings.items[0].colour.object->items[0].num, 777 * 16);
    assert_in_range(store_bytes(track_store(run_track(query.runs[0], 0))), 1, 256 << 10);
    performance_free(performance);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_span_in_any_order_matches_a_plain_walk),
        cmocka_unit_test(every_step_of_a_run_is_one_of_its_outcomes),
        cmocka_unit_test(reading_some_transitions_leaves_out_just_the_others),
        cmocka_unit_test(a_race_is_won_in_proportion_to_weight),
        cmocka_unit_test(colours_that_nothing_holds_are_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
