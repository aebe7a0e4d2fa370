// Kept rules against a fixed point that is worked out the slow way, on a chain that knows nothing
// of controllers. The kept net must have just the branches that it allows, at their own odds.
#include "analysis/decide.h"
#include "dsl/load.h"
#include "engine/net/choice_graph.h"
#include "support/naive_chain.h"
#include "support/random_piece.h"
#include "support/unit.h"

#include <math.h>

enum { NETS = 900, STATES = 60, RULES = 2, IDLE = -1 };

enum { FIRING, MARKED, EMPTY };

// `firing(tN)`, `marked(pN)` or `empty(pN)`.
typedef struct {
    int kind;
    uint32_t node;
} TestAtom;

typedef struct {
    KeptRuleKind kind;
    TestAtom p, f;
    int bound; // in half cycles
} TestRule;

// A state, and for each rule the half cycles since it began to wait.
typedef struct {
    uint32_t state;
    int ages[RULES];
} AgedState;

typedef struct {
    uint32_t source, target;
    const NaiveStep *step; // NULL for a dead state staying as it is
    bool breaks, meets[RULES];
} AgedStep;

typedef struct {
    NaiveChain chain;
    TestRule rules[RULES];
    int rule_count;
    KeySet nodes;
    VEC(AgedStep) steps;
    bool *wins;
} Reference;

static Text text;

static void insist(bool truth, const char *what) {
    if (!truth)
        fail_msg("%s for\n%s", what, text.items);
}

static void write_atom(TestAtom atom) {
    static const char *const NAMES[] = {"firing(t", "marked(p", "empty(p"};
    text_format(&text, "%s%u)", NAMES[atom.kind], atom.node);
}

static TestRule write_rule(uint64_t *seed) {
    TestRule rule = {(KeptRuleKind)random_below(seed, KEEP_RESPONSE + 1),
                     {random_below(seed, 3), (uint32_t)random_below(seed, CONFLICT_PLACES)},
                     {random_below(seed, 3), (uint32_t)random_below(seed, CONFLICT_PLACES)},
                     random_below(seed, 8)};
    static const char *const OPENINGS[] = {"AG !", "AG<=%d/2 !", "AG EF ", "AF<=%d/2 ", "AG ("};
    text_add(&text, "!keep ");
    text_format(&text, OPENINGS[rule.kind], rule.bound);
    if (rule.kind == KEEP_RESPONSE) {
        write_atom(rule.p);
        text_format(&text, " -> AF<=%d/2 ", rule.bound);
    }
    write_atom(rule.f);
    text_add(&text, rule.kind == KEEP_RESPONSE ? ")\n" : "\n");
    return rule;
}

static bool atom_holds(TestAtom atom, const State *state, uint32_t fired) {
    if (atom.kind == FIRING)
        return fired >> atom.node & 1 || state_is_running(state, atom.node);
    return (state->present.counts[atom.node] > 0) == (atom.kind == MARKED);
}

// `later` is for the time just after an instant, which no bound that ends at the instant includes.
static void see(Reference *reference, AgedState *aged, uint32_t fired, bool later, AgedStep *step) {
    const State *state = naive_chain_state(&reference->chain, aged->state);
    for (int i = 0; i < reference->rule_count; i++) {
        const TestRule *rule = &reference->rules[i];
        int *age = &aged->ages[i];
        bool f = atom_holds(rule->f, state, fired),
             within = *age != IDLE && *age + later <= rule->bound;
        if (rule->kind == KEEP_ALWAYS)
            step->breaks |= f && !later;
        else if (rule->kind == KEEP_REACHABLE)
            step->meets[i] |= f && !later;
        else if (rule->kind == KEEP_AT_FIRST)
            step->breaks |= f && within;
        else if (f && within)
            *age = IDLE;
        else if (!f && *age == IDLE && rule->kind == KEEP_RESPONSE &&
                 atom_holds(rule->p, state, fired))
            *age = 0;
    }
}

static void let_pass(Reference *reference, AgedState *aged, int halves, AgedStep *step) {
    see(reference, aged, 0, true, step);
    for (int i = 0; i < reference->rule_count; i++)
        if (aged->ages[i] != IDLE && (aged->ages[i] += halves) > reference->rules[i].bound) {
            step->breaks |= reference->rules[i].kind != KEEP_AT_FIRST;
            aged->ages[i] = IDLE;
        }
}

