// Looks for the goal along a few short walks, which remember nothing but their own steps. They can
// only find it, never rule it out. The same question always gets the same walks.
#include "analysis/reduce/problem.h"
#include "analysis/reduce/route.h"
#include "engine/base/hash.h"

// Together the walks take a few milliseconds, and look at each arc of a large net many times.
enum { WORK_LEAST = 1500000, WORK_AN_ARC = 100, LENGTH_LEAST = 64, CANDIDATES_COMPARED = 4 };

// Which of the waiting transitions is tried next.
typedef enum { WALK_OLDEST, WALK_GREEDY, WALK_ANY, WALK_NEWEST, WALK_COUNT } Heuristic;

typedef struct {
    const Problem *problem;
    int64_t *counts;
    int64_t *appeal; // of each transition: how it moves the places that the goal is about
    // A ring that holds every enabled transition, and some that no longer are.
    uint32_t *ring;
    size_t oldest, waiting;
    bool *in_ring;
    Indices fired;
    uint64_t random;
    int64_t work_left;
    size_t steps_left;
} RandomWalk;

static void weigh_appeal(RandomWalk *walker, const Formula *goal) {
    for (uint32_t i = 0; i < goal->term_count; i++)
        for (Role role = ROLE_RAISES; role <= ROLE_LOWERS; role++) {
            IndexSlice users = problem_users(walker->problem, goal->terms[i].index, role);
            VEC_EACH (t, users)
                walker->appeal[*t] += (goal->terms[i].factor > 0) == (role == ROLE_LOWERS) ? 1 : -1;
        }
    for (uint32_t i = 0; i < goal->operand_count; i++)
        weigh_appeal(walker, &goal->operands[i]);
}

static uint32_t *ring_at(const RandomWalk *walker, size_t position) {
    return &walker->ring[(walker->oldest + position) % walker->problem->transition_count];
}

static void offer(RandomWalk *walker, uint32_t transition) {
    walker->work_left--;
    if (!walker->in_ring[transition])
        *ring_at(walker, walker->waiting++) = transition;
    walker->in_ring[transition] = true;
}

static size_t random_position(RandomWalk *walker) {
    return hash_mix(0, walker->random++) % walker->waiting;
}

static size_t position_for(RandomWalk *walker, Heuristic heuristic) {
    if (heuristic == WALK_OLDEST)
        return 0;
    size_t best = random_position(walker);
    // Always taking the newest would go round one small loop for ever.
    if (heuristic == WALK_NEWEST && hash_mix(1, walker->random) % 8 > 0)
        return walker->waiting - 1;
    for (int i = 1; heuristic == WALK_GREEDY && i < CANDIDATES_COMPARED; i++) {
        size_t other = random_position(walker);
        if (walker->appeal[*ring_at(walker, other)] > walker->appeal[*ring_at(walker, best)])
            best = other;
    }
    return best;
}

// NO_INDEX if the marking is dead.
static uint32_t take_enabled(RandomWalk *walker, Heuristic heuristic) {
    while (walker->waiting > 0) {
        size_t position = position_for(walker, heuristic);
        uint32_t transition = *ring_at(walker, position);
        if (position == 0)
            walker->oldest++;
        else
            *ring_at(walker, position) = *ring_at(walker, walker->waiting - 1);
        walker->waiting--;
        walker->in_ring[transition] = false;
        walker->work_left -= 4;
        if (problem_enables(walker->problem, transition, walker->counts))
            return transition;
    }
    return NO_INDEX;
}

static void fire(RandomWalk *walker, uint32_t transition) {
    const Problem *problem = walker->problem;
    problem_fire(problem, transition, walker->counts);
    VEC_PUSH(walker->fired, transition);
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects)
        for (Role role = ROLE_RAISES; role <= ROLE_LOWERS; role++) {
            IndexSlice helped = problem_users(problem, effect->place,
                                              role == ROLE_RAISES ? ROLE_NEEDS : ROLE_SHUNS);
            for (size_t i = 0; effect_has_role(effect, role) && i < helped.count; i++)
                offer(walker, helped.items[i]);
        }
    offer(walker, transition);
}

static bool walk(RandomWalk *walker, Heuristic heuristic, size_t length) {
    const Problem *problem = walker->problem;
    int64_t goal_size = (int64_t)formula_size(problem->goal);
    memcpy(walker->counts, problem->initial, problem->place_count * sizeof *walker->counts);
    walker->fired.count = 0;
    walker->work_left -= 1 + problem->place_count;
    for (uint32_t t = 0; t < problem->transition_count; t++)
        if (problem_enables(problem, t, walker->counts))
            offer(walker, t);
    for (; walker->steps_left > 0 && walker->work_left > 0; walker->work_left -= goal_size / 8) {
        walker->steps_left--;
        uint32_t next = take_enabled(walker, heuristic);
        if (formula_holds_of(problem->goal, walker->counts, next == NO_INDEX))
            return true;
        if (next == NO_INDEX || walker->fired.count == length)
            break;
        fire(walker, next);
    }
    return false;
}

