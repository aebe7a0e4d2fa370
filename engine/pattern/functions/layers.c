// Functions that play a pattern together with changed copies of itself.
#include "engine/pattern/functions/transforms.h"

// The variant says whether the pattern itself is a layer too.
static Value build_layer(const Checked *call) {
    Value *layers = NEW(Value, call->count + 1);
    size_t count = 0;
    if (call->function->variant)
        layers[count++] = call->subject;
    for (size_t i = 0; i < call->count; i++)
        layers[count++] = transformed(call, i, call->subject);
    Value stack = node_make(call->maker, NODE_STACK, layers, count);
    free(layers);
    return stack;
}

static Value build_off(const Checked *call) {
    Maker *maker = call->maker;
    Value time = variable_for(call, 0);
    Value copy = transformed(call, 1, NODE(maker, LATE, call->subject, time));
    return with_variable(call, 0, time, NODE(maker, STACK, call->subject, copy));
}

static Value build_jux(const Checked *call) {
    Maker *maker = call->maker;
    Value width = call->count > 1 ? call->arguments[0] : value_int(1);
    Value left = NODE(maker, SHIFT_PAN, call->subject,
                      combined(maker, width, value_int(-2), ARITHMETIC_DIV));
    Value right =
        NODE(maker, SHIFT_PAN, call->subject, combined(maker, width, value_int(2), ARITHMETIC_DIV));
    return NODE(maker, STACK, left, transformed(call, call->count - 1, right));
}

static Value build_stut(const Checked *call) {
    return NODE(call->maker, ECHO, call->subject, call->arguments[0], call->arguments[2],
                call->arguments[1], value_int(true));
}

static Value build_stutter(const Checked *call) {
    return NODE(call->maker, ECHO, call->subject, call->arguments[0], call->arguments[1],
                value_int(1), value_int(false));
}

enum { COPIES_MAX = 64 }; // each may be a level deeper than the last

// The greatest number that is written in it; past the limit if its numbers are worked out.
static int64_t most_written(Value count) {
    count = plain_of(count);
    if (!value_is(count, VALUE_PATTERN))
        return number_from(count, &count) ? number_floor(count) : INT64_MAX;
    const Object *node = count.object;
    if (node_types[node->op]->yields != YIELDS_SAME || node_traits(count) & TRAIT_NET ||
        node->size > PARTS_MAX)
        return INT64_MAX;
    int64_t most = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        int64_t own = node_takes_values(node, i) ? most_written(node->items[i]) : 0;
        most = MAX_OF(most, own);
    }
    return most;
}

// Each copy is made when the pattern is, so as many as the first argument will ever ask for.
static size_t count_of_copies(const Checked *call) {
    int64_t most = most_written(call->arguments[0]);
    if (most <= COPIES_MAX)
        return (size_t)MAX_OF(most, 1);
    refuse_value(call->maker, call->function, "numbers written out, up to the limit of 64",
                 plain_of(call->arguments[0]), argument_span(call, 0), NULL);
    return 1;
}

static Value build_echo_with(const Checked *call) {
    Maker *maker = call->maker;
    size_t count = count_of_copies(call);
    Value time = variable_for(call, 1), echoes[COPIES_MAX] = {call->subject};
    for (size_t i = 1; i < count; i++)
        echoes[i] = transformed(call, 2, NODE(maker, LATE, echoes[i - 1], time));
    for (size_t i = 1; i < count && !is_plain(plain_of(call->arguments[0])); i++)
        echoes[i] = switched(
            maker, combined(maker, call->arguments[0], value_int((int64_t)i + 1), ARITHMETIC_GTE),
            node_silence(maker), echoes[i]);
    return with_variable(call, 1, time, node_make(maker, NODE_STACK, echoes, count));
}

