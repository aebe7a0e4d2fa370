// The generalised sweep-line method. Markings are taken in the order of a progress measure, and
// forgotten once it has moved past them. A marking that is reached by a step backwards is kept for
// good and starts the next sweep, so every marking is visited whatever the measure is.
//
// It is an explorer of which only the state last expanded can be looked at.
#include "analysis/space/position.h"
#include "analysis/sweep/ancestry.h"
#include "analysis/sweep/measure.h"
#include "analysis/symmetry/quotient.h"

// The markings with one value of the measure.
typedef struct {
    int64_t progress;
    KeySet markings;
    Indices lineages; // of each
    size_t expanded;
} SweepLayer;

typedef struct {
    Explorer explorer;
    const Measure *measure;
    Quotient *quotient;      // for a net of black tokens; any other moves by `position`
    NetPosition position;    // at the state last expanded
    VEC(SweepLayer *) ahead; // the least progress last
    SweepLayer turned; // the markings reached backwards; those not `expanded` await the next sweep
    Ancestry ancestry;
    uint32_t lineage; // of the state last expanded
    size_t held, most_held, waiting, bytes;
    Bits *enabled;
    Bytes key;
    Degree degree;
} Sweep;

static size_t layer_bytes(const SweepLayer *layer) {
    return sizeof *layer + key_set_bytes(&layer->markings) +
           layer->lineages.capacity * sizeof(uint32_t);
}

static void layer_release(SweepLayer *layer) {
    key_set_free(&layer->markings);
    VEC_FREE(layer->lineages);
}

static SweepLayer *layer_for(Sweep *sweep, int64_t progress) {
    size_t low =
        FIRST_NOT_BEFORE(i, 0, sweep->ahead.count, sweep->ahead.items[i]->progress > progress);
    if (low < sweep->ahead.count && sweep->ahead.items[low]->progress == progress)
        return sweep->ahead.items[low];
    SweepLayer *layer = NEW(SweepLayer, 1);
    layer->progress = progress;
    sweep->bytes += layer_bytes(layer);
    VEC_PUSH(sweep->ahead, layer);
    SweepLayer **at = sweep->ahead.items + low;
    memmove((void *)(at + 1), (void *)at, (sweep->ahead.count - 1 - low) * sizeof(SweepLayer *));
    return *at = layer;
}

// Adds the marking in `key`, if it is new there. The caller then gives it a lineage.
static bool layer_add(Sweep *sweep, SweepLayer *layer) {
    size_t before = layer_bytes(layer);
    if (key_set_add(&layer->markings, sweep->key.items, sweep->key.count) < layer->lineages.count) {
        sweep->bytes += layer_bytes(layer) - before;
        return false;
    }
    VEC_PUSH(layer->lineages, NO_INDEX);
    sweep->bytes += layer_bytes(layer) - before;
    sweep->waiting++;
    sweep->held++;
    sweep->most_held = MAX_OF(sweep->most_held, sweep->held);
    return true;
}

static void reach(Sweep *sweep, const Marking *marking, RouteStep step) {
    sweep->key.count = 0;
    marking_encode(marking, &sweep->key);
    if (key_set_find(&sweep->turned.markings, sweep->key.items, sweep->key.count) != NO_INDEX)
        return;
    int64_t progress = measure_of_marking(sweep->measure, marking);
    bool backwards = sweep->ahead.count > 0 && progress < VEC_LAST(sweep->ahead)->progress;
    SweepLayer *layer = backwards ? &sweep->turned : layer_for(sweep, progress);
    if (layer_add(sweep, layer))
        VEC_LAST(layer->lineages) = ancestry_add(&sweep->ancestry, sweep->lineage, step);
}

static void start_next_sweep(Sweep *sweep) {
    SweepLayer *turned = &sweep->turned;
    Marking *marking = &sweep->position.state.present;
    for (; turned->expanded < turned->lineages.count; turned->expanded++) {
        const Key *key = &turned->markings.keys.items[turned->expanded];
        marking_decode(marking, (const uint8_t *)key->bytes);
        sweep->key.count = 0;
        VEC_APPEND(sweep->key, key->bytes, key->length);
        SweepLayer *layer = layer_for(sweep, measure_of_marking(sweep->measure, marking));
        layer_add(sweep, layer);
        VEC_LAST(layer->lineages) = turned->lineages.items[turned->expanded];
        sweep->waiting--;
    }
}

// Some marking must be waiting.
static void take_next_marking(Sweep *sweep) {
    SweepLayer *layer = VEC_LAST(sweep->ahead);
    if (layer->expanded == layer->lineages.count) {
        sweep->held -= layer->lineages.count;
        sweep->bytes -= layer_bytes(layer);
        layer_release(layer);
        free(layer);
        if (--sweep->ahead.count == 0)
            start_next_sweep(sweep);
        layer = VEC_LAST(sweep->ahead);
    }
    marking_decode(&sweep->position.state.present,
                   (const uint8_t *)layer->markings.keys.items[layer->expanded].bytes);
    ancestry_release(&sweep->ancestry, sweep->lineage);
    sweep->lineage = layer->lineages.items[layer->expanded++];
    sweep->waiting--;
}