static uint64_t fire_and_hash(const Problem *problem, uint32_t transition, int64_t *counts,
                              uint64_t hash) {
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects) {
        int64_t *count = &counts[effect->place];
        hash ^= hash_mix(hash_mix(0, effect->place), (uint64_t)*count);
        *count = effect_applied(effect, *count);
        hash ^= hash_mix(hash_mix(0, effect->place), (uint64_t)*count);
    }
    return hash;
}

// From each marking, it goes on as the walk did when it was last there.
static Route without_detours(const Problem *problem, const Indices *fired) {
    int64_t *counts = problem_start(problem);
    size_t *last_visit = NEW(size_t, fired->count + 1);
    uint32_t *marking_at = NEW(uint32_t, fired->count + 1);
    KeySet markings = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i <= fired->count; i++) {
        marking_at[i] = key_set_add(&markings, &hash, sizeof hash);
        last_visit[marking_at[i]] = i;
        if (i < fired->count)
            hash = fire_and_hash(problem, fired->items[i], counts, hash);
    }
    Route route = {0};
    for (size_t i = last_visit[0]; i < fired->count; i = last_visit[marking_at[i + 1]])
        route_add(&route, fired->items[i], 0);
    key_set_free(&markings);
    free(counts);
    free(last_visit);
    free(marking_at);
    return route;
}

static bool find_goal(const Problem *problem, Verdict *verdict) {
    const Search *search = &problem->question->search;
    size_t transitions = problem->transition_count;
    size_t steps = search->effort.markings > 0 ? search->effort.markings : SIZE_MAX;
    RandomWalk walker = {
        .problem = problem,
        .counts = problem_start(problem),
        .appeal = NEW(int64_t, transitions),
        .ring = NEW(uint32_t, transitions),
        .in_ring = NEW(bool, transitions),
        .work_left = WORK_LEAST + WORK_AN_ARC * (int64_t)problem->effects.all.count,
        .steps_left = steps,
    };
    weigh_appeal(&walker, problem->goal);
    bool found = false;
    for (size_t i = 0, length = LENGTH_LEAST + 2 * transitions;
         !found && walker.work_left > 0 && walker.steps_left > 0 &&
         !effort_cancelled(&search->effort);
         i++, length = MIN_OF(length + length / 16, ROUTE_STEPS_MAX)) {
        walker.work_left -= (int64_t)transitions;
        found = walk(&walker, (Heuristic)(i % WALK_COUNT), length);
    }
    verdict->markings += steps - walker.steps_left;
    if (found) {
        Route route = without_detours(problem, &walker.fired);
        verdict->answer = problem->if_found;
        verdict_take_route(verdict, search, &route);
    }
    free(walker.counts);
    free(walker.appeal);
    free(walker.ring);
    free(walker.in_ring);
    VEC_FREE(walker.fired);
    return found;
}

// What the formula comes to in a dead marking, from which every path stays where it is.
static Formula at_death(Problem *problem, const Formula *formula) {
    FormulaKind kind = formula->kind;
    if ((kind == FORMULA_EX || kind == FORMULA_AX) && problem->question->dead_states_end)
        return formula_constant(kind == FORMULA_AX);
    if (kind >= FORMULA_EX)
        return at_death(problem, &formula->operands[formula->operand_count - 1]);
    Formula result = *formula,
            *operands = ARENA_NEW(&problem->arena, Formula, result.operand_count);
    for (uint32_t i = 0; i < result.operand_count; i++)
        operands[i] = at_death(problem, &formula->operands[i]);
    result.operands = operands;
    return result;
}

// One dead marking can settle `EF f` or `AG f` whatever `f` is: a stuck net fails `AG EF g`.
static void aim_at_telling_death(Problem *problem) {
    const Formula *formula = problem->formula;
    bool sought = formula->kind == FORMULA_EF;
    if (!sought && formula->kind != FORMULA_AG)
        return;
    Arena *arena = &problem->arena;
    Formula test = at_death(problem, formula);
    Formula both[] = {{.kind = FORMULA_DEAD},
                      formula_rewritten(&(Rewriter){.arena = arena}, &test, sought)};
    Formula goal = formula_over(arena, FORMULA_AND, both, COUNT_OF(both));
    problem->goal = arena_copy(arena, &goal, 1, sizeof goal);
    problem->if_found = answer_of(sought);
}

bool decide_by_walks(const Question *question, Verdict *verdict) {
    Problem problem;
    if (!problem_init(&problem, question))
        return false;
    if (!problem.goal)
        aim_at_telling_death(&problem);
    bool found = problem.goal && find_goal(&problem, verdict);
    problem_free(&problem);
    return found;
}