static void add_step(Reference *reference, uint32_t source, const NaiveStep *naive) {
    AgedState aged;
    memcpy(&aged, reference->nodes.keys.items[source].bytes, sizeof aged);
    AgedStep step = {.source = source, .step = naive};
    int halves = naive ? (int)rat_mul(naive->duration, rat_int(2)).num : 1;
    if (!naive || naive->fired) {
        aged.state = naive ? naive->target : aged.state;
        see(reference, &aged, naive ? naive->fired : 0, false, &step);
    }
    if (halves > 0)
        let_pass(reference, &aged, halves, &step);
    if (naive && !naive->fired) {
        aged.state = naive->target;
        see(reference, &aged, 0, false, &step);
    }
    step.target = key_set_add(&reference->nodes, &aged, sizeof aged);
    VEC_PUSH(reference->steps, step);
}

// Returns whether the start breaks a rule.
static bool make_product(Reference *reference) {
    AgedState start = {0};
    AgedStep first = {0};
    for (int i = 0; i < RULES; i++) {
        KeptRuleKind kind = reference->rules[i].kind;
        start.ages[i] = kind == KEEP_AT_FIRST || kind == KEEP_DEADLINE ? 0 : IDLE;
    }
    see(reference, &start, 0, false, &first);
    key_set_add(&reference->nodes, &start, sizeof start);
    for (uint32_t node = 0; node < reference->nodes.keys.count; node++) {
        size_t before = reference->steps.count;
        VEC_EACH (step, reference->chain.steps)
            if (step->source == ((const AgedState *)reference->nodes.keys.items[node].bytes)->state)
                add_step(reference, node, step);
        if (reference->steps.count == before)
            add_step(reference, node, NULL);
    }
    return first.breaks;
}

static bool is_allowed(const Reference *reference, const AgedStep *step) {
    return !step->breaks && reference->wins[step->source] && reference->wins[step->target];
}

// Keeps the nodes that can take a step, or with a `goal` that can come to meet that rule.
static bool narrow(Reference *reference, int goal) {
    size_t count = reference->nodes.keys.count;
    bool *able = NEW(bool, count);
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (step, reference->steps)
            if (is_allowed(reference, step) && !able[step->source] &&
                (goal < 0 || step->meets[goal] || able[step->target]))
                grew = able[step->source] = true;
    }
    bool changed = memcmp(able, reference->wins, count) != 0;
    free(reference->wins);
    reference->wins = able;
    return changed;
}

static void find_winners(Reference *reference) {
    size_t count = reference->nodes.keys.count;
    reference->wins = memset(NEW(bool, count), true, count);
    for (bool changed = true; changed;) {
        changed = narrow(reference, -1);
        for (int i = 0; i < reference->rule_count; i++)
            changed |= reference->rules[i].kind == KEEP_REACHABLE && narrow(reference, i);
    }
}

static const AgedStep *step_like(const Reference *reference, uint32_t node, uint32_t fired,
                                 const State *after) {
    uint32_t target = naive_chain_find(&reference->chain, after);
    VEC_EACH (step, reference->steps)
        if (step->source == node && step->step && step->step->fired == fired &&
            step->step->target == target)
            return step;
    return NULL;
}

// Walks both graphs side by side. Returns whether the rules took any outcome away.
static bool compare_branches(const Reference *reference, const Piece *piece) {
    ChoiceGraph graph;
    choice_graph_open(&graph, piece->nets.items[0], piece->store, (Feeder){0}, NULL);
    while (!choice_graph_is_complete(&graph))
        assert_true(choice_graph_expand(&graph));
    KeySet pairs = {0};
    key_set_add(&pairs, &(Edge){0, 0}, sizeof(Edge));
    bool restricted = false;
    for (size_t i = 0; i < pairs.keys.count; i++) {
        Edge pair = *(const Edge *)pairs.keys.items[i].bytes;
        double allowed = 0, *chances = NEW(double, reference->steps.count);
        Edges branches = choice_graph_branches(&graph, pair.target);
        VEC_EACH (branch, branches) {
            const BranchLabel *label = choice_graph_label(&graph, branch->label);
            uint32_t fired = 0;
            for (uint32_t j = 0; j < label->fired_count; j++)
                fired |= 1U << label->fired[j];
            const AgedStep *step =
                step_like(reference, pair.label, fired, choice_graph_load(&graph, branch->target));
            insist(step && is_allowed(reference, step), "an unsafe outcome is allowed");
            chances[step - reference->steps.items] += choice_graph_chance(&graph, branch);
            key_set_add(&pairs, &(Edge){branch->target, step->target}, sizeof(Edge));
        }
        VEC_EACH (step, reference->steps)
            if (step->source == pair.label && step->step && is_allowed(reference, step))
                allowed += mpq_get_d(step->step->chance);
        VEC_EACH (step, reference->steps)
            if (step->source == pair.label && step->step && is_allowed(reference, step))
                insist(fabs(chances[step - reference->steps.items] -
                            mpq_get_d(step->step->chance) / allowed) < 1e-12,
                       "a safe outcome is missing, or has other odds");
        restricted |= allowed > 0 && allowed < 1 - 1e-9;
        free(chances);
    }
    key_set_free(&pairs);
    choice_graph_close(&graph);
    return restricted;
}