static bool follow_move(void *context, const NetMove *move) {
    Sweep *sweep = context;
    bits_add(sweep->enabled, move->fired.items[0]);
    sweep->degree.counted++;
    reach(sweep, &move->after->present, (RouteStep){move->fired.items[0], move->choice});
    return true;
}

static bool follow_moves(Sweep *sweep) {
    const Marking *marking = &sweep->position.state.present;
    sweep->degree.counted = 0;
    if (!sweep->quotient) {
        memset(sweep->enabled, 0, bits_words(marking->net->transition_count) * sizeof(Bits));
        return position_each_move(&sweep->position, follow_move, sweep);
    }
    IndexSlice transitions = quotient_transitions(sweep->quotient, marking);
    VEC_EACH (t, transitions)
        reach(sweep, quotient_next(sweep->quotient, marking, *t), (RouteStep){*t, 0});
    sweep->degree.counted = (uint32_t)sweep->quotient->enabled.count;
    return true;
}

static Expansion expand(Explorer *explorer) {
    Sweep *sweep = (Sweep *)explorer;
    Space *space = explorer->space;
    take_next_marking(sweep);
    if (!follow_moves(sweep)) {
        space->failure = sweep->position.stepper.binder.budget.failure;
        space->stop = STOP_FAILED;
        return (Expansion){0};
    }
    space->count = space->expanded + 1 + sweep->waiting;
    space->dead.count = 0;
    if (space->count > space_state_limit(space))
        space->stop = STOP_BUDGET;
    space_affords(space, sweep->bytes + ancestry_bytes(&sweep->ancestry) +
                             store_bytes(space->search.store));
    return (Expansion){&sweep->degree, 1, {0}};
}

static const Marking *marking(Explorer *explorer, uint32_t state) {
    (void)state;
    return &((Sweep *)explorer)->position.state.present;
}

static bool is_enabled(Explorer *explorer, uint32_t state, uint32_t transition) {
    (void)state;
    return bits_has(((Sweep *)explorer)->enabled, transition);
}

static void release_sweep(Explorer *explorer) {
    Sweep *sweep = (Sweep *)explorer;
    VEC_EACH (layer, sweep->ahead) {
        layer_release(*layer);
        free(*layer);
    }
    VEC_FREE(sweep->ahead);
    layer_release(&sweep->turned);
    position_free(&sweep->position);
    ancestry_free(&sweep->ancestry);
    free(sweep->enabled);
    VEC_FREE(sweep->key);
}

static Explorer *start_sweep(Space *space) {
    Sweep *sweep = space->search.explorer_context;
    sweep->explorer =
        (Explorer){space, expand, NULL, marking, NULL, is_enabled, .free = release_sweep};
    sweep->position = position_new(&space->search);
    sweep->enabled = bits_new(space->search.net->transition_count);
    sweep->lineage = NO_INDEX;
    reach(sweep, sweep->quotient ? quotient_start(sweep->quotient) : marking(&sweep->explorer, 0),
          (RouteStep){0});
    return &sweep->explorer;
}

static void sweep_for(const Question *question, Reach goal, Quotient *quotient, Verdict *verdict) {
    Sweep sweep = {.measure = question->measure, .quotient = quotient};
    Search search = {
        question->search.net,    question->search.store,      VIEW_ORDERS,
        question->search.effort, .explorer_new = start_sweep, .explorer_context = &sweep};
    Space *space = space_new(&search);
    bool found = false;
    while (!found && space_grow(space) && space->stop != STOP_FAILED)
        found =
            space_holds(space, (uint32_t)space->expanded - 1, goal.test) == answer_of(goal.truth);
    verdict->markings += space->count;
    verdict->most_held = sweep.most_held;
    verdict->used |= REDUCE_SWEEP | (quotient ? quotient->used : 0);
    if (found) {
        Route route = ancestry_route(&sweep.ancestry, sweep.lineage);
        if (quotient)
            quotient_lift(quotient, &route);
        verdict->answer = goal.if_found;
        verdict_take_route(verdict, &question->search, &route);
    } else if (space_is_complete(space)) {
        verdict->answer = answer_not(goal.if_found);
    } else {
        verdict->reason = stop_reason(space->stop);
        verdict->failure = space->failure;
    }
    space_free(space);
}

bool decide_by_sweep(const Question *question, Verdict *verdict) {
    Reach goal = reach_of(question->formula);
    if (!measure_in(question) || !goal.test || !question_is_reducible(question) ||
        net_has_open_place(question->search.net))
        return false;
    if (!(question->forbidden & REDUCE_UNFOLDING) && decide_by_unfolding(question, verdict))
        return true;
    Problem problem;
    if (!problem_init(&problem, question)) {
        sweep_for(question, goal, NULL, verdict);
        return true;
    }
    Quotient quotient = quotient_new(&problem);
    sweep_for(question, (Reach){problem.goal, true, problem.if_found}, &quotient, verdict);
    quotient_free(&quotient);
    problem_free(&problem);
    return true;
}
