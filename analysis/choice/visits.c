// States are eliminated one by one, as Grassmann, Taksar and Heyman do it: with no subtraction, so
// that even a very unlikely exit is weighed rightly. Where that would fill the chain with too many
// steps, Gauss-Seidel iteration takes over.
#include "analysis/choice/visits.h"

#include "engine/base/heap.h"

#include <math.h>

enum { ELIMINATED_STATES_MAX = 300000, ELIMINATION_STEPS_MAX = 40000000, ELIMINATION_COST = 8 };
// Iteration stops once this share of the mass is left, or two starts agree to within this.
#define RESIDUE_MAX 1e-13
#define DISAGREEMENT_MAX 1e-9

void markov_chain_free(MarkovChain *chain) {
    VEC_FREE(chain->steps);
    VEC_FREE(chain->ends);
    VEC_FREE(chain->exits);
}

#define STEPS_EACH(step, chain, state)                                                             \
    for (const MarkovStep *step =                                                                  \
             (chain)->steps.items + ((state) > 0 ? (chain)->ends.items[(state)-1] : 0);            \
         step < (chain)->steps.items + (chain)->ends.items[state]; step++)

static bool spend(SolverBudget *budget, size_t steps) {
    return (budget->steps_left -= (int64_t)steps) >= 0 && !effort_cancelled(budget->effort);
}

typedef VEC(MarkovStep) MarkovSteps;

typedef struct {
    MarkovSteps out; // once it is eliminated: the steps that then led in, each with its source
    Indices sources; // some may have been eliminated since
    uint32_t source_count;
    double exit, mass;
    bool gone;
} ChainState;

typedef struct {
    ChainState *states;
    uint32_t count;
    uint32_t *slot_of; // one more than where a state stands among the steps in hand, or 0
    Heap cheapest;
    Indices order;
    size_t work;
} Elimination;

// Markowitz's count: the most steps that eliminating it can add.
static Rat cost_of(const ChainState *state) {
    return rat_int((int64_t)state->source_count * (int64_t)state->out.count);
}

// A step back to the same state only adds to its visits, which dividing by its outflow does.
static void add_step(Elimination *work, uint32_t from, MarkovStep step) {
    MarkovSteps *out = &work->states[from].out;
    if (step.to == from)
        return;
    if (work->slot_of[step.to] > 0) {
        out->items[work->slot_of[step.to] - 1].chance += step.chance;
        return;
    }
    VEC_PUSH(*out, step);
    work->slot_of[step.to] = (uint32_t)out->count;
    VEC_PUSH(work->states[step.to].sources, from);
    work->states[step.to].source_count++;
}

static void clear_slots(Elimination *work, uint32_t state) {
    VEC_EACH (step, work->states[state].out)
        work->slot_of[step->to] = 0;
}

// Replaces the source's step to `gone` with steps to wherever that leads. Returns its chance.
static double bypass(Elimination *work, uint32_t source, uint32_t gone, double outflow) {
    ChainState *from = &work->states[source];
    const ChainState *through = &work->states[gone];
    size_t at = 0;
    while (from->out.items[at].to != gone)
        at++;
    double share = from->out.items[at].chance / outflow;
    from->out.items[at] = from->out.items[--from->out.count];
    for (uint32_t i = 0; i < from->out.count; i++)
        work->slot_of[from->out.items[i].to] = i + 1;
    VEC_EACH (step, through->out)
        add_step(work, source, (MarkovStep){step->to, share * step->chance});
    clear_slots(work, source);
    from->exit += share * through->exit;
    work->work += from->out.count + through->out.count;
    return share;
}

static void eliminate(Elimination *work, uint32_t index) {
    ChainState *state = &work->states[index];
    double outflow = state->exit;
    VEC_EACH (step, state->out)
        outflow += step->chance;
    state->gone = true;
    state->mass /= outflow;
    MarkovSteps in = {0};
    VEC_EACH (source, state->sources)
        if (!work->states[*source].gone) {
            VEC_PUSH(in, (MarkovStep){*source, bypass(work, *source, index, outflow)});
            heap_push(&work->cheapest, cost_of(&work->states[*source]), *source);
        }
    VEC_EACH (step, state->out) {
        ChainState *next = &work->states[step->to];
        next->mass += state->mass * step->chance;
        next->source_count--;
        heap_push(&work->cheapest, cost_of(next), step->to);
    }
    VEC_FREE(state->out);
    VEC_FREE(state->sources);
    state->out = in;
    VEC_PUSH(work->order, index);
}

static Elimination elimination_of(const MarkovChain *chain, const double *mass) {
    uint32_t count = (uint32_t)chain->ends.count;
    Elimination work = {NEW(ChainState, count), count, NEW(uint32_t, count), {0}, {0}, 0};
    for (uint32_t i = 0; i < count; i++) {
        work.states[i].exit = chain->exits.items[i];
        work.states[i].mass = mass ? mass[i] : 0;
        STEPS_EACH(step, chain, i)
        add_step(&work, i, *step);
        clear_slots(&work, i);
    }
    for (uint32_t i = 0; i < count; i++)
        heap_push(&work.cheapest, cost_of(&work.states[i]), i);
    return work;
}

static void elimination_free(Elimination *work) {
    for (uint32_t i = 0; i < work->count; i++) {
        VEC_FREE(work->states[i].out);
        VEC_FREE(work->states[i].sources);
    }
    free(work->states);
    free(work->slot_of);
    VEC_FREE(work->cheapest);
    VEC_FREE(work->order);
}

