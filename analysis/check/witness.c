// A witness becomes a timed net: a chain of ticks, each of which cues the sounds of one step.
#include "analysis/check/witness.h"

#include "analysis/joint/witness.h"
#include "engine/net/builder.h"
#include "engine/pattern/functions.h"
#include "engine/piece/performance.h"

typedef struct {
    Verdict verdict;
    const Net *net;
    Text title;
    bool own_voices; // its formula is about them, or about several nets
} Witness;

static bool has_firings(const Trace *trace) {
    VEC_EACH (step, trace->steps)
        if (!step_is_empty(step))
            return true;
    return false;
}

// Keeps the verdict if it has something to hear, and its answer is the one wanted (unknown: any).
static bool try_question(Witness *witness, const CheckRequest *request, Store *store,
                         const Property *property, Answer wanted) {
    const Net *net = request->piece->nets.items[property->net];
    Search search = {net, store, property->view, .effort = request->effort};
    Verdict verdict = decide(
        &(Question){search, property->formula, .dead_states_end = property->dead_states_end});
    bool own_voices = formula_contains(property->formula, FORMULA_SOUNDS, FORMULA_ENDED) ||
                      formula_spans_nets(property->formula);
    // Among the piece's voices, a silence is something to hear.
    if (!(own_voices ? verdict.trace.exists : has_firings(&verdict.trace)) ||
        (wanted != ANSWER_UNKNOWN && verdict.answer != wanted)) {
        verdict_free(&verdict);
        return false;
    }
    *witness = (Witness){verdict, net, .own_voices = own_voices};
    text_format(&witness->title, "%s: %s %s, under %s", net->name,
                wanted == ANSWER_YES           ? "a way to"
                : verdict.answer == ANSWER_YES ? "an example of"
                                               : "a counterexample to",
                property->text, view_name(property->view));
    return true;
}

static bool find_witness(Witness *witness, const CheckRequest *request, Store *store) {
    VEC_EACH (property, request->properties)
        if ((!request->view_given || request->formulas || property->view == request->view) &&
            try_question(witness, request, store, property,
                         request->formulas ? ANSWER_UNKNOWN : ANSWER_NO))
            return true;
    View last = request->view_given ? request->view : VIEW_ORDERS;
    for (View view = request->view; view <= last && !request->formulas; view++)
        for (uint32_t net = 0; net < request->piece->nets.count; net++) {
            Property stuck = {.text = "get stuck", .net = net, view, &CAN_GET_STUCK};
            if (try_question(witness, request, store, &stuck, ANSWER_YES))
                return true;
        }
    return false;
}

typedef struct {
    Piece *piece;
    NetBuilder *builder;
    bool silent; // nothing in the witness makes a sound, so each transition gets a pitch
} WitnessChain;

static const Expr *constant(WitnessChain *chain, Value value) {
    Expr *expr = ARENA_NEW(&chain->piece->arena, Expr, 1);
    *expr = (Expr){.kind = EXPR_CONSTANT, .constant = store_adopt(chain->piece->store, value)};
    return expr;
}

static uint32_t place_named(WitnessChain *chain, const char *stem, size_t number) {
    return builder_place(chain->builder, arena_format(&chain->piece->arena, "%s.%zu", stem, number),
                         NOWHERE);
}

static uint32_t add_transition(WitnessChain *chain, const char *stem, uint32_t input,
                               Rat duration) {
    const char *name = arena_format(&chain->piece->arena, "%s.%u", stem,
                                    builder_peek(chain->builder)->transition_count);
    uint32_t transition = builder_transition(chain->builder, name, NOWHERE);
    builder_add_arc(chain->builder, transition, (Arc){ARC_INPUT, input, .weight = 1});
    if (duration.num > 0)
        builder_edit_settings(chain->builder, transition)->duration =
            constant(chain, value_number(duration));
    return transition;
}

// Three octaves of a pentatonic scale, so that any transitions sound well together.
static Value pitch_of(uint32_t transition) {
    static const uint32_t SCALE[] = {0, 2, 4, 7, 9};
    return value_int(48 + 12 * (transition / 5 % 3) + SCALE[transition % 5]);
}

static void add_sound(WitnessChain *chain, uint32_t cueing, const TraceFiring *firing, Rat at) {
    uint32_t cue = place_named(chain, "cue", builder_peek(chain->builder)->place_count);
    builder_add_arc(chain->builder, cueing,
                    (Arc){ARC_OUTPUT, cue, 1, .colour = constant(chain, firing->pattern)});
    uint32_t sound =
        add_transition(chain, "sound", cue, rat_sub(firing->span.end, firing->span.begin));
    Settings *settings = builder_edit_settings(chain->builder, sound);
    settings->overlap = true;
    settings->delay = constant(chain, value_number(rat_sub(firing->span.begin, at)));
    if (chain->silent || !value_is_black(firing->emit))
        settings->emit =
            constant(chain, chain->silent ? pitch_of(firing->transition) : firing->emit);
}

