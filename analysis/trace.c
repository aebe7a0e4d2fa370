#include "analysis/trace.h"

#include "analysis/space/position.h"
#include "engine/net/outputs.h"

void trace_free(Trace *trace) {
    VEC_FREE(trace->steps);
    marking_free(&trace->reached);
    arena_free(&trace->arena);
    *trace = (Trace){0};
}

TraceStep *trace_add_step(Trace *trace, size_t count, uint32_t choice) {
    VEC_PUSH(trace->steps, (TraceStep){.items = ARENA_NEW(&trace->arena, TraceFiring, count),
                                       .count = count,
                                       .choice = choice});
    return &VEC_LAST(trace->steps);
}

static bool add_edge(Trace *trace, Space *space, uint32_t source, uint32_t target) {
    Edges edges = space_edges(space, source);
    size_t index = 0;
    while (index < edges.count && edges.items[index].target != target)
        index++;
    if (index == edges.count)
        return false;
    Edge edge = edges.items[index];
    if (edge.label == SILENT)
        return true;
    uint32_t choice = space_choice(space, source, index);
    IndexSlice fired = space_fired(space, &edge);
    TraceStep *step = trace_add_step(trace, fired.count, choice);
    for (size_t i = 0; i < fired.count; i++)
        step->items[i].transition = fired.items[i];
    return true;
}

Trace trace_along(Space *space, const Indices *states, size_t loop_from) {
    if (space->is_joint)
        return joint_trace_along(space, states, loop_from);
    Trace trace = {.exists = true, .view = space->search.view};
    bool sound = true;
    for (size_t i = 1; sound && i < states->count; i++) {
        size_t before = trace.steps.count;
        sound = add_edge(&trace, space, states->items[i - 1], states->items[i]);
        if (loop_from != NO_INDEX && i > loop_from)
            trace.loop_length += trace.steps.count - before;
    }
    // Without a fall from many, a loop that closes in the space can only gain tokens.
    trace.loop_grows = space->abstracted && !space->inexact;
    if (!sound || !trace_replay(&trace, &space->search))
        trace_free(&trace);
    return trace;
}

Trace trace_to(Space *space, uint32_t state) {
    Indices route = space_route(space, state);
    Trace trace = trace_along(space, &route, NO_INDEX);
    VEC_FREE(route);
    return trace;
}

typedef struct {
    Trace *trace;
    TraceStep *step;
    NetPosition position;
    State after;
    Stepper by_hand;
    Bytes key;
    uint32_t round;
    bool taken;
} Replayer;

static Value evaluated(Store *store, const Expr *expr, const Binding *binding) {
    Budget budget = {.steps_left = EVAL_STEPS_MAX};
    Value value = BLACK;
    return expr && expr_eval(&(Evaluator){.store = store, .budget = &budget}, expr, binding->slots,
                             &value)
               ? value
               : BLACK;
}

// Under `orders` nothing works out the sound, so that is done here.
static void describe_firing(Trace *trace, TraceFiring *firing, Rat at, const Binder *binder,
                            const Binding *binding) {
    const Transition *transition = &binder->net->transitions[firing->transition];
    Text text = {0};
    binding_write(&text, transition, binding->slots);
    firing->binding = arena_format(&trace->arena, "%s", text_string(&text));
    VEC_FREE(text);
    firing->emit = evaluated(binder->store, transition->settings.emit, binding);
    firing->pattern = tokens_pattern(&binding->taken);
    Value duration = evaluated(binder->store, transition->settings.duration, binding);
    Value delay = evaluated(binder->store, transition->settings.delay, binding);
    Rat begin = rat_add(at, value_is(delay, VALUE_NUMBER) ? value_rat(delay) : RAT_ZERO);
    bool lasts = value_is(duration, VALUE_NUMBER) && duration.num > 0;
    firing->span =
        (Span){begin, rat_add(begin, lasts ? value_rat(duration) : binder->net->rules.grid)};
}

// An outcome does not say how its firings were bound.
bool trace_describe_round(Trace *trace, TraceFiring *firings, size_t count, Rat at, State *state,
                          Stepper *stepper) {
    size_t made = 0;
    for (; made < count && state_try(state, stepper, firings[made].transition); made++)
        describe_firing(trace, &firings[made], at, &stepper->binder, &stepper->binder.binding);
    state_end_round(state, stepper);
    stepper->fired.count = stepper->touched.count = 0;
    return made == count;
}

