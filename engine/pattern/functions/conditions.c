// Functions that apply a transform only some of the time, or take rhythm from another pattern.
#include "engine/pattern/functions/function.h"

Value switched(Maker *maker, Value condition, Value otherwise, Value then) {
    if (!(node_traits(condition) & TRAIT_SMOOTH))
        return NODE(maker, WHEN, otherwise, condition, then);
    // A smooth signal has no edges to switch at, so each event asks it.
    Value opposite = NODE(maker, MAP, condition, value_int(UNARY_NOT));
    return NODE(maker, STACK, NODE(maker, MASK, otherwise, opposite),
                NODE(maker, MASK, then, condition));
}

static Value build_when(const Checked *call) {
    return switched(call->maker, call->arguments[0], call->subject,
                    transformed(call, 1, call->subject));
}

// The variant says whether it is the events that match which are changed.
static Value build_fix(const Checked *call) {
    Maker *maker = call->maker;
    Value events = rhythm_of(call, call->subject, NOWHERE), tests = call->arguments[1];
    bool changes_matches = call->function->variant;
    return NODE(
        maker, STACK, NODE(maker, MATCHING, events, tests, value_bool(!changes_matches)),
        transformed(call, 0, NODE(maker, MATCHING, events, tests, value_bool(changes_matches))));
}

static Value build_fold_every(const Checked *call) {
    Value periods = call->arguments[0], pattern = call->subject;
    bool is_list = value_is(periods, VALUE_TUPLE);
    for (uint32_t i = is_list ? periods.object->count : 1; i > 0 && !call->maker->failed; i--) {
        Value period =
            numbers_of(call->maker, call->function,
                       is_list ? periods.object->items[i - 1] : periods, argument_span(call, 0));
        pattern =
            NODE(call->maker, EVERY, pattern, period, transformed(call, 1, pattern), value_int(0));
    }
    return pattern;
}

static Value build_fast_chunk(const Checked *call) {
    Maker *maker = call->maker;
    Value parts = variable_for(call, 0), turn = counting_cycles(maker, parts);
    Value next = combined(maker, turn, value_int(1), ARITHMETIC_ADD);
    return with_variable(
        call, 0, parts,
        NODE(maker, WITHIN, call->subject, combined(maker, turn, parts, ARITHMETIC_DIV),
             combined(maker, next, parts, ARITHMETIC_DIV), transformed(call, 1, call->subject)));
}

static Value build_sew(const Checked *call) {
    return switched(call->maker, call->arguments[0], call->arguments[2], call->arguments[1]);
}

static Value structured(Maker *maker, Value rhythm, Value values) {
    return node_traits(rhythm) & TRAIT_SIGNAL ? NODE(maker, MASK, values, rhythm)
                                              : NODE(maker, STRUCT, rhythm, values);
}

static Value build_struct(const Checked *call) {
    return structured(call->maker, call->arguments[0], call->subject);
}

static Value build_stitch(const Checked *call) {
    Maker *maker = call->maker;
    Value opposite = NODE(maker, MAP, call->arguments[0], value_int(UNARY_NOT));
    return NODE(maker, STACK, structured(maker, call->arguments[0], call->arguments[1]),
                structured(maker, opposite, call->arguments[2]));
}

static Value build_segment(const Checked *call) {
    Maker *maker = call->maker;
    Value count = plain_of(call->arguments[0]), ticks = NODE(maker, FAST, value_int(1), count);
    if (value_is(count, VALUE_NUMBER) && count.num > 0)
        ticks = NODE(maker, STEPS, ticks, count);
    return NODE(maker, STRUCT, ticks, call->subject);
}

static Value build_ifp(const Checked *call) {
    Maker *maker = call->maker;
    Value test = transformed(call, 0, node_make(maker, NODE_CYCLE_NUMBER, NULL, 0));
    return switched(maker, test, transformed(call, 2, call->subject),
                    transformed(call, 1, call->subject));
}

static Value pieces_changed(const Checked *call, Value pieces) {
    Maker *maker = call->maker;
    int64_t id = span_variable_id(call->subject);
    Value rounds = NODE(maker, SLOW, value_int(1), NODE(maker, VARIABLE, value_int(id + 1)));
    Value start = NODE(maker, EARLY, call->subject, NODE(maker, VARIABLE, value_int(id)));
    Value loop = NODE(maker, RESTART, rounds, start, value_bool(false));
    return NODE(maker, INTO, pieces, call->subject, transformed(call, 1, loop), value_int(id));
}

static Value build_into(const Checked *call) {
    return pieces_changed(call, rhythm_of(call, call->arguments[0], argument_span(call, 0)));
}

// The variant says whether the turn moves backwards.
static Value build_chunk_into(const Checked *call) {
    Maker *maker = call->maker;
    Value count = call->arguments[0], turn = counting_cycles(maker, count);
    if (call->function->variant)
        turn = NODE(maker, COMBINE, turn, combined(maker, count, value_int(1), ARITHMETIC_SUB),
                    value_int(ARITHMETIC_SUB + ARITHMETIC_SWAPPED));
    return pieces_changed(
        call, combined(maker, NODE(maker, COUNT_UP, value_int(0), count, value_bool(true)), turn,
                       ARITHMETIC_EQ));
}

