// Functions that play a pattern together with changed copies of itself.
#include "engine/pattern/functions/function.h"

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

static Value build_echo_with(const Checked *call) {
    enum { ECHOES_MAX = 64 }; // each is a level deeper than the last
    Maker *maker = call->maker;
    Value count = plain_of(call->arguments[0]);
    if (!value_is_numeric(count) || number_floor(count) > ECHOES_MAX)
        return refuse_value(maker, call->function, "a plain number up to the limit of 64", count,
                            argument_span(call, 0), NULL);
    Value time = variable_for(call, 1), echoes[ECHOES_MAX] = {call->subject};
    size_t made = 1;
    for (; (int64_t)made < number_floor(count); made++)
        echoes[made] = transformed(call, 2, NODE(maker, LATE, echoes[made - 1], time));
    return with_variable(call, 1, time, node_make(maker, NODE_STACK, echoes, made));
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
};
// clang-format on

TOPIC(layers, "Layers and echoes", functions);