// A real performance must stay within the nodes that win, whichever of them it may be in.
static void follow_seed(const Reference *reference, Piece *piece, int64_t seed) {
    Net *net = piece->nets.items[0];
    net->rules.seed = seed;
    Driver driver;
    driver_open(&driver, net, piece->store, (Feeder){0});
    Cursor cursor = cursor_start(state_initial(net));
    size_t count = reference->nodes.keys.count;
    bool *possible = NEW(bool, count);
    possible[0] = true;
    for (int instant = 0; instant < 24 && rat_valid(cursor.next); instant++) {
        cursor_step(&cursor, &driver, &UNMETERED);
        uint32_t rounds = cursor.state.round - cursor.idle;
        for (uint32_t round = 0; round < rounds; round++) {
            uint32_t fired = 0;
            VEC_EACH (firing, driver.stepper.fired)
                fired |= (uint32_t)(firing->round == round) << firing->transition;
            bool *next = NEW(bool, count), any = false;
            VEC_EACH (step, reference->steps)
                if (possible[step->source] && step->step && step->step->fired == fired &&
                    is_allowed(reference, step))
                    any = next[step->target] = true;
            insist(any, "a performance takes an unsafe outcome");
            free(possible);
            possible = next;
        }
    }
    free(possible);
    cursor_free(&cursor);
    driver_close(&driver);
}

static void insist_checks_hold(const Piece *piece) {
    Store *store = store_new(piece->store);
    VEC_EACH (check, piece->checks) {
        Verdict verdict = decide(&(Question){
            .search = {.net = piece->nets.items[0], .store = store, .view = VIEW_PLAYED},
            .formula = check->formula});
        insist(verdict.answer == ANSWER_YES, "the checker does not find that a kept rule holds");
        verdict_free(&verdict);
    }
    store_free(store);
}

TEST(the_controller_is_safe_and_most_permissive) {
    int kept = 0, restricted = 0, refused = 0;
    for (uint64_t round = 0; round < NETS; round++) {
        uint64_t seed = round;
        text.count = 0;
        write_random_conflicts(&text, &seed);
        Piece *free_piece = piece_from(text_string(&text));
        Reference reference = {.rule_count = 1 + (random_below(&seed, 3) == 0)};
        if (naive_chain_make(&reference.chain, free_piece->nets.items[0], free_piece->store,
                             STATES)) {
            for (int i = 0; i < reference.rule_count; i++)
                reference.rules[i] = write_rule(&seed);
            bool broken = make_product(&reference);
            find_winners(&reference);
            Diagnostics diagnostics = {0};
            Piece *piece =
                load_piece(text_string(&text), text.count, (LoadOptions){0}, &diagnostics);
            insist((piece != NULL) == (reference.wins[0] && !broken),
                   "they differ on whether it can be kept");
            insist(piece || strstr(diagnostics.list.items[0].message, "cannot be kept"),
                   "another error");
            kept += piece != NULL;
            refused += !piece;
            if (piece && compare_branches(&reference, piece)) {
                restricted++;
                for (int64_t take = 0; take < 10; take++)
                    follow_seed(&reference, piece, take);
            }
            if (piece)
                insist_checks_hold(piece);
            piece_free(piece);
            diagnostics_free(&diagnostics);
        }
        naive_chain_free(&reference.chain);
        key_set_free(&reference.nodes);
        VEC_FREE(reference.steps);
        free(reference.wins);
        piece_free(free_piece);
    }
    print_message("%d kept, %d of them by a restriction; %d refused\n", kept, restricted, refused);
    assert_true(restricted > NETS / 12 && refused > NETS / 12);
}

TEST(allowed_outcomes_keep_their_relative_odds_in_a_performance) {
    Piece *piece = piece_from("!conflict random\n!grid 1\n!keep AG !firing(no)\na : 1\n"
                              "a -[ one ]-> a\na -[ three w=3 ]-> a\na -[ no w=6 ]-> a\n");
    Driver driver;
    driver_open(&driver, piece->nets.items[0], piece->store, (Feeder){0});
    Cursor cursor = cursor_start(state_initial(piece->nets.items[0]));
    int counts[3] = {0};
    for (int i = 0; i < 10000; i++) {
        cursor_step(&cursor, &driver, &UNMETERED);
        counts[driver.stepper.fired.items[0].transition]++;
    }
    assert_int_equal(counts[2], 0);
    assert_in_range(counts[0], 2500 - 170, 2500 + 170);
    cursor_free(&cursor);
    driver_close(&driver);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_controller_is_safe_and_most_permissive),
        cmocka_unit_test(allowed_outcomes_keep_their_relative_odds_in_a_performance),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    VEC_FREE(text);
    return failed;
}
