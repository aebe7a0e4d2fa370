// Eight hours of playing, with the clock taken away.
#include "support/offline_set.h"
#include "support/unit.h"

#ifdef __APPLE__
#include <malloc/malloc.h>
#define HEAP_IN_USE mstats().bytes_used
#else
#include <malloc.h>
#define HEAP_IN_USE mallinfo2().uordblks
#endif

enum { HOURS = 8, BPM = 133, CYCLES_AN_HOUR = BPM * 60 / 4, STEPS_A_CYCLE = 7 };

size_t sanitizer_heap_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes")
    __attribute__((weak));

static size_t heap_bytes(void) {
    return sanitizer_heap_bytes ? sanitizer_heap_bytes() : HEAP_IN_USE;
}

// Every piece has one onset on each septuplet.
static void play_for_hours(const char *net, const char *poke) {
    Text text = {0};
    text_format(&text, "!bpm %d\n!grid 1/%d\n%s", BPM, STEPS_A_CYCLE, net);
    OfflineSet *set = offline_open(text.items);
    int64_t onsets = 0;
    size_t after_two_hours = 0;
    for (int cycle = 1; cycle <= HOURS * CYCLES_AN_HOUR; cycle++) {
        transport_advance(&set->transport, rat_int(cycle));
        if (cycle % 50 == 0)
            assert_true(cycle % 100 ? offline_edit(set, rat_text(rat_int(cycle)).text, text.items)
                                    : offline_act(set, rat_text(rat_int(cycle)).text, poke));
        VEC_EACH (heard, set->heard) {
            // Twice the distance from the exact frame, in units that keep it whole.
            int64_t error =
                2 * (heard->frame * BPM * STEPS_A_CYCLE - onsets++ * 240 * OFFLINE_RATE);
            assert_true(llabs(error) <= BPM * STEPS_A_CYCLE);
        }
        set->heard.count = 0;
        if (cycle == 2 * CYCLES_AN_HOUR)
            after_two_hours = heap_bytes();
    }
    assert_int_equal(onsets, HOURS * CYCLES_AN_HOUR * STEPS_A_CYCLE);
    assert_in_range(heap_bytes(), 1, after_two_hours + after_two_hours / 4);
    offline_close(set);
    VEC_FREE(text);
}

TEST(a_periodic_net) {
    play_for_hours("ring r(5, 5) : bd\nspare : 0\n", "inject spare");
}

TEST(a_random_net) {
    play_for_hours("!conflict random\np : 1\np -[ a : bd ]-> p\np -[ b : sd ]-> p + q\n",
                   "clear q");
}

TEST(a_net_that_leaks_ever_new_colours) {
    play_for_hours("p : ((0, 'x'))\np((i, x)) -[ t : bd ]-> p((i + 1, x)) + queue((i, x))\n",
                   "remove queue");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_periodic_net),
        cmocka_unit_test(a_random_net),
        cmocka_unit_test(a_net_that_leaks_ever_new_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
