// The explorer that remembers bindings, against the one that asks the firing rule every time.
#include "analysis/space/space.h"
#include "dsl/models/model.h"
#include "support/unit.h"

static void add_arc(Text *text, uint64_t *seed, int transition, const char *orientation) {
    static const char *const inscriptions[] = {
        "x",       "y", "1", "2`x", "1`x ++ 1`y", "(x + y) mod 3", "if x = y then empty else 1`x",
        "C.all ()"};
    bool is_bare = strcmp(orientation, "Reset") == 0 || strcmp(orientation, "Inhibitor") == 0;
    int place = random_below(seed, 4);
    text_format(text,
                "<arc orientation='%s'><transend idref='t%d'/><placeend idref='p%d'/>"
                "<annot><text>%s</text></annot></arc>",
                orientation, transition, place,
                is_bare ? "" : inscriptions[random_below(seed, COUNT_OF(inscriptions))]);
}

static Piece *random_model(uint64_t seed) {
    static const char *const orientations[] = {"PtoT",    "TtoP",  "TtoP",
                                               "BOTHDIR", "Reset", "Inhibitor"};
    Text text = {0};
    text_add(&text, "<workspaceElements><cpnet><globbox><ml>colset C = int with 0..2</ml>"
                    "<ml>var x, y : C</ml></globbox><page id='g'>");
    for (int place = 0; place < 4; place++)
        text_format(&text,
                    "<place id='p%d'><type><text>C</text></type>"
                    "<initmark><text>%d ** C.all ()</text></initmark></place>",
                    place, random_below(&seed, 3));
    for (int transition = 0; transition < 4; transition++) {
        text_format(&text, "<trans id='t%d'/>", transition);
        add_arc(&text, &seed, transition, "PtoT");
        for (int i = 0; i < 2; i++)
            add_arc(&text, &seed, transition,
                    orientations[random_below(&seed, COUNT_OF(orientations))]);
    }
    text_add(&text, "</page></cpnet></workspaceElements>");
    Diagnostics diagnostics = {0};
    Piece *piece = load_model(text.items, text.count, &diagnostics);
    assert_non_null(piece);
    diagnostics_free(&diagnostics);
    VEC_FREE(text);
    return piece;
}

static void assert_same(Space *fast, Space *plain) {
    // The markings under a watched search run ahead of it, and may meet the budget first.
    assert_true(fast->expanded <= plain->expanded);
    if (!fast->search.watched || !fast->stop) {
        assert_int_equal(fast->count, plain->count);
        assert_int_equal(fast->expanded, plain->expanded);
        assert_int_equal(fast->edge_count, plain->edge_count);
        assert_int_equal(fast->dead.count, plain->dead.count);
    }
    for (uint32_t state = 0; state < fast->expanded; state++) {
        assert_true(marking_equal(space_marking(fast, state), space_marking(plain, state)));
        assert_int_equal(space_is_enabled(fast, state, state % 4),
                         space_is_enabled(plain, state, state % 4));
        Edges ours = space_edges(fast, state), theirs = space_edges(plain, state);
        assert_int_equal(ours.count, theirs.count);
        if (ours.count > 0)
            assert_memory_equal(ours.items, theirs.items, ours.count * sizeof(Edge));
    }
}

TEST(random_models_have_the_same_states_in_the_same_order) {
    uint64_t edges = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Piece *piece = random_model(seed);
        Search search = {.net = piece->nets.items[0],
                         .store = store_new(piece->store),
                         .view = VIEW_ORDERS,
                         .effort = {.markings = 800}};
        FormulaTerm term = {(uint32_t)seed % 4, 1};
        Formula firing = {FORMULA_FIRING, .term_count = 1, .terms = &term};
        search.watched = seed % 3 == 0 ? &firing : NULL;
        Space *fast = space_explore(&search);
        search.never_pack = true;
        Space *plain = space_explore(&search);
        assert_same(fast, plain);
        edges += fast->edge_count;
        space_free(fast);
        space_free(plain);
        store_free(search.store);
        piece_free(piece);
    }
    assert_true(edges > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_models_have_the_same_states_in_the_same_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