// The variant says whether the function is told each repeat's number, as by `plyForEach`.
static Value build_ply_with(const Checked *call) {
    size_t count = count_of_copies(call);
    Value parts[COPIES_MAX];
    for (size_t i = 0; i < count; i++) {
        parts[i] =
            NODE(call->maker, NTH_PART, call->subject, call->arguments[0], value_int((int64_t)i));
        if (call->function->variant && i > 0)
            parts[i] = transformed_by(call, call->arguments[1], value_int((int64_t)i), parts[i]);
        for (size_t times = 0; !call->function->variant && times < i; times++)
            parts[i] = transformed(call, 1, parts[i]);
    }
    return node_make(call->maker, NODE_STACK, parts, count);
}

static Value build_ghost(const Checked *call) {
    Maker *maker = call->maker;
    Value faint = with_control(maker, call->subject, CONTROL_GAIN, value_number((Rat){7, 10}),
                               ARITHMETIC_MUL);
    faint = with_control(maker, faint, CONTROL_END, value_number((Rat){1, 5}), ARITHMETIC_SET);
    faint = with_control(maker, faint, CONTROL_SPEED, value_number((Rat){5, 4}), ARITHMETIC_MUL);
    return NODE(maker, STACK, call->subject, NODE(maker, LATE, faint, value_number((Rat){3, 16})),
                NODE(maker, LATE, faint, value_number((Rat){5, 16})));
}

static Value build_spin(const Checked *call) {
    Maker *maker = call->maker;
    size_t count = count_of_copies(call);
    Value copies = variable_for(call, 0), layers[COPIES_MAX];
    for (size_t i = 0; i < count; i++) {
        Value share =
            combined(maker, value_int((int64_t)i),
                     combined(maker, copies, value_int(1), ARITHMETIC_MAX), ARITHMETIC_DIV);
        Value copy = with_control(maker, NODE(maker, EARLY, call->subject, share), CONTROL_PAN,
                                  share, ARITHMETIC_SET);
        layers[i] =
            switched(maker, combined(maker, copies, value_int((int64_t)i + 1), ARITHMETIC_GTE),
                     node_silence(maker), copy);
    }
    return with_variable(call, 0, copies, node_make(maker, NODE_STACK, layers, count));
}

// The variant says whether the layers are patterns that take the subject's controls, as for
// `weave`.
static Value build_weave(const Checked *call) {
    Maker *maker = call->maker;
    Checked rest = {.arguments = call->arguments + 1, .count = call->count - 1};
    size_t count;
    const Value *listed = listed_arguments(&rest, &count);
    Value cycles = variable_for(call, 0), slowed = NODE(maker, SLOW, call->subject, cycles);
    Value *layers = NEW(Value, count);
    for (size_t i = 0; i < count; i++) {
        Value layer =
            call->function->variant
                ? combined(maker, pattern_of(maker, listed[i], NOWHERE), slowed, ARITHMETIC_SET)
                : pattern_of(maker, transform_applied(maker, listed[i], slowed), NOWHERE);
        layers[i] = NODE(maker, EARLY, layer,
                         combined(maker, cycles, value_number(rat_make((int64_t)i, (int64_t)count)),
                                  ARITHMETIC_MUL));
    }
    Value woven = node_make(maker, NODE_STACK, layers, count);
    free(layers);
    return with_variable(call, 0, cycles, woven);
}

static Value build_weave_controls(const Checked *call) {
    Checked woven = *call;
    woven.subject = call->arguments[1];
    woven.arguments[1] = call->arguments[0];
    woven.arguments++;
    woven.count--;
    return build_weave(&woven);
}

// Each side is at full level until the middle, and fades from there.
static Value build_xfade(const Checked *call) {
    Maker *maker = call->maker;
    Value doubled = combined(maker, call->arguments[1], value_int(2), ARITHMETIC_MUL);
    Value levels[] = {combined(maker, combined(maker, doubled, value_int(-1), ARITHMETIC_MUL),
                               value_int(2), ARITHMETIC_ADD),
                      doubled};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Value level = combined(maker, combined(maker, levels[i], value_int(1), ARITHMETIC_MIN),
                               value_int(0), ARITHMETIC_MAX);
        levels[i] =
            with_control(maker, call->arguments[2 * i], CONTROL_GAIN, level, ARITHMETIC_MUL);
    }
    return node_make(maker, NODE_STACK, levels, COUNT_OF(levels));
}

