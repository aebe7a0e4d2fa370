// Surveys of random nets agree with what the naive checker's graph shows.
#include "analysis/decide.h"
#include "analysis/report.h"
#include "analysis/soundness.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { NAIVE_STATES = 200 };

static Text text;
#define AGREE(found, expected)                                                                     \
    do {                                                                                           \
        if ((long long)(found) != (long long)(expected))                                           \
            fail_msg("%s is %lld, not %lld, under %s of\n%s", #found, (long long)(found),          \
                     (long long)(expected), view_name(graph->view), text.items);                   \
    } while (0)

// For each state, which others it reaches by at least one edge, between `allowed` states.
static bool *closure(const NaiveGraph *graph, uint32_t without, uint32_t only_enabling) {
    size_t n = graph->nodes.count;
    bool *reaches = NEW(bool, n *n);
    Indices stack = {0};
    for (uint32_t from = 0; from < n; from++) {
        VEC_PUSH(stack, from);
        while (stack.count > 0) {
            const NaiveNode *node = &graph->nodes.items[stack.items[--stack.count]];
            VEC_EACH (edge, node->edges)
                if (!(edge->fired & without) && (node->enabled & only_enabling) == only_enabling &&
                    !reaches[from * n + edge->target]) {
                    reaches[from * n + edge->target] = true;
                    VEC_PUSH(stack, edge->target);
                }
        }
    }
    VEC_FREE(stack);
    return reaches;
}

static Fairness naive_fairness(const NaiveGraph *graph, uint32_t bit) {
    size_t n = graph->nodes.count;
    bool *anywhere = closure(graph, bit, 0), *while_enabled = closure(graph, bit, bit);
    Fairness fairness = FAIRNESS_IMPARTIAL;
    for (size_t s = 0; s < n; s++)
        if (anywhere[s * n + s])
            fairness = MIN_OF(fairness, while_enabled[s * n + s]              ? FAIRNESS_NONE
                                        : graph->nodes.items[s].enabled & bit ? FAIRNESS_JUST
                                                                              : FAIRNESS_FAIR);
    free(anywhere);
    free(while_enabled);
    return fairness;
}

static void compare_transitions(const NaiveGraph *graph, const SpaceReport *report,
                                const bool *reaches) {
    size_t n = graph->nodes.count;
    uint32_t live = UINT32_MAX, fires = 0;
    for (size_t from = n; from-- > 0;) {
        fires = 0;
        for (size_t s = 0; s < n; s++)
            VEC_EACH (edge, graph->nodes.items[s].edges)
                fires |= s == from || reaches[from * n + s] ? edge->fired : 0;
        live &= fires;
    }
    for (uint32_t t = 0; t < graph->net->transition_count; t++) {
        AGREE(report->transitions[t].fires, answer_of(fires >> t & 1));
        AGREE(report->transitions[t].live, answer_of(live >> t & 1));
        AGREE(report->transitions[t].fairness, naive_fairness(graph, 1U << t));
    }
}

static void compare_places(const NaiveGraph *graph, const SpaceReport *report) {
    for (uint32_t p = 0; p < graph->net->place_count; p++) {
        int64_t least = INT64_MAX, most = 0;
        VEC_EACH (node, graph->nodes) {
            least = MIN_OF(least, node->state.present.counts[p]);
            most = MAX_OF(most, node->state.present.counts[p]);
        }
        AGREE(report->places[p].exact && report->places[p].unbounded == ANSWER_NO, true);
        AGREE(report->places[p].least, least);
        AGREE(report->places[p].most, most);
    }
    VEC_EACH (bound, report->colours) {
        int64_t least = INT64_MAX, most = 0;
        VEC_EACH (node, graph->nodes) {
            int64_t count = marking_count_colour(&node->state.present, bound->place, bound->colour);
            least = MIN_OF(least, count);
            most = MAX_OF(most, count);
        }
        AGREE(bound->least, least);
        AGREE(bound->most, most);
    }
}

static void compare_counts(const NaiveGraph *graph, const SpaceReport *report,
                           const bool *reaches) {
    size_t n = graph->nodes.count, edges = 0, dead = 0, homes = 0;
    bool reversible = false;
    for (size_t s = 0; s < n; s++) {
        edges += graph->nodes.items[s].edges.count;
        dead += graph->nodes.items[s].edges.count == 0;
        bool home = true;
        for (size_t from = 0; from < n; from++)
            home &= from == s || reaches[from * n + s];
        homes += home;
        reversible |= home && s == 0;
    }
    AGREE(report->complete, true);
    AGREE(mpz_get_ui(report->markings), n);
    AGREE(mpz_get_ui(report->edges), edges);
    AGREE(report->can_die, answer_of(dead > 0));
    AGREE(report->reversible, answer_of(reversible));
    if (report->ends_counted || graph->view == VIEW_ORDERS) {
        AGREE(mpz_get_ui(report->dead_markings), dead);
        AGREE(mpz_get_ui(report->home_markings), homes);
    }
}