static Net *chain_net(Piece *piece, const Witness *witness) {
    const Trace *trace = &witness->verdict.trace;
    WitnessChain chain = {piece, builder_new(piece->store, "witness", NOWHERE), true};
    *builder_rules(chain.builder) =
        (NetRules){.timing = TIMING_TIMED, .grid = witness->net->rules.grid, .has_final = true};
    VEC_EACH (step, trace->steps)
        VEC_EACH (firing, *step)
            chain.silent &= value_is_black(firing->emit) && value_is_black(firing->pattern);
    builder_add_tokens(chain.builder, place_named(&chain, "step", 0), BLACK, 1);
    size_t count = trace->steps.count;
    for (size_t i = 0; i < count; i++) {
        const TraceStep *step = &trace->steps.items[i];
        uint32_t cueing = add_transition(&chain, "cue", place_named(&chain, "step", i), RAT_ZERO);
        VEC_EACH (firing, *step)
            add_sound(&chain, cueing, firing, step->at);
        uint32_t waiting = place_named(&chain, "wait", i);
        builder_add_arc(chain.builder, cueing, (Arc){ARC_OUTPUT, waiting, .weight = 1});
        Rat next_at = i + 1 < count ? step[1].at : trace->end;
        uint32_t tick = add_transition(&chain, "tick", waiting, rat_sub(next_at, step->at));
        size_t next = i + 1 < count ? i + 1 : count - trace->loop_length;
        if (next < count)
            builder_add_arc(chain.builder, tick,
                            (Arc){ARC_OUTPUT, place_named(&chain, "step", next), .weight = 1});
    }
    return builder_finish(chain.builder);
}

static Value call(Piece *piece, const char *name, const Value *subject, const Value *arguments,
                  size_t count) {
    Failure failure = {0};
    Value result = BLACK;
    if (!function_call(&(Call){piece->store, function_find(name), subject, arguments, count,
                               .failure = &failure},
                       &result))
        abort();
    return result;
}

static void make_only_voice(Piece *piece, Net *net, bool endless) {
    Value heard = net_value(piece->store, net, (uint32_t)piece->nets.count);
    VEC_PUSH(piece->nets, net);
    Value layers[] = {call(piece, "emits", &heard, NULL, 0),
                      call(piece, "unfold", &heard, NULL, 0)};
    piece->voices.count = 0;
    piece_drop_buses(piece);
    VEC_PUSH(piece->voices,
             (Voice){.name = "witness", .pattern = call(piece, "stack", NULL, layers, 2)});
    piece->end_net = endless ? NO_INDEX : (uint32_t)piece->nets.count - 1;
}

// A net that does nothing but end at that time.
static Net *timer_net(Piece *piece, Rat length) {
    WitnessChain chain = {piece, builder_new(piece->store, "witness", NOWHERE), true};
    *builder_rules(chain.builder) =
        (NetRules){.timing = TIMING_TIMED, .grid = length, .has_final = true};
    builder_add_tokens(chain.builder, place_named(&chain, "step", 0), BLACK, 1);
    add_transition(&chain, "tick", place_named(&chain, "step", 0), length);
    return builder_finish(chain.builder);
}

// The nets follow the witness, and the voices play on them as usual.
static void perform_with_own_voices(Piece *piece, Witness *witness, Store *store) {
    Trace *trace = &witness->verdict.trace;
    joint_trace_install(trace, &(Search){witness->net, store, .view = VIEW_PLAYED}, piece);
    // What starts at the last instant is part of the witness.
    Rat end = rat_add(trace->end, witness->net->rules.grid);
    Performance *performance = performance_new(piece);
    Rat own_end = performance_ended_by(performance, end, &(Budget){.steps_left = QUERY_STEPS_MAX});
    performance_free(performance);
    if (trace->loop_length > 0 || rat_valid(own_end))
        return;
    piece->end_net = (uint32_t)piece->nets.count;
    VEC_PUSH(piece->nets, timer_net(piece, end));
}

bool witness_make_audible(const CheckRequest *request, Text *title) {
    Piece *piece = request->piece;
    Store *store = store_new(piece->store);
    Witness witness = {0};
    bool found = find_witness(&witness, request, store);
    if (found && witness.own_voices)
        perform_with_own_voices(piece, &witness, store);
    else if (found)
        make_only_voice(piece, chain_net(piece, &witness), witness.verdict.trace.loop_length > 0);
    *title = witness.title;
    verdict_free(&witness.verdict);
    store_free(store);
    return found;
}
