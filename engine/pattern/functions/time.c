// Functions that move, stretch and repeat time.
#include "engine/pattern/functions/function.h"

// The variant says whether the pattern is sped up first, as for `outside`.
static Value build_inside(const Checked *call) {
    Maker *maker = call->maker;
    NodeOp there = call->function->variant ? NODE_FAST : NODE_SLOW;
    NodeOp back = call->function->variant ? NODE_SLOW : NODE_FAST;
    Value factor = variable_for(call, 0);
    Value changed =
        transformed(call, 1, node_make(maker, there, (Value[]){call->subject, factor}, 2));
    return with_variable(call, 0, factor, node_make(maker, back, (Value[]){changed, factor}, 2));
}

static Value build_swing(const Checked *call) {
    Maker *maker = call->maker;
    size_t last = call->count - 1;
    Value amount = last > 0 ? call->arguments[0] : value_number((Rat){1, 3});
    Value slices = variable_for(call, last), slice = NODE(maker, SLOW, call->subject, slices);
    Value swung = NODE(maker, WITHIN, slice, value_number((Rat){1, 2}), value_int(1),
                       NODE(maker, LATE, slice, amount));
    return with_variable(call, last, slices, NODE(maker, FAST, swung, slices));
}

static Value build_fast_gap(const Checked *call) {
    Maker *maker = call->maker;
    Value factor = variable_for(call, 0);
    Value share = combined(maker, value_int(1),
                           combined(maker, factor, value_int(1), ARITHMETIC_MAX), ARITHMETIC_DIV);
    return with_variable(call, 0, factor,
                         NODE(maker, COMPRESS, call->subject, value_int(0), share));
}

static Value build_trunc(const Checked *call) {
    Maker *maker = call->maker;
    Value share = variable_for(call, 0);
    Value start = NODE(maker, ZOOM, call->subject, value_int(0), share);
    return with_variable(call, 0, share, NODE(maker, COMPRESS, start, value_int(0), share));
}

static Value build_press(const Checked *call) {
    return NODE(call->maker, PRESS, call->subject, value_number((Rat){1, 2}));
}

static Value build_brak(const Checked *call) {
    Maker *maker = call->maker;
    Value squashed =
        NODE(maker, COMPRESS, call->subject, value_number((Rat){1, 4}), value_number((Rat){3, 4}));
    return NODE(maker, EVERY, call->subject, value_int(2), squashed, value_int(1));
}

static Value build_euclid(const Checked *call) {
    return NODE(call->maker, EUCLID, call->subject, call->arguments[0], call->arguments[1],
                call->count > 2 ? call->arguments[2] : value_int(0),
                value_bool(call->function->variant));
}

static Value build_euclid_full(const Checked *call) {
    Value layers[] = {call->subject, call->arguments[2]};
    for (int rests = 0; rests < 2; rests++)
        layers[rests] = NODE(call->maker, EUCLID, layers[rests], call->arguments[0],
                             call->arguments[1], value_int(0), value_bool(rests));
    return node_make(call->maker, NODE_STACK, layers, COUNT_OF(layers));
}

static Value build_euclid_legato(const Checked *call) {
    return NODE(call->maker, STRUCT,
                NODE(call->maker, PULSES, call->arguments[0], call->arguments[1]), call->subject);
}

static Value build_rot(const Checked *call) {
    return NODE(call->maker, ROT, rhythm_of(call, call->subject, NOWHERE), call->arguments[0]);
}

static Value build_loop_first(const Checked *call) {
    return NODE(call->maker, RIBBON, call->subject, value_int(0), value_int(1));
}

static Value build_restart(const Checked *call) {
    return NODE(call->maker, RESTART, rhythm_of(call, call->arguments[0], argument_span(call, 0)),
                call->subject, value_bool(call->function->variant));
}

static Value build_bite(const Checked *call) {
    return NODE(call->maker, BITE, rhythm_of(call, call->arguments[1], argument_span(call, 1)),
                call->subject, call->arguments[0]);
}

static Value build_focus(const Checked *call) {
    Maker *maker = call->maker;
    Value from = variable_for(call, 0);
    Value cycle = is_plain(from) ? value_int(number_floor(from))
                                 : NODE(maker, MAP, from, value_int(UNARY_FLOOR));
    Value slowed = NODE(maker, SLOW, NODE(maker, EARLY, call->subject, cycle),
                        combined(maker, call->arguments[1], from, ARITHMETIC_SUB));
    return with_variable(call, 0, from, NODE(maker, LATE, slowed, from));
}

static Value build_cpm(const Checked *call) {
    enum { SECONDS_A_MINUTE = 60 };
    return NODE(
        call->maker, FAST, call->subject,
        combined(call->maker, call->arguments[0], value_int(SECONDS_A_MINUTE), ARITHMETIC_DIV));
}

