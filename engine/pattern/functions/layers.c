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

static Value build_stutter(const Checked *call) {
    return NODE(call->maker, ECHO, call->subject, call->arguments[0], call->arguments[1],
                value_int(1), value_int(false));
}

enum { COPIES_MAX = 64 }; // each is a level deeper than the last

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

// Each copy is made from the last, so as many are made as the first argument will ever ask for.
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

static Value build_ply_with(const Checked *call) {
    size_t count = count_of_copies(call);
    Value parts[COPIES_MAX];
    for (size_t i = 0; i < count; i++) {
        parts[i] =
            NODE(call->maker, NTH_PART, call->subject, call->arguments[0], value_int((int64_t)i));
        for (size_t times = 0; times < i; times++)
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
    {{"ghost"}, "", "", build_ghost,
     "Adds two short, quiet, higher copies, 3/16 and 5/16 of a cycle later.",
     "s(\"~ sd\").ghost()", .subject = SUBJECT_PATTERN},
};
// clang-format on

TOPIC(layers, "Layers and echoes", functions);
