// The packed explorer finds the same states, in the same order, as the firing rule itself.
#include "analysis/space/space.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

static void assert_same_states(Space *space, Space *reference, size_t stride) {
    assert_int_equal(space->count, reference->count);
    assert_int_equal(space->expanded, reference->expanded);
    assert_int_equal(space->edge_count, reference->edge_count);
    assert_int_equal(space->dead.count, reference->dead.count);
    for (uint32_t state = 0; state < space->count; state += (uint32_t)stride) {
        assert_true(marking_equal(space_marking(space, state), space_marking(reference, state)));
        assert_int_equal(space->parents.items[state], reference->parents.items[state]);
        Edges edges = space_edges(space, state), expected = space_edges(reference, state);
        assert_int_equal(edges.count, expected.count);
        if (edges.count > 0)
            assert_memory_equal(edges.items, expected.items, edges.count * sizeof(Edge));
    }
}

// Many words, more than 64 transitions, and counts that outgrow their fields and the tables.
static void write_wide_net(Text *text, uint64_t *seed) {
    static const char *const TESTS[] = {"", "&", "~", "~300*", "&2*", "*"};
    static const int WEIGHTS[] = {1, 1, 1, 1, 2, 3, 100, 70000};
    int places = 2 + random_below(seed, 150);
    for (int p = 0; p < places; p++) {
        int tokens = random_below(seed, 8) == 0 ? WEIGHTS[random_below(seed, 8)] : p == 0;
        text_format(text, "p%d : %d", p, tokens);
        text_format(text, random_below(seed, 6) == 0 ? " ^%d\n" : "\n", tokens + 2);
    }
    for (int t = places + random_below(seed, 20); t-- > 0;) {
        text_format(text, "p%d", t % places);
        if (random_below(seed, 3) == 0) {
            const char *test = TESTS[random_below(seed, 6)];
            text_format(text, " + %sp%d", test, random_below(seed, places));
        }
        int weight = WEIGHTS[random_below(seed, 8)];
        text_format(text, " -[ t%d ]-> %d*p%d\n", t, weight, random_below(seed, places));
    }
}

TEST(random_nets_pack_as_the_rule_fires_them) {
    size_t largest = 0;
    for (int i = 0; i < 60 * test_effort(); i++) {
        uint64_t seed = (uint64_t)i;
        Text text = {0};
        write_wide_net(&text, &seed);
        Piece *piece = piece_from(text.items);
        Search search = {piece->nets.items[0],   piece->store,        VIEW_ORDERS,
                         .effort.markings = 600, .keep_routes = true, .keep_edges = i % 2};
        Space *packed = space_explore(&search);
        search.never_pack = true;
        Space *plain = space_explore(&search);
        assert_same_states(packed, plain, 1);
        largest = MAX_OF(largest, packed->count);
        space_free(packed);
        space_free(plain);
        piece_free(piece);
        VEC_FREE(text);
    }
    assert_int_equal(largest, 600);
}

// The last place overflows only near the end, while both threads are at work.
static const char LARGE[] = "for i in 0..16 { a.{i} : 1\n a.{i} -[ t.{i} ]-> b.{i} + done }\n"
                            "&10*done + ~9*late -[ gain ]-> 9*late\n";

TEST(two_threads_number_states_as_one_does) {
    Piece *piece = piece_from(LARGE);
    Search search = {piece->nets.items[0], piece->store, VIEW_ORDERS, .keep_routes = true};
    Space *one = space_explore(&search);
    search.effort.threads = 2;
    Space *two = space_explore(&search);
    // All subsets of 17, and again those of 10 or more.
    assert_int_equal(one->count, 131072 + 41226);
    assert_same_states(two, one, 37);
    space_free(one);
    space_free(two);
    piece_free(piece);
}

TEST(edges_give_way_before_the_search_does) {
    Piece *piece = piece_from(LARGE);
    Search search = {piece->nets.items[0], piece->store, VIEW_ORDERS, .keep_routes = true,
                     .keep_edges = true};
    Space *roomy = space_explore(&search);
    search.effort.bytes = 10 << 20;
    Space *cramped = space_explore(&search);
    assert_same_states(cramped, roomy, 37);
    search.effort.bytes = 1 << 20;
    Space *stopped = space_explore(&search);
    assert_int_equal(stopped->stop, STOP_MEMORY);
    assert_false(space_is_complete(stopped));
    space_free(roomy);
    space_free(cramped);
    space_free(stopped);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_nets_pack_as_the_rule_fires_them),
                                       cmocka_unit_test(two_threads_number_states_as_one_does),
                                       cmocka_unit_test(edges_give_way_before_the_search_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
