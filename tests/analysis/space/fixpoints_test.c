// Paths that zigzag through the states' numbers defeat sweeping; the answers must be the same.
#include "analysis/space/fixpoints.h"
#include "analysis/space/space.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { STATES = 300, GRAPHS = 60 };

static Edge successors[STATES][2];
static Degree degrees[STATES];

static Expansion expand(Explorer *explorer) {
    explorer->space->count = STATES;
    return (Expansion){.degrees = degrees, .state_count = STATES};
}

static Edges edges(Explorer *explorer, uint32_t state) {
    (void)explorer;
    return (Edges){successors[state], degrees[state].listed};
}

static void free_explorer(Explorer *explorer) {
    free(explorer);
}

static Explorer *explorer_new(Space *space) {
    return memory_copied(&(Explorer){space, expand, edges, .free = free_explorer}, 1,
                         sizeof(Explorer));
}

// One path from state 0 through all the others in a random order, with perhaps a few more edges.
static uint32_t make_graph(uint64_t *seed, int more_edges) {
    uint32_t order[STATES] = {0};
    for (uint32_t i = 1; i < STATES; i++) {
        int other = 1 + random_below(seed, (int)i);
        order[i] = order[other];
        order[other] = i;
    }
    memset(degrees, 0, sizeof degrees);
    for (size_t i = 0; i + 1 < STATES; i++) {
        successors[order[i]][0].target = order[i + 1];
        degrees[order[i]] = (Degree){1, 1};
    }
    while (more_edges-- > 0) {
        uint32_t source = order[random_below(seed, STATES - 1)];
        successors[source][1].target = (uint32_t)random_below(seed, STATES);
        degrees[source] = (Degree){2, 2};
    }
    return order[STATES - 1];
}

// Whether each state has a path of STATES steps `within`, if `endless`, or one to the goal.
static void work_out(bool *holds, const Bits *within, uint32_t goal, bool endless, bool dead_stay) {
    memset(holds, endless, STATES);
    for (int round = 0; round <= STATES; round++)
        for (uint32_t state = 0; state < STATES; state++) {
            bool leads = dead_stay && degrees[state].listed == 0;
            for (uint32_t i = 0; i < degrees[state].listed; i++)
                leads |= holds[successors[state][i].target];
            holds[state] = state == goal || (leads && (!within || bits_has(within, state)));
        }
}

TEST(zigzags_get_the_plain_answers) {
    Piece *piece = piece_from("p : 1\n");
    for (int i = 0; i < GRAPHS; i++) {
        uint64_t seed = (uint64_t)i;
        uint32_t last = make_graph(&seed, i % 3);
        Space *space = space_explore(&(Search){piece->nets.items[0], .explorer_new = explorer_new});
        Bits *within = bits_new(STATES);
        uint32_t gap = i % 2 ? last : (uint32_t)random_below(&seed, STATES);
        for (uint32_t state = 0; state < STATES; state++)
            if (state != gap)
                bits_add(within, state);
        bool holds[STATES];
        for (int endless = 0; endless < 2; endless++) {
            uint32_t target = (uint32_t)random_below(&seed, STATES);
            Bits *goal = bits_new(STATES);
            bits_add(goal, target);
            assert_true((endless ? fixpoint_staying : fixpoint_reaching)(space, within, goal));
            work_out(holds, within, target, endless, endless);
            for (uint32_t state = 0; state < STATES; state++)
                assert_int_equal(bits_has(goal, state), holds[state]);
            free(goal);
        }
        work_out(holds, NULL, NO_INDEX, true, false);
        assert_int_equal(fixpoint_has_cycle(space), answer_of(holds[0]));
        free(within);
        space_free(space);
    }
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(zigzags_get_the_plain_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