// clang-format off
static const Function functions[] = {
    {{"every", "firstOf"}, "n, transform", "nf", build_node,
     "Applies a transform in the first of every n cycles.",
     "s(\"bd sd\").every(4, fast(2))", .node = NODE_EVERY},
    {{"lastOf"}, "n, transform", "nf", build_node,
     "Applies a transform in the last of every n cycles.",
     "s(\"bd sd\").lastOf(4, ply(2))", .node = NODE_EVERY, .variant = -1},
    {{"foldEvery"}, "periods, transform", "vf", build_fold_every,
     "As every, for each number of a tuple in turn.",
     "s(\"bd sd\").foldEvery([3, 4], fast(2))", .subject = SUBJECT_PATTERN},
    {{"whenmod"}, "n, from, transform", "nnf", build_node,
     "Applies a transform from some cycle on, in every n.",
     "s(\"bd sd\").whenmod(8, 6, fast(2))", .node = NODE_WHENMOD},
    {{"when", "while"}, "condition, transform", "bf", build_when,
     "Applies a transform while a pattern or signal is true.",
     "s(\"bd sd\").when(\"<0 1>\", rev)", .subject = SUBJECT_PATTERN},
    {{"ifp"}, "test, then, otherwise", "fff", build_ifp,
     "Applies one transform in the cycles whose number passes a test, and another in the rest.",
     "s(\"bd sd\").ifp(c => c % 3 == 0, fast(2), rev)", .subject = SUBJECT_PATTERN},
    {{"within"}, "from, to, transform", "nnf", build_node,
     "Applies a transform in a part of each cycle.",
     "s(\"hh*4\").within(1/2, 1, fast(2))", .node = NODE_WITHIN},
    {{"chunk"}, "n, transform", "nf", build_node,
     "Applies a transform to one of n parts, the next in each cycle.",
     "note(\"0 2 4 7\").chunk(4, add(12))", .node = NODE_CHUNK},
    {{"chunkBack"}, "n, transform", "nf", build_node,
     "As chunk, from the last part to the first.",
     "note(\"0 2 4 7\").chunkBack(4, ply(2))", .node = NODE_CHUNK, .variant = true},
    {{"fastChunk", "fastchunk"}, "n, transform", "nf", build_fast_chunk,
     "As chunk, but the pattern moves on each cycle instead of waiting for all n.",
     "note(\"<0 5> 2 4 7\").fastChunk(4, add(12))", .subject = SUBJECT_PATTERN},
    {{"into"}, "pieces, transform", "bf", build_into,
     "Loops each true piece of the pattern, and applies a transform to the loop.",
     "s(\"bd sd ht lt\").into(\"1 0\", hurry(2))", .subject = SUBJECT_PATTERN},
    {{"chunkInto", "chunkinto"}, "n, transform", "nf", build_chunk_into,
     "As into, for one of n pieces, the next in each cycle.",
     "s(\"bd sd ht lt\").chunkInto(4, hurry(2))", .subject = SUBJECT_PATTERN},
    {{"chunkBackInto", "chunkbackinto"}, "n, transform", "nf", build_chunk_into,
     "As chunkInto, from the last piece to the first.",
     "s(\"bd sd ht lt\").chunkBackInto(4, hurry(2))", .variant = true},
    {{"fix"}, "transform, controls", "fp", build_fix,
     "Applies a transform to the events that have these controls.",
     "s(\"bd sd hh sd\").fix(room(0.5), s(\"sd\"))", .variant = true},
    {{"unfix"}, "transform, controls", "fp", build_fix,
     "Applies a transform to the events that lack these controls.",
     "s(\"bd sd hh sd\").unfix(gain(0.7), s(\"[bd, sd]\"))", .subject = SUBJECT_PATTERN},
    {{"mask"}, "condition", "b", build_node,
     "Lets events through only while a pattern or signal is true.",
     "s(\"hh*8\").mask(\"1 0 1 1\")", .node = NODE_MASK},
    {{"struct"}, "rhythm", "b", build_struct,
     "Takes the rhythm of another pattern's true events; a signal acts as a mask.",
     "note(\"[0,4,7]\").struct(\"t ~ t t\")", .subject = SUBJECT_PATTERN},
    {{"segment", "seg", "discretise"}, "n", "n", build_segment,
     "Reads a pattern or signal n times a cycle.",
     "note(sine.range(0, 12).segment(8))", .subject = SUBJECT_PATTERN},
    {{"sew"}, "condition, then, otherwise", "bpp", build_sew,
     "One pattern while a condition is true, else another.",
     "sew(\"1 0\", s(\"bd*4\"), s(\"hh*8\"))", .subject = SUBJECT_NONE},
    {{"stitch"}, "rhythm, then, otherwise", "bpp", build_stitch,
     "As sew, with the rhythm of the condition.",
     "stitch(\"t f f t\", s(\"bd\"), s(\"hh\"))", .subject = SUBJECT_NONE},
};
// clang-format on

TOPIC(conditions, "Conditions and structure", functions);