static Value build_euclid_legato_rot(const Checked *call) {
    return NODE(call->maker, LATE, build_euclid_legato(call),
                combined(call->maker, call->arguments[2], call->arguments[1], ARITHMETIC_DIV));
}

// The function's node makes a rhythm of the arguments.
static Value build_on_rhythm(const Checked *call) {
    return NODE(call->maker, STRUCT,
                node_make(call->maker, call->function->node, call->arguments, call->count),
                call->subject);
}

static Value build_morph(const Checked *call) {
    for (size_t i = 0; i < 2; i++)
        if (!value_is(call->arguments[i], VALUE_TUPLE) &&
            !value_is(call->arguments[i], VALUE_PATTERN))
            refuse_value(call->maker, call->function, "a tuple of 1s and 0s", call->arguments[i],
                         argument_span(call, i), NULL);
    return node_make(call->maker, NODE_MORPH, call->arguments, call->count);
}

// clang-format off
static const Function functions[] = {
    {{"fast", "density"}, "factor", "n", build_node,
     "Speeds the pattern up; a negative factor also reverses it.",
     "s(\"bd sd\").fast(\"<1 2>\")", .node = NODE_FAST},
    {{"slow", "sparsity"}, "factor", "n", build_node,
     "Slows the pattern down.",
     "s(\"bd sd hh cp\").slow(2)", .node = NODE_SLOW},
    {{"cpm"}, "n", "n", build_cpm,
     "The same as fast(n/60): n cycles a minute under `!cps 1`. To set the tempo, write `!cps`.",
     "s(\"bd sd\").cpm(90)", .subject = SUBJECT_PATTERN},
    {{"early", "rotL"}, "cycles", "n", build_node,
     "Moves the pattern earlier.",
     "s(\"bd sd\").early(1/4)", .node = NODE_EARLY},
    {{"late", "rotR"}, "cycles", "n", build_node,
     "Moves the pattern later.",
     "s(\"hh*4\").late(1/8)", .node = NODE_LATE},
    {{"rev"}, "", "", build_node,
     "Reverses each cycle.",
     "note(\"0 4 7\").rev()", .node = NODE_REV},
    {{"palindrome"}, "", "", build_node,
     "Plays each cycle forwards and then backwards.",
     "note(\"0 4 7\").palindrome()", .node = NODE_PALINDROME},
    {{"iter"}, "n", "n", build_node,
     "Starts each cycle 1/n further into the pattern.",
     "note(\"0 2 4 7\").iter(4)", .node = NODE_ITER},
    {{"iterBack"}, "n", "n", build_node,
     "Starts each cycle 1/n further back.",
     "note(\"0 2 4 7\").iterBack(4)", .node = NODE_ITER, .variant = true},
    {{"repeatCycles"}, "n", "n", build_node,
     "Plays each cycle n times.",
     "note(irand(12).segment(4)).repeatCycles(2)", .node = NODE_REPEAT_CYCLES},
    {{"ply"}, "n", "n", build_node,
     "Repeats each event n times within its own length.",
     "s(\"bd sd\").ply(\"<2 3>\")", .node = NODE_PLY},
    {{"rot"}, "n", "n", build_rot,
     "Keeps each cycle's rhythm, and turns its values n places to the left.",
     "note(\"0 ~ 4 7\").rot(\"<0 1 2>\")", .subject = SUBJECT_PATTERN},
    {{"zoom"}, "from, to", "nn", build_node,
     "Stretches a part of each cycle to fill it.",
     "note(\"0 2 4 7\").zoom(1/4, 3/4)", .node = NODE_ZOOM},
    {{"compress"}, "from, to", "nn", build_node,
     "Squeezes each cycle into a part of it.",
     "s(\"bd sd\").compress(1/4, 3/4)", .node = NODE_COMPRESS},
    {{"focus"}, "from, to", "nn", build_focus,
     "As compress, but the pattern goes on at that speed outside the part.",
     "s(\"bd hh sd hh\").focus(1/4, 3/4)", .subject = SUBJECT_PATTERN},
    {{"fastGap"}, "factor", "n", build_fast_gap,
     "Speeds each cycle up, and rests until the next.",
     "s(\"bd sd\").fastGap(2)", .subject = SUBJECT_PATTERN},
    {{"trunc"}, "share", "n", build_trunc,
     "Plays only the start of each cycle.",
     "s(\"hh*8\").trunc(3/4)", .subject = SUBJECT_PATTERN},
    {{"linger"}, "share", "n", build_node,
     "Loops the start of the cycle, or its end if the share is negative.",
     "note(\"0 2 4 7\").linger(1/2)", .node = NODE_LINGER},
    {{"ribbon", "rib"}, "start, cycles", "nn", build_node,
     "Loops so many cycles, cut from the pattern at a start.",
     "note(irand(12).segment(8)).ribbon(5, 2)", .node = NODE_RIBBON},
    {{"loopFirst"}, "", "", build_loop_first,
     "Loops the pattern's first cycle.",
     "s(\"hh*16?\").loopFirst()", .subject = SUBJECT_PATTERN},
    {{"restart"}, "triggers", "b", build_restart,
     "Plays the pattern from its cycle 0 during each trigger.",
     "note(\"<0 2 4 7>\").restart(\"<1@3>\")", .subject = SUBJECT_PATTERN},
    {{"reset"}, "triggers", "b", build_restart,
     "Plays the pattern from the start of the current cycle during each trigger.",
     "s(\"bd sd hh cp\").reset(\"1@3 1\")", .variant = true},
    {{"bite"}, "n, slices", "nn", build_bite,
     "Cuts each cycle into n slices, and plays those numbered.",
     "note(\"0 .. 7\").bite(4, \"3 0*2 1\")", .subject = SUBJECT_PATTERN},
    {{"inside"}, "factor, transform", "nf", build_inside,
     "Applies a transform as if a cycle were so many times shorter.",
     "note(\"0 .. 7\").inside(2, rev)", .subject = SUBJECT_PATTERN},
    {{"outside"}, "factor, transform", "nf", build_inside,
     "Applies a transform as if a cycle were so many times longer.",
     "note(\"<0 2 4 7>\").outside(4, rev)", .variant = true},
    {{"swingBy"}, "amount, n", "nn", build_swing,
     "Cuts the cycle into n slices, and delays the second half of each by a share of a slice.",
     "s(\"hh*8\").swingBy(1/6, 4)", .subject = SUBJECT_PATTERN},
    {{"swing"}, "n", "n", build_swing,
     "The same as swingBy(1/3, n).",
     "s(\"hh*8\").swing(4)", .subject = SUBJECT_PATTERN},
    {{"press"}, "", "", build_press,
     "Starts each event halfway through its length.",
     "s(\"bd sd\").press()", .subject = SUBJECT_PATTERN},
    {{"pressBy"}, "share", "n", build_node,
     "Starts each event a share of its length late.",
     "s(\"bd sd\").pressBy(1/4)", .node = NODE_PRESS},
    {{"brak"}, "", "", build_brak,
     "Squeezes every other cycle into its middle half.",
     "s(\"bd sd\").brak()", .subject = SUBJECT_PATTERN},
    {{"euclid"}, "pulses, steps", "nn", build_euclid,
     "Plays the pattern in each of some pulses, spread evenly over steps.",
     "s(\"bd\").euclid(3, 8)", .subject = SUBJECT_PATTERN},
    {{"euclidRot", "euclidOff"}, "pulses, steps, rotation", "nnn", build_euclid,
     "As euclid, turned some steps to the left.",
     "s(\"cp\").euclidRot(3, 8, 2)", .subject = SUBJECT_PATTERN},
    {{"euclidFull"}, "pulses, steps, other", "nnp", build_euclid_full,
     "As euclid, with another pattern on the other steps.",
     "s(\"bd\").euclidFull(3, 8, s(\"hh\"))", .subject = SUBJECT_PATTERN},
    {{"euclidLegato"}, "pulses, steps", "nn", build_euclid_legato,
     "Reads the pattern at each pulse, and holds it until the next.",
     "note(\"0 7\").euclidLegato(3, 8)", .subject = SUBJECT_PATTERN},
    {{"euclidInv"}, "pulses, steps", "nn", build_euclid,
     "Plays on the steps that euclid leaves out.",
     "s(\"hh\").euclidInv(3, 8)", .variant = true},
    {{"euclidLegatoRot"}, "pulses, steps, rotation", "nnn", build_euclid_legato_rot,
     "As euclidLegato, so many steps later.",
     "note(\"0\").euclidLegatoRot(3, 8, 2)", .subject = SUBJECT_PATTERN},
    {{"euclidish", "eish"}, "pulses, steps, evenness", "nnn", build_on_rhythm,
     "Euclid's rhythm at 0, even pulses at 1, and a groove between.",
     "s(\"hh\").euclidish(7, 12, \"<0 0.5 1>\")", .node = NODE_EUCLIDISH},
    {{"beat"}, "step, steps", "nn", build_on_rhythm,
     "Plays on the numbered steps, from 0, of so many in a cycle.",
     "s(\"bd\").beat(\"0,7,10\", 16)", .node = NODE_BEAT},
    {{"morph"}, "from, to, share", "vvn", build_morph,
     "A rhythm whose hits move from their places in one row of 1s and 0s to those in another.",
     "s(\"hh\").struct(morph([1, 0, 1, 0], [1, 1, 0], 0.5))", .subject = SUBJECT_NONE},
};
// clang-format on

TOPIC(time, "Time", functions);
