#include "analysis/choice/odds_method.h"

#include "analysis/choice/odds_sampled.h"
#include "analysis/choice/odds_solved.h"
#include "analysis/choice/take.h"
#include "analysis/handover/fingerprint.h"
#include "engine/piece/performance.h"

#include <math.h>

// Each is a few seconds of work.
#define SOLVER_STEPS_MAX INT64_C(2000000000)
enum {
    SAMPLING_STEPS_MAX = 25000000,
    ONLY_TAKE_STEPS = 100000,
    GLANCE_STATES = 20000,
    SOLVED_STATES_MAX = 2000000
};

static void merge(Odds *whole, const Subnet *subnet, const Odds *own) {
    whole->states += own->states;
    for (uint32_t t = 0; t < subnet->net->transition_count; t++) {
        whole->fires[subnet->transitions[t]] = own->fires[t];
        whole->rates[subnet->transitions[t]] = own->rates ? own->endless * own->rates[t] : 0;
    }
}

// Subnets draw apart from each other. If one of them never stops, neither does the net, and the
// rest of the answer is theirs side by side.
static Odds solve_apart(const Subnets *subnets, const Store *store, Feeder feeder,
                        SolverBudget *budget, bool *too_large) {
    uint32_t count = subnets->whole->transition_count;
    Odds whole = {.mean = NAN, .fires = NEW(double, count), .rates = NEW(double, count)};
    for (size_t i = 0; i < subnets->count && !*too_large; i++) {
        Odds own = odds_solve(subnets->items[i].net, store, feeder, budget);
        *too_large = !own.known;
        if (own.known)
            merge(&whole, &subnets->items[i], &own);
        whole.known |= own.known && !rat_valid(own.shortest);
        odds_free(&own);
    }
    whole.known &= !*too_large;
    whole.endless = 1;
    return whole;
}

static Odds solve(const Piece *piece, uint32_t index, const Effort *effort) {
    const Net *net = piece->nets.items[index];
    Performance *performance = performance_new(piece);
    Feeder feeder = performance_feeder(performance, index);
    Effort limited = *effort;
    limited.markings = effort->markings > 0 ? effort->markings : SOLVED_STATES_MAX;
    SolverBudget budget = {.steps_left = SOLVER_STEPS_MAX, .effort = &limited};
    const Subnets *subnets = run_subnets(performance_run(performance, index));
    bool too_large = false;
    Odds odds = {0};
    // Whether a fed subnet has stopped for good depends on the others.
    if (subnets->count > 1 && !net_is_fed(net))
        odds = solve_apart(subnets, piece->store, feeder, &budget, &too_large);
    if (!odds.known && !too_large) {
        odds_free(&odds);
        odds = odds_solve(net, piece->store, feeder, &budget);
    }
    performance_free(performance);
    return odds;
}

Odds odds_if_solvable(const Piece *piece, uint32_t net, const Effort *effort) {
    return feeds_may_depend_on_seed(piece, net) ? (Odds){0} : solve(piece, net, effort);
}

Odds odds_of(const Piece *piece, uint32_t net, const Effort *effort) {
    assert(!piece->is_model);
    bool varies = piece->nets.items[net]->rules.conflict == CONFLICT_RANDOM ||
                  feeds_may_depend_on_seed(piece, net);
    // A net with one take may well stop before its feeds repeat, or never repeat itself.
    Effort glance = effort_at_most(*effort, GLANCE_STATES);
    Odds odds = odds_if_solvable(piece, net, varies ? effort : &glance), only = {0};
    if (!varies && !odds.known) {
        only = odds_of_only_take(piece, net, ONLY_TAKE_STEPS);
        if (!only.failure.failed && !(only.known && only.takes == 0)) {
            odds_free(&odds);
            odds = odds_if_solvable(piece, net, effort);
        }
    }
    if (odds.known) {
        odds_free(&only);
    } else {
        odds_free(&odds);
        odds = varies ? odds_sample(piece, net, SAMPLING_STEPS_MAX, effort) : only;
    }
    for (uint32_t t = 0; odds.rates && t < piece->nets.items[net]->transition_count; t++)
        odds.total_rate += odds.rates[t];
    return odds;
}