// A state's outcomes are numbered as they come at time 0, which is where decoding puts it.
static void move_to(Replayer *replay, const State *state) {
    replay->key.count = 0;
    view_encode(replay->position.view, state, &replay->key);
    view_decode(replay->position.view, &replay->position.state, replay->key.items);
}

static void let_pass(Replayer *replay, Rat time) {
    replay->trace->end = rat_add(replay->trace->end, time);
    replay->round = time.num == 0 ? replay->round + 1 : 0;
}

static bool take_if_wanted(void *context, const NetMove *move) {
    Replayer *replay = context;
    TraceStep *step = replay->step;
    if ((move->choice != step->choice && step->choice != ANY_OUTCOME) ||
        move->fired.count != step->count)
        return true;
    for (size_t i = 0; i < step->count; i++)
        if (move->fired.items[i] != step->items[i].transition)
            return true;
    step->choice = move->choice;
    state_assign(&replay->after, &replay->position.state);
    replay->taken = trace_describe_round(replay->trace, step->items, step->count, step->at,
                                         &replay->after, &replay->by_hand);
    let_pass(replay, move->after->now);
    state_assign(&replay->after, move->after);
    return false;
}

static bool take_round(Replayer *replay) {
    replay->taken = false;
    position_each_move(&replay->position, take_if_wanted, replay);
    if (replay->taken)
        move_to(replay, &replay->after);
    return replay->taken;
}

static bool take_firing(Replayer *replay) {
    const Net *net = replay->position.state.net;
    TraceStep *step = replay->step;
    if (step->count != 1 || step->items->transition >= net->transition_count)
        return false;
    const Binding *binding =
        position_binding(&replay->position, step->items->transition, step->choice);
    if (!binding)
        return false;
    describe_firing(replay->trace, step->items, step->at, &replay->position.stepper.binder,
                    binding);
    binding_apply(binding, &replay->position.state.present);
    let_pass(replay, net->rules.grid);
    return true;
}

static bool take_steps(Replayer *replay, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        replay->step = &replay->trace->steps.items[i];
        replay->step->at = replay->trace->end;
        replay->step->round = replay->round;
        if (!(replay->position.view == VIEW_PLAYED ? take_round : take_firing)(replay))
            return false;
    }
    return true;
}

// Where tokens come from outside, a loop need only come back to the same region.
static void centre_encoded(Replayer *replay, Bytes *key) {
    state_decode(&replay->after, key->items);
    position_centre(&replay->position, &replay->after);
    key->count = 0;
    state_encode(&replay->after, key);
}

static bool take_loop(Replayer *replay) {
    Trace *trace = replay->trace;
    const State *state = &replay->position.state;
    size_t places = state->net->place_count;
    int64_t *counts = memory_copied(state->present.counts, places, sizeof *counts);
    Bytes before = {0}, after = {0};
    view_encode(trace->view, state, &before);
    bool taken = take_steps(replay, trace->steps.count - trace->loop_length, trace->steps.count);
    view_encode(trace->view, state, &after);
    if (replay->position.met_region) {
        centre_encoded(replay, &before);
        centre_encoded(replay, &after);
    }
    bool same = VEC_EQUAL(before, after);
    trace->loop_grows &= !same;
    trace->loop_recolours &= !same;
    for (size_t p = 0; p < places; p++) {
        trace->loop_grows &= state->present.counts[p] >= counts[p];
        trace->loop_recolours &= state->present.counts[p] == counts[p];
    }
    free(counts);
    VEC_FREE(before);
    VEC_FREE(after);
    return taken && (same || trace->loop_grows || trace->loop_recolours);
}

bool trace_replay(Trace *trace, const Search *search) {
    if (trace->joint)
        return joint_trace_replay(trace, search);
    Replayer replay = {
        .trace = trace,
        .position = position_new(search),
        .after = state_initial(search->net),
        .by_hand.binder = {.net = search->net, .store = search->store, .exploring = true},
    };
    trace->end = replay.position.state.now;
    move_to(&replay, &replay.position.state);
    bool sound = trace->loop_length <= trace->steps.count &&
                 take_steps(&replay, 0, trace->steps.count - trace->loop_length) &&
                 take_loop(&replay);
    marking_free(&trace->reached);
    trace->reached = marking_empty(search->net);
    marking_assign(&trace->reached, &replay.position.state.present);
    position_free(&replay.position);
    state_free(&replay.after);
    stepper_free(&replay.by_hand);
    VEC_FREE(replay.key);
    return sound;
}
