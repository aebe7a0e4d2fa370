#include "analysis/invariants.h"
#include "engine/net/builder.h"
#include "support/unit.h"

static Store *store;

static NetBuilder *start_net(uint32_t places, uint32_t transitions) {
    NetBuilder *builder = builder_new(store, "net", NOWHERE);
    for (uint32_t i = 0; i < MAX_OF(places, transitions); i++) {
        if (i < places)
            builder_place(builder, rat_text(rat_int(i)).text, NOWHERE);
        if (i < transitions)
            builder_transition(builder, rat_text(rat_int(i)).text, NOWHERE);
    }
    return builder;
}

static void join(NetBuilder *builder, uint32_t from, uint32_t transition, uint32_t to,
                 int64_t given) {
    builder_add_arc(builder, transition, (Arc){.kind = ARC_INPUT, .place = from, .weight = 1});
    builder_add_arc(builder, transition, (Arc){.kind = ARC_OUTPUT, .place = to, .weight = given});
}

// A circle of sections, each of which can be crossed in `variants` ways.
static NetBuilder *start_ring(uint32_t sections, uint32_t variants) {
    NetBuilder *builder = start_net(sections, sections * variants);
    for (uint32_t t = 0; t < sections * variants; t++)
        join(builder, t / variants, t, (t / variants + 1) % sections, 1);
    return builder;
}

static Invariants list_all(const Net *net, InvariantKind kind) {
    Invariants list = invariants_minimal(net, kind, DEFAULT_INVARIANT_LIMITS);
    assert_true(list.complete);
    return list;
}

static size_t count_all(const Net *net, InvariantKind kind) {
    Invariants list = list_all(net, kind);
    size_t count = list.count;
    invariants_free(&list);
    return count;
}

TEST(a_long_ring_has_one_of_each_within_the_default_budget) {
    Net *net = builder_finish(start_ring(100000, 1));
    for (InvariantKind kind = P_INVARIANTS; kind <= T_INVARIANTS; kind++) {
        Invariants list = list_all(net, kind);
        assert_int_equal(list.count, 1);
        assert_int_equal(list.items[0].count, 100000);
        invariants_free(&list);
    }
    net_free(net);
}

TEST(a_cut_list_says_so_and_still_holds_minimal_invariants) {
    Net *net = builder_finish(start_ring(30, 2));
    Invariants list = invariants_minimal(net, T_INVARIANTS, (InvariantLimits){50, 1000000});
    assert_false(list.complete);
    assert_int_equal(list.count, 50);
    VEC_EACH (invariant, list) {
        int64_t firings[60] = {0};
        assert_int_equal(invariant->count, 30);
        VEC_EACH (term, *invariant)
            firings[term->node] = term->weight;
        assert_true(is_t_invariant(net, firings));
        firings[0]++;
        assert_false(is_t_invariant(net, firings));
    }
    invariants_free(&list);
    net_free(net);
}

TEST(weights_outgrow_machine_words) {
    NetBuilder *builder = start_net(5, 4);
    for (uint32_t t = 0; t < 4; t++)
        join(builder, t, t, t + 1, 1000000);
    Net *net = builder_finish(builder);
    Invariants list = list_all(net, P_INVARIANTS);
    assert_int_equal(list.count, 1);
    assert_string_equal(list.items[0].items[0].digits, "1000000000000000000000000");
    assert_int_equal(list.items[0].items[1].weight, 1000000000000000000);
    assert_null(list.items[0].items[1].digits);
    InvariantBasis *basis = invariant_basis_new(net, 1000);
    assert_true(invariant_basis_agrees(basis, (int64_t[5]){1}, (int64_t[5]){0, 1000000}));
    assert_false(invariant_basis_agrees(basis, (int64_t[5]){1}, (int64_t[5]){1, 0, 0, 0, 1}));
    invariant_basis_free(basis);
    invariants_free(&list);
    net_free(net);
}

TEST(a_reset_arc_keeps_both_its_ends_out) {
    NetBuilder *builder = start_ring(2, 2);
    builder_add_arc(builder, 0, (Arc){.kind = ARC_RESET, .place = 1});
    Net *net = builder_finish(builder);
    assert_int_equal(count_all(net, P_INVARIANTS), 0);
    assert_int_equal(count_all(net, T_INVARIANTS), 2);
    assert_false(is_t_invariant(net, (int64_t[]){1, 0, 1, 0}));
    assert_true(is_t_invariant(net, (int64_t[]){0, 1, 1, 0}));
    net_free(net);
}

TEST(an_open_place_is_neither_weighed_nor_balanced) {
    NetBuilder *builder = start_ring(2, 1);
    builder_edit_place(builder, 0)->input = true;
    builder_add_arc(builder, 0, (Arc){.kind = ARC_INPUT, .place = 0, .weight = 1});
    Net *net = builder_finish(builder);
    assert_int_equal(count_all(net, P_INVARIANTS), 0);
    assert_int_equal(count_all(net, T_INVARIANTS), 1);
    net_free(net);
}

TEST(the_basis_sees_invariants_with_negative_weights) {
    NetBuilder *builder = start_net(2, 1);
    for (uint32_t place = 0; place < 2; place++)
        builder_add_arc(builder, 0, (Arc){.kind = ARC_OUTPUT, .place = place, .weight = 1});
    Net *net = builder_finish(builder);
    assert_int_equal(count_all(net, P_INVARIANTS), 0);
    InvariantBasis *basis = invariant_basis_new(net, 1000);
    assert_true(invariant_basis_agrees(basis, (int64_t[]){0, 1}, (int64_t[]){5, 6}));
    assert_false(invariant_basis_agrees(basis, (int64_t[]){0, 1}, (int64_t[]){5, 5}));
    invariant_basis_free(basis);
    net_free(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_ring_has_one_of_each_within_the_default_budget),
        cmocka_unit_test(a_cut_list_says_so_and_still_holds_minimal_invariants),
        cmocka_unit_test(weights_outgrow_machine_words),
        cmocka_unit_test(a_reset_arc_keeps_both_its_ends_out),
        cmocka_unit_test(an_open_place_is_neither_weighed_nor_balanced),
        cmocka_unit_test(the_basis_sees_invariants_with_negative_weights),
    };
    store = store_new(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    store_free(store);
    return failures;
}
