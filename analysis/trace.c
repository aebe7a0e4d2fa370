#include "analysis/trace.h"

#include "analysis/space/explorer.h"
#include "analysis/space/position.h"

void trace_free(Trace *trace) {
    VEC_FREE(trace->steps);
    VEC_FREE(trace->reached);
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
    Trace trace = {.exists = true, .view = space->search.view};
    bool sound = true;
    for (size_t i = 1; sound && i < states->count; i++) {
        size_t before = trace.steps.count;
        sound = add_edge(&trace, space, states->items[i - 1], states->items[i]);
        if (loop_from != NO_INDEX && i > loop_from)
            trace.loop_length += trace.steps.count - before;
    }
    // Without a fall from many, a loop that closes in the space can only gain tokens.
    trace.loop_grows = space->saturated && !space->inexact;
    if (!sound || !trace_replay(&trace, &space->search, NULL))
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
    Position position;
    State after;
    Stepper by_hand;
    bool taken;
} Replay;

static const char *kept(Trace *trace, Text *text) {
    const char *string = arena_format(&trace->arena, "%s", text_string(text));
    VEC_FREE(*text);
    return string;
}

static void describe_firing(Replay *replay, TraceFiring *firing, const Binding *binding) {
    const Binder *binder = &replay->position.stepper.binder;
    const Transition *transition = &binder->net->transitions[firing->transition];
    Text text = {0};
    binding_write(&text, transition, binding->slots);
    firing->binding = kept(replay->trace, &text);
    Budget budget = {.steps_left = EVAL_STEPS_MAX};
    Evaluator evaluator = {.store = binder->store, .budget = &budget};
    if (!transition->settings.emit ||
        !expr_eval(&evaluator, transition->settings.emit, binding->slots, &firing->emit))
        firing->emit = BLACK;
    firing->pattern = BLACK;
    for (size_t i = binding->taken.count; i-- > 0;)
        if (value_is(binding->taken.items[i].colour, VALUE_PATTERN))
            firing->pattern = binding->taken.items[i].colour;
}

// An outcome does not say how its firings were bound, so the round is made again by hand.
static bool describe_round(Replay *replay, const Move *move) {
    TraceStep *step = replay->step;
    State *state = &replay->after;
    state_assign(state, &replay->position.state);
    step->at = move->after->now;
    for (size_t i = 0; i < step->count; i++) {
        step->at = move->firings[i].at;
        step->round = move->firings[i].round;
        step->items[i].span = move->firings[i].span;
        if (!state_try(state, &replay->by_hand, step->items[i].transition))
            return false;
        describe_firing(replay, &step->items[i], &replay->by_hand.binder.binding);
    }
    state_end_round(state, &replay->by_hand);
    replay->by_hand.fired.count = replay->by_hand.touched.count = 0;
    replay->trace->end = move->after->now;
    return true;
}

static void describe_order(Replay *replay, const Move *move) {
    Rat at = replay->step->at = replay->trace->end;
    replay->trace->end = rat_add(at, move->after->net->rules.grid);
    replay->step->items->span = (Span){at, replay->trace->end};
    describe_firing(replay, replay->step->items, move->binding);
}

static bool take_if_wanted(void *context, const Move *move) {
    Replay *replay = context;
    const TraceStep *step = replay->step;
    if (move->choice != step->choice || move->fired.count != step->count)
        return true;
    for (size_t i = 0; i < step->count; i++)
        if (move->fired.items[i] != step->items[i].transition)
            return true;
    if (move->binding)
        describe_order(replay, move);
    replay->taken = move->binding || describe_round(replay, move);
    view_assign(replay->position.view, &replay->after, move->after);
    return false;
}

static bool take_steps(Replay *replay, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        replay->step = &replay->trace->steps.items[i];
        replay->taken = false;
        position_each_move(&replay->position, take_if_wanted, replay);
        if (!replay->taken)
            return false;
        view_assign(replay->position.view, &replay->position.state, &replay->after);
    }
    return true;
}

static bool take_loop(Replay *replay) {
    Trace *trace = replay->trace;
    const State *state = &replay->position.state;
    size_t places = state->net->place_count;
    int64_t *counts = memory_copied(state->present.counts, places, sizeof *counts);
    Bytes before = {0}, after = {0};
    view_encode(trace->view, state, &before);
    bool taken = take_steps(replay, trace->steps.count - trace->loop_length, trace->steps.count);
    view_encode(trace->view, state, &after);
    bool same = before.count == after.count && memcmp(before.items, after.items, after.count) == 0;
    trace->loop_grows &= !same;
    for (size_t p = 0; p < places; p++)
        trace->loop_grows &= state->present.counts[p] >= counts[p];
    free(counts);
    VEC_FREE(before);
    VEC_FREE(after);
    return taken && (same || trace->loop_grows);
}

static void write_tokens(Text *out, const Marking *marking, uint32_t place) {
    for (uint32_t i = 0; i < marking_run_count(marking, place); i++) {
        TokenRun run = marking_run(marking, place, i);
        text_add(out, i > 0 ? ", " : "");
        if (value_is_black(run.colour) || run.count > 1)
            text_format(out, "%lld%s", (long long)run.count, value_is_black(run.colour) ? "" : "*");
        text_add(out, value_is_numeric(run.colour) ? "#" : "");
        if (!value_is_black(run.colour))
            value_write(out, run.colour);
    }
}

static void describe_end(Trace *trace, const Marking *marking) {
    trace->reached.count = 0;
    for (uint32_t p = 0; p < marking->net->place_count; p++) {
        if (marking->counts[p] == 0)
            continue;
        Text text = {0};
        write_tokens(&text, marking, p);
        VEC_PUSH(trace->reached,
                 (TraceTokens){arena_format(&trace->arena, "%s", marking->net->places[p].name),
                               kept(trace, &text)});
    }
}

bool trace_replay(Trace *trace, const Search *search, Marking *reached) {
    Replay replay = {
        .trace = trace,
        .position = position_new(search),
        .after = state_initial(search->net),
        .by_hand.binder = {.net = search->net, .store = search->store, .exploring = true},
    };
    trace->end = replay.position.state.now;
    bool sound = trace->loop_length <= trace->steps.count &&
                 take_steps(&replay, 0, trace->steps.count - trace->loop_length) &&
                 take_loop(&replay);
    describe_end(trace, &replay.position.state.present);
    if (reached)
        marking_assign(reached, &replay.position.state.present);
    position_free(&replay.position);
    state_free(&replay.after);
    stepper_free(&replay.by_hand);
    return sound;
}