static void compare_soundness(const NaiveGraph *graph, const Search *search, const bool *reaches) {
    size_t n = graph->nodes.count, stranded = 0, leftover = 0;
    uint32_t fires = 0;
    for (size_t from = 0; from < n; from++) {
        const Marking *marking = &graph->nodes.items[from].state.present;
        bool ends = marking_is_final(marking), covers = !ends;
        for (uint32_t p = 0; p < graph->net->place_count; p++)
            covers &= marking->counts[p] >= graph->net->places[p].final_count;
        for (size_t s = 0; s < n; s++)
            ends |= reaches[from * n + s] && marking_is_final(&graph->nodes.items[s].state.present);
        stranded += !ends;
        leftover += covers;
        fires |= graph->nodes.items[from].enabled;
    }
    Soundness soundness = soundness_judge(search, 0);
    AGREE(soundness.can_end.count, stranded);
    AGREE(soundness.can_end.routes.count, MIN_OF(stranded, OFFENDERS_MAX));
    AGREE(soundness.ends_cleanly.count, leftover);
    AGREE(soundness.sound,
          answer_of(!stranded && !leftover && fires + 1 == 1U << graph->net->transition_count));
    soundness_free(&soundness);
}

static void compare_complete(const NaiveGraph *graph) {
    bool *reaches = closure(graph, 0, 0);
    for (int variant = 0; variant < 3; variant++) {
        ReportOptions options = {
            {graph->net, graph->store, graph->view, .never_pack = variant == 1},
            .forbidden = variant > 0 ? ~0U : 0};
        SpaceReport report = report_on_net(&options);
        compare_counts(graph, &report, reaches);
        compare_transitions(graph, &report, reaches);
        compare_places(graph, &report);
        report_free(&report);
        if (variant == 0 && graph->view == VIEW_ORDERS && graph->net->rules.has_final)
            compare_soundness(graph, &options.search, reaches);
    }
    free(reaches);
}

// From some of the states seen, a plain search finds each transition that is said to be live.
static void compare_liveness(const NaiveGraph *graph, const SpaceReport *report) {
    for (size_t s = 0; s < graph->nodes.count; s += graph->nodes.count / 4) {
        Space *space =
            space_new(&(Search){graph->net, graph->store, graph->view, .effort.markings = 1000000,
                                .start = &graph->nodes.items[s].state});
        for (uint32_t t = 0; t < graph->net->transition_count; t++)
            while (report->transitions[t].live == ANSWER_YES && !bits_has(space->fired, t))
                AGREE(space_grow(space), true);
        space_free(space);
    }
}

// Whatever is claimed of an endless space must fit the part of it that the naive checker saw.
static bool compare_partial(const NaiveGraph *graph) {
    SpaceReport report = report_on_net(&(ReportOptions){
        .search = {graph->net, graph->store, graph->view, .effort.markings = NAIVE_STATES / 2}});
    for (size_t s = 0; s < graph->nodes.count; s++) {
        const NaiveNode *node = &graph->nodes.items[s];
        for (uint32_t p = 0; p < graph->net->place_count; p++) {
            const PlaceFacts *facts = &report.places[p];
            AGREE(facts->most_exact && node->state.present.counts[p] > facts->most, false);
            AGREE(facts->exact && node->state.present.counts[p] < facts->least, false);
        }
        VEC_EACH (edge, node->edges)
            for (uint32_t t = 0; t < graph->net->transition_count; t++)
                AGREE((edge->fired >> t & 1) && report.transitions[t].fires == ANSWER_NO, false);
        bool expanded = node->depth + 1 < VEC_LAST(graph->nodes).depth;
        AGREE(expanded && node->edges.count == 0 && report.can_die == ANSWER_NO, false);
    }
    compare_liveness(graph, &report);
    bool infinite = report.infinite;
    report_free(&report);
    if (infinite) {
        Space *space = space_explore(
            &(Search){graph->net, graph->store, graph->view, .effort.markings = 2 * NAIVE_STATES});
        AGREE(space_is_complete(space), false);
        space_free(space);
    }
    return infinite;
}

static void compare_random_nets(View view, bool coloured, int count) {
    int complete = 0, infinite = 0;
    for (int seed = 0; seed < count * test_effort(); seed++) {
        text.count = 0;
        Piece *piece =
            coloured ? random_piece((uint64_t)seed, (RandomPieceOptions){.coloured = true}, &text)
                     : random_black_piece((uint64_t)seed, &text);
        NaiveGraph graph = naive_explore(piece, view, 0, NAIVE_STATES);
        if (graph.complete)
            compare_complete(&graph);
        else
            infinite += compare_partial(&graph);
        complete += graph.complete;
        naive_free(&graph);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(complete > count / 2);
    assert_true(coloured || infinite > 0);
}

TEST(black_nets_under_orders) {
    compare_random_nets(VIEW_ORDERS, false, 500);
}

TEST(black_nets_under_played) {
    compare_random_nets(VIEW_PLAYED, false, 300);
}

TEST(coloured_nets_under_orders) {
    compare_random_nets(VIEW_ORDERS, true, 150);
}

TEST(coloured_nets_under_played) {
    compare_random_nets(VIEW_PLAYED, true, 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(black_nets_under_orders), cmocka_unit_test(black_nets_under_played),
        cmocka_unit_test(coloured_nets_under_orders), cmocka_unit_test(coloured_nets_under_played)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
