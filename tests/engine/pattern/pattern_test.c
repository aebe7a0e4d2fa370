// What the rest of the program asks of a pattern besides its events.
#include "dsl/load.h"
#include "engine/pattern/euclid.h"
#include "engine/pattern/functions.h"
#include "engine/piece/performance.h"
#include "support/unit.h"

#include <math.h>

static const char NETS[] = "#petri kit\nring kick(1, 4) : bd\n"
                           "#petri build\n!grid 1/4\ncalm : 4\ntension : 0 ^4\n"
                           "calm -[ rise : hh ]-> tension\n"
                           "#petri song\n!timing timed\nverse : \"<a b c>\"\n"
                           "verse -[ sing @1 ]-> verse\n";

// A piece whose voices are the expressions, which end with NULL.
static Piece *piece_of(const char *const *expressions) {
    Text text = {0};
    text_add(&text, NETS);
    for (int i = 0; expressions[i]; i++)
        text_format(&text, "play v%d = %s\n", i, expressions[i]);
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(text.items, text.count, (LoadOptions){0}, &diagnostics);
    if (!piece)
        fail_msg("%s: %s", expressions[0], diagnostics.list.items[0].message);
    diagnostics_free(&diagnostics);
    VEC_FREE(text);
    return piece;
}
#define PIECE_OF(...) piece_of((const char *[]){__VA_ARGS__, NULL})

static Value voice(const Piece *piece, size_t index) {
    return piece->voices.items[index].pattern;
}

static void assert_written(Value value, const char *expected) {
    Text text = {0};
    value_write(&text, value);
    assert_string_equal(text_string(&text), expected);
    VEC_FREE(text);
}

