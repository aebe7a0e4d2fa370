// Signals, and the functions that scale them.
#include "engine/pattern/nodes/signals.h"

#include "engine/pattern/functions/function.h"

static Value build_range(const Checked *call) {
    require_numbers(call->maker, call->function, call->subject, NOWHERE);
    Value low = plain_of(call->arguments[0]), high = plain_of(call->arguments[1]);
    if (call->function->variant && value_is_numeric(low) && value_is_numeric(high) &&
        value_double(low) * value_double(high) <= 0)
        return maker_fail(call->maker, NOWHERE,
                          "`rangex` cannot reach or cross zero; use `range`, or a small number");
    return build_node(call);
}

static Value build_bipolar(const Checked *call) {
    return NODE(call->maker, RANGE, build_node(call), value_int(-1), value_int(1),
                value_int(false));
}

static Value build_range2(const Checked *call) {
    Checked unipolar = *call;
    require_numbers(call->maker, call->function, call->subject, NOWHERE);
    unipolar.subject = NODE(call->maker, RANGE, call->subject, value_number((Rat){1, 2}),
                            value_int(1), value_int(false));
    return build_node(&unipolar);
}

static Value build_quantise(const Checked *call) {
    Maker *maker = call->maker;
    require_numbers(maker, call->function, call->subject, NOWHERE);
    Value scaled = combined(maker, call->subject, call->arguments[0], ARITHMETIC_MUL);
    return combined(maker, NODE(maker, MAP, scaled, value_int(UNARY_ROUND)), call->arguments[0],
                    ARITHMETIC_DIV);
}

static Value build_follow(const Checked *call) {
    if (node_traits(call->subject) & TRAIT_CONTROLS)
        return maker_fail(call->maker, NOWHERE,
                          "`follow` goes on a control's signal, as in cutoff(sine.follow())");
    return build_node(call);
}

static Value build_knob(const Checked *call) {
    Value index = plain_of(call->arguments[0]);
    if (value_is_numeric(index) && (number_floor(index) < 0 || number_floor(index) >= KNOB_COUNT))
        return refuse_value(call->maker, call->function, "a number from 0 to 127", index,
                            argument_span(call, 0), NULL);
    return build_node(call);
}

static Value build_slider(const Checked *call) {
    return call->arguments[0];
}

// The variant says whether it is from -1..1 to 0..1.
static Value build_polarity(const Checked *call) {
    require_numbers(call->maker, call->function, call->subject, NOWHERE);
    return NODE(call->maker, RANGE, call->subject,
                call->function->variant ? value_number((Rat){1, 2}) : value_int(-1), value_int(1),
                value_int(false));
}

// clang-format off
#define WAVE(name, shape, help) \
    {{name}, "", "", build_node, help, "s(\"hh*8\").pan(" name ")", SUBJECT_NONE, NODE_WAVE, shape}
#define BIPOLAR(name, node, variant) \
    {{name "2"}, "", "", build_bipolar, "As " name ", from -1 to 1.", \
     "s(\"keys*8\").note(" name "2)", SUBJECT_NONE, node, variant}

static const Function functions[] = {
    WAVE("sine", WAVE_SINE, "A wave from 0 to 1 each cycle, rising from 0.5."),
    WAVE("cosine", WAVE_COSINE, "The same wave, falling from 1."),
    WAVE("saw", WAVE_SAW, "Rises from 0 to 1 each cycle."),
    WAVE("isaw", WAVE_ISAW, "Falls from 1 to 0 each cycle."),
    WAVE("tri", WAVE_TRI, "Rises from 0 to 1 and falls back each cycle."),
    WAVE("itri", WAVE_ITRI, "Falls from 1 to 0 and rises back each cycle."),
    WAVE("square", WAVE_SQUARE, "0 for half a cycle, then 1."),
    BIPOLAR("sine", NODE_WAVE, WAVE_SINE),
    BIPOLAR("cosine", NODE_WAVE, WAVE_COSINE),
    BIPOLAR("saw", NODE_WAVE, WAVE_SAW),
    BIPOLAR("tri", NODE_WAVE, WAVE_TRI),
    BIPOLAR("isaw", NODE_WAVE, WAVE_ISAW),
    BIPOLAR("itri", NODE_WAVE, WAVE_ITRI),
    BIPOLAR("square", NODE_WAVE, WAVE_SQUARE),
    BIPOLAR("rand", NODE_RAND, DICE_RAND),
    {{"cc"}, "n", "n", build_knob,
     "MIDI controller n, from 0 to 1; 0 until it is moved.",
     "s(\"hh*8\").cutoff(cc(74).rangex(200, 8000))", .subject = SUBJECT_NONE, .node = NODE_KNOB},
    {{"slider"}, "value, [low], [high], [step]", "n?nnn", build_slider,
     "Just the value: edit it while the piece plays, or use `cc` for a knob.",
     "s(\"hh*8\").cutoff(slider(800, 200, 4000))", .subject = SUBJECT_NONE},
    {{"range"}, "low, high", "mm", build_range,
     "Scales values from 0..1 to low..high.",
     "s(\"hh*8\").gain(sine.range(0.6, 1))", .node = NODE_RANGE},
    {{"rangex"}, "low, high", "mm", build_range,
     "As range, but exponential, which suits frequencies.",
     "s(\"hh*8\").cutoff(saw.rangex(200, 8000))", .node = NODE_RANGE, .variant = true},
    {{"range2"}, "low, high", "mm", build_range2,
     "Scales values from -1..1 to low..high.",
     "s(\"hh*8\").gain(sine2.range2(0.6, 1))", .node = NODE_RANGE},
    {{"follow"}, "", "", build_follow,
     "A control that is set to this goes on following it while its note sounds.",
     "s(\"saw\").cutoff(sine.fast(4).rangex(200, 2000).follow())", .node = NODE_FOLLOW},
    {{"toBipolar"}, "", "", build_polarity,
     "Scales values from 0..1 to -1..1.",
     "s(\"keys*8\").note(perlin.toBipolar())", .subject = SUBJECT_PATTERN},
    {{"fromBipolar"}, "", "", build_polarity,
     "Scales values from -1..1 to 0..1.",
     "s(\"hh*8\").pan(sine2.fromBipolar())", .variant = true},
    {{"quantise"}, "n", "n", build_quantise,
     "Rounds values to the nearest 1/n.",
     "s(\"hh*8\").speed(rand.range(1, 2).quantise(4))", .subject = SUBJECT_PATTERN},
};
// clang-format on

TOPIC(signals, "Signals", functions);