// With no `mass`, the last state is kept and the others are weighed against it. False if it would
// take too long, or the numbers are too far apart for doubles; `visits` is then untouched.
static bool solve_by_elimination(const MarkovChain *chain, const double *mass, double *visits,
                                 SolverBudget *budget) {
    if (budget->never_eliminate || chain->ends.count > ELIMINATED_STATES_MAX)
        return false;
    Elimination work = elimination_of(chain, mass);
    size_t wanted = work.count - !mass;
    while (work.order.count < wanted && work.work < ELIMINATION_STEPS_MAX) {
        HeapEntry entry = heap_pop(&work.cheapest);
        ChainState *state = &work.states[entry.item];
        if (!state->gone && rat_equal(entry.key, cost_of(state)))
            eliminate(&work, entry.item);
    }
    bool solved = spend(budget, ELIMINATION_COST * (work.work + chain->steps.count)) &&
                  work.order.count == wanted;
    for (uint32_t i = 0; !mass && i < work.count; i++)
        work.states[i].mass = !work.states[i].gone;
    for (size_t i = wanted; solved && i-- > 0;) {
        ChainState *state = &work.states[work.order.items[i]];
        VEC_EACH (step, state->out)
            state->mass += work.states[step->to].mass * step->chance;
        solved = state->mass < 1e290;
    }
    for (uint32_t i = 0; solved && i < work.count; i++)
        visits[i] = work.states[i].mass;
    elimination_free(&work);
    return solved;
}

// Iteration gives up early when, at its present pace, the budget would not be enough.
typedef struct {
    size_t sweeps;
    double error; // when it was last looked at
} Pace;

static bool can_afford_sweep(SolverBudget *budget, Pace *pace, size_t cost, double error,
                             double wanted) {
    enum { SWEEPS_BETWEEN_LOOKS = 16, COST_WORTH_SAVING = 1000000 };
    if (++pace->sweeps % SWEEPS_BETWEEN_LOOKS == 0 && cost > COST_WORTH_SAVING) {
        double looks_left = (double)budget->steps_left / (double)(cost * SWEEPS_BETWEEN_LOOKS);
        if (pace->error > 0 && error * pow(error / pace->error, 2 * looks_left) > wanted)
            return false;
        pace->error = error;
    }
    return spend(budget, cost);
}

// Moves the mass that waits at each state one step on, and counts it as visits there.
static double sweep(const MarkovChain *chain, double *waiting, double *visits) {
    for (uint32_t i = 0; i < chain->ends.count; i++) {
        double moved = waiting[i];
        if (moved == 0)
            continue;
        waiting[i] = 0;
        visits[i] += moved;
        STEPS_EACH(step, chain, i)
        waiting[step->to] += moved * step->chance;
    }
    double left = 0;
    for (uint32_t i = 0; i < chain->ends.count; i++)
        left += waiting[i];
    return left;
}

bool chain_visits(const MarkovChain *chain, double *mass, SolverBudget *budget) {
    if (solve_by_elimination(chain, mass, mass, budget))
        return true;
    size_t count = chain->ends.count;
    double *waiting = memory_copied(mass, count, sizeof *mass), total = 0;
    for (size_t i = 0; i < count; i++) {
        total += mass[i];
        mass[i] = 0;
    }
    Pace pace = {0};
    double left = 1;
    while (left > RESIDUE_MAX &&
           can_afford_sweep(budget, &pace, chain->steps.count + count, left, RESIDUE_MAX))
        left = sweep(chain, waiting, mass) / total;
    free(waiting);
    return left <= RESIDUE_MAX;
}

// One sweep of the long run. Some of the mass sits it out, or a chain with a period would never
// settle. Leaves the visits of that sweep, scaled to add up to 1.
static void sweep_lazily(const MarkovChain *chain, double *waiting, double *resting,
                         double *visits) {
    size_t count = chain->ends.count;
    for (size_t i = 0; i < count; i++) {
        resting[i] = waiting[i] / 8;
        visits[i] = 0;
    }
    double scale = 8 / (9 * sweep(chain, waiting, visits)), total = 0;
    for (size_t i = 0; i < count; i++) {
        waiting[i] = (waiting[i] + resting[i]) * scale;
        total += visits[i];
    }
    for (size_t i = 0; i < count; i++)
        visits[i] /= total;
}

// A chain that mixes slowly can look settled long before it is, so two starts far apart must agree.
bool chain_stationary(const MarkovChain *chain, double *visits, SolverBudget *budget) {
    if (solve_by_elimination(chain, NULL, visits, budget))
        return true;
    size_t count = chain->ends.count;
    double *room = NEW(double, 4 * count), *first = room, *second = room + count,
           *resting = room + 2 * count, *other = room + 3 * count;
    first[0] = 1;
    for (size_t i = 0; i < count; i++)
        second[i] = 1 / (double)count;
    Pace pace = {0};
    double *before = NEW(double, count), apart = 1;
    while (apart > DISAGREEMENT_MAX &&
           can_afford_sweep(budget, &pace, 2 * chain->steps.count + 4 * count, apart,
                            DISAGREEMENT_MAX)) {
        sweep_lazily(chain, first, resting, visits);
        sweep_lazily(chain, second, resting, other);
        apart = 0;
        for (size_t i = 0; i < count; i++) {
            apart += fabs(visits[i] - other[i]) + fabs(visits[i] - before[i]);
            before[i] = visits[i];
        }
    }
    free(before);
    free(room);
    return apart <= DISAGREEMENT_MAX;
}
