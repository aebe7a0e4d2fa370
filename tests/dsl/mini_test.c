#include "dsl/mini.h"

#include "engine/pattern/pattern.h"
#include "support/unit.h"

enum { OFFSET = 100 };

TEST(an_event_points_at_its_step) {
    static const char text[] = "bd  [~ sd:3]*2";
    Store *store = store_new(NULL);
    Arena arena = {0};
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Value pattern;
    assert_true(mini_parse(store, text, strlen(text), OFFSET, &pattern, &budget.failure));
    EventList events = pattern_onsets(&(Query){.arena = &arena, .budget = &budget}, pattern,
                                      (Span){RAT_ZERO, RAT_ONE});
    assert_int_equal(events.count, 3);
    assert_memory_equal(&events.items[0].at, (&(SourceSpan){OFFSET, 2}), sizeof(SourceSpan));
    assert_memory_equal(&events.items[2].at, (&(SourceSpan){OFFSET + 7, 4}), sizeof(SourceSpan));
    arena_free(&arena);
    store_free(store);
}

static void play(Value pattern, Rat from) {
    Arena arena = {0};
    Budget budget = {.steps_left = 20000};
    Span span = {from, rat_add(from, RAT_ONE)};
    EventList events = pattern_onsets(&(Query){.arena = &arena, .budget = &budget}, pattern, span);
    VEC_EACH (event, events) {
        assert_true(rat_valid(event->whole.begin) && rat_valid(event->whole.end));
        assert_true(!rat_less(event->whole.begin, from) && rat_less(event->whole.begin, span.end));
        assert_true(rat_less(event->whole.begin, event->whole.end));
    }
    arena_free(&arena);
}

// Half-typed text is what a live coder saves.
TEST(any_text_plays_or_is_refused_at_a_place_within_it) {
    static const char *const pieces[] = {
        "bd",    "c",    "2", "0", "-3",    "0.7",   "4611686018427387904",
        "1e-18", " ",    " ", " ", "[1 ~]", "<2 3>", "{1 2}",
        "(3,8)", "*",    "*", "/", "!",     "@",     "_",
        "?",     "|",    ",", ".", "..",    ":",     "%",
        "'",     "'maj", "[", "]", "<",     ">",     "{",
        "}",     "(",    ")", "~", "é",
    };
    uint64_t seed = 1;
    int played = 0, refused = 0;
    for (int i = 0; i < 40000; i++) {
        Text text = {0};
        for (int count = 1 + random_below(&seed, 7); count > 0; count--)
            text_add(&text, pieces[random_below(&seed, COUNT_OF(pieces))]);
        char *unterminated = memory_copied(text.items, text.count, 1);
        Store *store = store_new(NULL);
        Failure failure = {0};
        Value pattern;
        if (mini_parse(store, unterminated, text.count, OFFSET, &pattern, &failure)) {
            play(pattern, i % 2 ? rat_make(-7, 3) : rat_int(INT64_C(1) << 59));
            played++;
        } else {
            assert_in_range(failure.at.offset, OFFSET, OFFSET + text.count);
            refused++;
        }
        store_free(store);
        free(unterminated);
        VEC_FREE(text);
    }
    assert_true(played > 2000 && refused > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_points_at_its_step),
        cmocka_unit_test(any_text_plays_or_is_refused_at_a_place_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