// clang-format off
static const Function functions[] = {
    {{"superimpose"}, "transform…", "f*", build_layer,
     "Plays changed copies on top of the pattern.",
     "note(\"0 4\").superimpose(add(7))", .variant = true},
    {{"layer"}, "transform…", "f*", build_layer,
     "Plays only the changed copies.",
     "note(\"0 4\").layer(add(3), rev)", .subject = SUBJECT_PATTERN},
    {{"off"}, "cycles, transform", "nf", build_off,
     "Adds a changed copy, some time later.",
     "note(\"0 4\").off(1/8, add(12))", .subject = SUBJECT_PATTERN},
    {{"jux"}, "transform", "f", build_jux,
     "The pattern on the left, and a changed copy on the right.",
     "s(\"bd [hh sd]\").jux(rev)", .subject = SUBJECT_PATTERN},
    {{"juxBy"}, "width, transform", "nf", build_jux,
     "As jux, less far apart.",
     "s(\"bd [hh sd]\").juxBy(0.5, rev)", .subject = SUBJECT_PATTERN},
    {{"echo"}, "n, cycles, feedback", "nnn", build_node,
     "Plays n copies some time apart, multiplying the gain each time.",
     "s(\"cp\").echo(3, 1/8, 0.8)", .node = NODE_ECHO},
    {{"stut"}, "n, feedback, cycles", "nnn", build_stut,
     "As echo, but the gain falls in a line towards the feedback.",
     "s(\"cp\").stut(4, 0.5, 1/8)", .subject = SUBJECT_PATTERN},
    {{"echoWith", "stutWith"}, "n, cycles, transform", "nnf", build_echo_with,
     "Plays n copies some time apart, applying a transform again to each.",
     "note(\"0\").echoWith(4, 1/8, add(5))", .subject = SUBJECT_PATTERN},
    {{"stutter"}, "n, cycles", "nn", build_stutter,
     "Plays n copies some time apart, all as loud.",
     "s(\"cp\").stutter(3, 1/16)", .subject = SUBJECT_PATTERN},
    {{"plyWith"}, "n, transform", "nf", build_ply_with,
     "As ply, applying a transform again to each repeat.",
     "note(\"0 5\").plyWith(3, add(7))", .subject = SUBJECT_PATTERN},
    {{"plyForEach"}, "n, function", "nv", build_ply_with,
     "As ply, changing each repeat after the first by a function of its number.",
     "note(\"0 5\").plyForEach(3, i => add(i * i))", .variant = true},
    {{"spin"}, "n", "n", build_spin,
     "Plays n copies, each 1/n of a cycle earlier and 1/n further to the right.",
     "s(\"bd sd hh\").spin(2)", .subject = SUBJECT_PATTERN},
    {{"weave"}, "cycles, controls, pattern…", "npv*", build_weave_controls,
     "Plays the patterns through controls that take so many cycles, each from another point in "
     "them.",
     "weave(4, pan(saw), s(\"bd*2\"), s(\"hh*4\"))", .subject = SUBJECT_NONE, .variant = true},
    {{"weaveWith"}, "cycles, transform…", "nv*", build_weave,
     "Slows the pattern, and plays changed copies of it, each from another point.",
     "s(\"bd sd hh cp\").weaveWith(2, fast(2), speed(2))", .subject = SUBJECT_PATTERN},
    {{"xfade"}, "left, position, right", "pnp", build_xfade,
     "Fades from one pattern, at 0, to another, at 1.",
     "xfade(s(\"bd*2\"), \"<0 0.5 1>\", s(\"hh*8\"))", .subject = SUBJECT_NONE},
    {{"ghost"}, "", "", build_ghost,
     "Adds two short, quiet, higher copies, 3/16 and 5/16 of a cycle later.",
     "s(\"~ sd\").ghost()", .subject = SUBJECT_PATTERN},
};
// clang-format on

TOPIC(layers, "Layers and echoes", functions);