TEST(equality_is_by_normal_form) {
    static const struct {
        const char *a, *b;
        bool equal;
    } cases[] = {
        {"\"a b\".rev().rev()", "\" a  [b] \"", true},
        {"s(\"a b\").fast(2).slow(2)", "s(\"a b\")", true},
        {"\"a b\".fast(2).fast(\"3\")", "\"a b\".slow(1/6)", true},
        {"\"a b\".fast(6)", "\"[a b]*6\"", false}, // they have two steps and one
        {"\"a b\".late(1/4).early(1/4)", "fastcat('a', 'b')", true},
        {"\"a b\".degrade().degrade()", "\"a b\".degrade()", true},
        {"cat('a', 'b')", "\"<a b>\"", true},
        {"stack(\"a b\", silence)", "\"a@1 b\"", true},
        {"\"a b\".rev()", "\"a b\"", false},
        {"\"a b\".degradeBy(0.1).degrade()", "\"a b\".degradeBy(0.1)", false},
        {"kit.only('kick.0.go').emits()", "kit.except('kick.0.go').emits()", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Piece *piece = PIECE_OF(cases[i].a, cases[i].b);
        if (value_equal(voice(piece, 0), voice(piece, 1)) != cases[i].equal)
            fail_msg("%s and %s", cases[i].a, cases[i].b);
        piece_free(piece);
    }
}

TEST(common_patterns_are_written_as_they_were_typed) {
    static const char *const texts[] = {
        "\"bd [~ sd:2]*2 <a b>@3\"",
        "\"0.5, 7\".rev()",
        "s(\"bd sd\").fast(\"<1 2>\").gain(sine.range(1/2, 1)).p('mine', 2)",
        "stack(kit.only('kick.*').emits(), \"a b\".palindrome()).mask(build.gate('calm', 2))",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Piece *piece = PIECE_OF(texts[i]);
        assert_written(voice(piece, 0), texts[i]);
        piece_free(piece);
    }
}

TEST(a_pattern_can_be_replaced_within_another) {
    Piece *piece = PIECE_OF("stack(\"a b\".rev(), \"c d\")", "\"a b\"", "\"x y\".rev()");
    Store *store = store_new(piece->store);
    Value result;
    assert_true(pattern_substitute(store, voice(piece, 0), voice(piece, 1), voice(piece, 2),
                                   &result, &(Failure){0}));
    assert_written(result, "\"x y, c d\"");
    store_free(store);
    piece_free(piece);
}

TEST(repeats_are_tight_in_common_cases) {
    static const char *const cases[][2] = {
        {"s(\"bd*16\").late(1/8)", "from 0 every 1"},
        {"s(\"<a b c>\").every(4, rev).gain(sine.slow(2))", "from 0 every 12"},
        {"s(\"a b\").fast(\"<1 2>\").off(\"<0.25 0.5 0.75>\", rev)", "from 0 every 6"},
        {"s(\"a b\").slow(3/2)", "from 0 every 3"},
        {"s(\"a*8?\").ribbon(3, 2)", "from 0 every 2"},
        {"s(\"a*8?\")", "unknown"},
        {"silence", "ends at 0"},
        {"kit.emits().gain(0.5)", "from 0 every 1/4"},
        {"kit.emits().cutoff(build.level('tension'))", "from 1 every 1/4"},
        {"build.emits().degradeBy(0).echo(2, 1/2, 1)", "ends at 3/2"},
        {"s(\"a*2\").mask(build.gate('calm'))", "ends at 1"},
        // A late piece of `a`, whose gate was open when it began, becomes an onset in cycle 2.
        {"fastcat(\"a/3\", silence).mask(build.gate('calm').slow(2)).rev()", "ends at 4"},
        {"song.unfold()", "from 0 every 3"},
        {"song.unfold('restart')", "from 0 every 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Piece *piece = PIECE_OF(cases[i][0]);
        Performance *performance = performance_new(piece);
        Budget budget = {.steps_left = QUERY_STEPS_MAX};
        Query query = performance_query(performance, &budget);
        Repeat repeat = pattern_repeat(&query, voice(piece, 0));
        Text said = {0};
        if (repeat.kind == REPEAT_LOOPS)
            text_format(&said, "from %s every %s", rat_text(repeat.lead_in).text,
                        rat_text(repeat.period).text);
        else if (repeat.kind == REPEAT_ENDS)
            text_format(&said, "ends at %s", rat_text(repeat.lead_in).text);
        if (strcmp(said.count > 0 ? said.items : "unknown", cases[i][1]) != 0)
            fail_msg("%s: %s", cases[i][0], text_string(&said));
        VEC_FREE(said);
        performance_free(performance);
        piece_free(piece);
    }
}

// The control of the voice's first note as it stands at `time`; NAN if it follows nothing.
static double followed(const char *expression, ControlId id, Rat time, const float *knobs) {
    Piece *piece = PIECE_OF(expression);
    Performance *performance = performance_new(piece);
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    EventList events = performance_onsets(performance, 0, (Span){RAT_ZERO, RAT_ONE}, &budget);
    assert_true(events.count > 0);
    ControlSource source;
    double value = NAN;
    if (controls_source(events.items[0].value, id, &source)) {
        Query query = performance_query(performance, &budget);
        query.knobs = knobs;
        assert_true(pattern_control_at(&query, &source, time, &value));
    }
    performance_free(performance);
    piece_free(piece);
    return value;
}

TEST(a_control_follows_its_signal_during_a_note) {
    static const struct {
        const char *expression;
        ControlId id;
        double halfway; // the level is 1/4 at the onset, and 3/4 by then
    } cases[] = {
        {"s(\"a\").cutoff(build.level('tension').range(0, 1000)).room(1)", CONTROL_CUTOFF, 750},
        {"s(\"a\").gain(build.level('tension')).slow(2)", CONTROL_GAIN, 0.5},
        {"s(\"a\").gain(build.level('tension')).mul(gain(2)).sub(gain(1))", CONTROL_GAIN, 0.5},
        {"s(\"a\").amp(1).sub(amp(build.level('tension')))", CONTROL_AMP, 0.25},
        {"s(\"a\").pan(build.level('tension')).juxBy(0.5, rev)", CONTROL_PAN, 0.5},
        {"s(\"a\").bandf(cc(7))", CONTROL_BANDF, 0.125},
    };
    const float knobs[KNOB_COUNT] = {[7] = 0.125F};
    Rat half = {1, 2};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (followed(cases[i].expression, cases[i].id, half, knobs) != cases[i].halfway)
            fail_msg("%s", cases[i].expression);
    assert_true(isnan(followed("s(\"a\").gain(cc(7)).gain(1)", CONTROL_GAIN, half, knobs)));
    assert_true(isnan(followed("s(\"a\").gain(sine)", CONTROL_GAIN, half, knobs)));
    assert_true(isnan(followed("s(\"a\").speed(cc(7))", CONTROL_SPEED, half, knobs)));
}

static void note_reading(void *context, PlaceReading reading) {
    text_format(context, "%u.%u>=%d ", reading.net, reading.place, (int)reading.threshold);
}

TEST(the_places_that_a_pattern_reads_are_listed_once) {
    Piece *piece = PIECE_OF("s(\"a\").mask(build.gate('tension', 3)).jux(rev)"
                            ".gain(song.signal('verse', 'linear'))");
    Text listed = {0};
    pattern_each_reading(voice(piece, 0), note_reading, &listed);
    assert_string_equal(text_string(&listed), "1.1>=3 2.0>=0 ");
    VEC_FREE(listed);
    piece_free(piece);
}

TEST(euclidean_rhythms_have_their_pulses_at_two_distances_at_most) {
    enum { STEPS_MAX = 48 };
    for (int steps = 1; steps <= STEPS_MAX; steps++) {
        for (int pulses = 1; pulses <= steps; pulses++) {
            bool hits[STEPS_MAX], turned_rests[STEPS_MAX];
            euclid_fill(pulses, (size_t)steps, 0, hits);
            euclid_fill(-pulses, (size_t)steps, -steps + 3, turned_rests);
            int count = 0, last = 0;
            for (int i = 1; i <= steps; i++) {
                assert_true(turned_rests[i % steps] != hits[(i + 3) % steps]);
                if (!hits[i % steps])
                    continue;
                assert_in_range(i - last, steps / pulses, (steps + pulses - 1) / pulses);
                last = i;
                count++;
            }
            assert_int_equal(count, pulses);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equality_is_by_normal_form),
        cmocka_unit_test(common_patterns_are_written_as_they_were_typed),
        cmocka_unit_test(a_pattern_can_be_replaced_within_another),
        cmocka_unit_test(repeats_are_tight_in_common_cases),
        cmocka_unit_test(a_control_follows_its_signal_during_a_note),
        cmocka_unit_test(the_places_that_a_pattern_reads_are_listed_once),
        cmocka_unit_test(euclidean_rhythms_have_their_pulses_at_two_distances_at_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
