// Functions that make patterns from values and from other patterns.
#include "engine/pattern/functions/transforms.h"
#include "engine/pattern/nodes/structure.h"

static Value build_silence(const Checked *call) {
    return node_silence(call->maker);
}

static Value build_pure(const Checked *call) {
    Value value = call->arguments[0];
    return value_is(value, VALUE_TUPLE) ? NODE(call->maker, PURE, value)
                                        : pattern_of(call->maker, value, argument_span(call, 0));
}

static Value build_stack(const Checked *call) {
    return node_make(call->maker, NODE_STACK, call->arguments, call->count);
}

static Value build_seq(const Checked *call) {
    return node_sequence(call->maker, call->arguments, NULL, call->count);
}

Value in_turn(Maker *maker, const Value *patterns, size_t count) {
    Value turns =
        NODE(maker, SLOW, node_sequence(maker, patterns, NULL, count), value_int((int64_t)count));
    bool all_plain = true;
    for (size_t i = 0; i < count; i++)
        all_plain &= node_is(patterns[i], NODE_PURE) || node_is(patterns[i], NODE_SILENCE);
    return count < 2 ? turns : NODE(maker, STEPS, turns, all_plain ? value_int(1) : BLACK);
}

static Value build_cat(const Checked *call) {
    return in_turn(call->maker, call->arguments, call->count);
}

bool is_pair(Value value) {
    return value_is(value, VALUE_TUPLE) && value.object->count == 2;
}

size_t weighted_arguments(const Checked *call, size_t weight_field, Rat *weights) {
    size_t kept = 0;
    for (size_t i = 0; i < call->count; i++) {
        Value pair = call->arguments[i];
        Value weight = is_pair(pair) ? plain_of(pair.object->items[weight_field]) : BLACK;
        if (!value_is_numeric(weight) || !number_make_exact(&weight) || weight.num < 0) {
            refuse_value(call->maker, call->function,
                         weight_field == 0 ? "pairs such as [3, \"bd\"]"
                                           : "pairs such as ['bd', 3]",
                         pair, argument_span(call, i), NULL);
            return 0;
        }
        if (weight.num == 0)
            continue;
        weights[kept] = value_rat(weight);
        call->arguments[kept++] =
            pattern_of(call->maker, pair.object->items[1 - weight_field], argument_span(call, i));
    }
    return kept;
}

static Value build_run(const Checked *call) {
    return NODE(call->maker, COUNT_UP, value_int(0), call->arguments[0], value_bool(true));
}

static Value build_scan(const Checked *call) {
    Maker *maker = call->maker;
    return NODE(maker, COUNT_UP, value_int(0), counting_cycles(maker, call->arguments[0]),
                value_bool(false));
}

// Bit i from the left is floor(number / 2^(bits - 1 - i)) mod 2.
static Value build_binary(const Checked *call) {
    Maker *maker = call->maker;
    Value bits = call->count > 1 ? call->arguments[1] : value_int(8);
    Value places = NODE(maker, COUNT_UP, combined(maker, bits, value_int(1), ARITHMETIC_SUB),
                        value_int(0), value_bool(false));
    Value powers =
        NODE(maker, COMBINE, places, value_int(2), value_int(ARITHMETIC_POW + ARITHMETIC_SWAPPED));
    Value shifted = NODE(maker, COMBINE, powers, call->arguments[0],
                         value_int(ARITHMETIC_DIV + ARITHMETIC_SWAPPED));
    return combined(maker, NODE(maker, MAP, shifted, value_int(UNARY_FLOOR)), value_int(2),
                    ARITHMETIC_MOD);
}

static bool is_named_choice(Value value) {
    return is_pair(value) && value_is(value.object->items[0], VALUE_TEXT) &&
           (value_is(value.object->items[1], VALUE_PATTERN) ||
            value_is(value.object->items[1], VALUE_NET));
}

const Value *listed_arguments(const Checked *call, size_t *count) {
    bool is_list = call->count == 1 && value_is(call->arguments[0], VALUE_TUPLE) &&
                   !is_named_choice(call->arguments[0]) && call->arguments[0].object->count > 0;
    *count = is_list ? call->arguments[0].object->count : call->count;
    return is_list ? call->arguments[0].object->items : call->arguments;
}

Value picking(Maker *maker, NodeOp op, Value selector, int mode, const Value *choices,
              size_t count) {
    Value *items = NEW(Value, PICK_FIRST_CHOICE + count);
    items[0] = selector;
    items[2] = value_int(mode);
    memcpy(items + PICK_FIRST_CHOICE, choices, count * sizeof *choices);
    Value pick = node_make(maker, op, items, PICK_FIRST_CHOICE + count);
    free(items);
    return pick;
}

// In mini-notation 1 is a number, so the name '1' must be one too.
static Value name_of_choice(Value name) {
    Rat number = rat_parse(value_string(name), name.object->count);
    bool has_leading_zero = name.object->count > 1 && *value_string(name) == '0' && number.den == 1;
    return rat_valid(number) && !has_leading_zero ? value_number(number) : name;
}

static Value build_pick(const Checked *call) {
    Maker *maker = call->maker;
    size_t count;
    const Value *choices = listed_arguments(call, &count);
    bool named = true, is_out = call->function->node == NODE_PICK_OUT;
    for (size_t i = 0; i < count; i++)
        named &= is_named_choice(choices[i]);
    if (!named)
        require_numbers(maker, call->function, call->subject, NOWHERE);
    Value *items = NEW(Value, PICK_FIRST_CHOICE + count), *names = NEW(Value, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = named ? name_of_choice(choices[i].object->items[0]) : BLACK;
        Value choice = pattern_of(maker, named ? choices[i].object->items[1] : choices[i], NOWHERE);
        items[PICK_FIRST_CHOICE + i] = is_out ? node_steady(maker, choice) : choice;
    }
    bool is_running = (call->function->variant & ~PICK_CLAMPED) == PICK_RUNNING;
    items[0] = is_out       ? call->subject
               : is_running ? node_steady(maker, call->subject)
                            : rhythm_of(call, call->subject, NOWHERE);
    items[1] = named ? store_tuple(maker->store, names, count) : BLACK;
    items[2] = value_int(call->function->variant);
    Value pick =
        node_make(maker, is_out ? NODE_PICK_OUT : NODE_PICK, items, PICK_FIRST_CHOICE + count);
    free(items);
    free(names);
    return pick;
}

// The first argument, from 0 to 1, is spread over the rest. Tidal's `select` reaches its last
// choice only at 1, and its `selectF` gives each an equal share.
static Value build_select(const Checked *call) {
    Maker *maker = call->maker;
    Checked rest = {maker, call->function, BLACK, call->arguments + 1, NULL, call->count - 1};
    size_t count;
    const Value *listed = listed_arguments(&rest, &count);
    Value *choices = NEW(Value, count);
    bool of_transforms = !value_is_black(call->subject),
         is_out = call->function->node == NODE_PICK_OUT;
    for (size_t i = 0; i < count; i++) {
        choices[i] = pattern_of(
            maker, of_transforms ? transform_applied(maker, listed[i], call->subject) : listed[i],
            NOWHERE);
        choices[i] = is_out ? node_steady(maker, choices[i]) : choices[i];
    }
    Value index = combined(maker, call->arguments[0],
                           value_int((int64_t)count - (!of_transforms && !is_out)), ARITHMETIC_MUL);
    Value pick = picking(maker, call->function->node, is_out ? index : node_steady(maker, index),
                         PICK_CLAMPED, choices, count);
    free(choices);
    return pick;
}

static Value build_pick_transform(const Checked *call) {
    Checked choices = *call;
    choices.arguments++;
    choices.count--;
    size_t count;
    const Value *transforms = listed_arguments(&choices, &count);
    Value *changed = NEW(Value, count);
    for (size_t i = 0; i < count; i++)
        changed[i] = transform_applied(call->maker, transforms[i], call->subject);
    Value pick = build_pick(
        &(Checked){call->maker, call->function, call->arguments[0], changed, NULL, count});
    free(changed);
    return pick;
}

static Value build_apply(const Checked *call) {
    return transform_applied(call->maker, call->arguments[0], call->subject);
}

// clang-format off
static const Function functions[] = {
    {{"silence"}, "", "", build_silence,
     "No events at all.",
     "cat(s(\"bd sd\"), silence)", .subject = SUBJECT_NONE},
    {{"pure"}, "value", "v", build_pure,
     "One value, once a cycle; a tuple stays whole.",
     "pure('bd')", .subject = SUBJECT_NONE},
    {{"stack", "overlay", "polyrhythm"}, "pattern…", "p*", build_stack,
     "Plays the patterns at the same time.",
     "stack(s(\"bd*2\"), s(\"~ sd\"))", .subject = SUBJECT_NONE},
    {{"cat", "slowcat", "append"}, "pattern…", "p*", build_cat,
     "Plays one pattern each cycle, in turn.",
     "cat(s(\"bd*2\"), s(\"hh*4\"))", .subject = SUBJECT_NONE},
    {{"fastcat", "seq", "sequence", "fastAppend"}, "pattern…", "p*", build_seq,
     "Fits the patterns into one cycle, in turn.",
     "fastcat(s(\"bd\"), s(\"hh*2\"))", .subject = SUBJECT_NONE},
    {{"run"}, "n", "n", build_run,
     "The numbers from 0 to n - 1 in each cycle.",
     "note(run(8))", .subject = SUBJECT_NONE},
    {{"scan"}, "n", "n", build_scan,
     "A run that is one longer each cycle, up to n.",
     "note(scan(4))", .subject = SUBJECT_NONE},
    {{"binary", "binaryN"}, "number, [bits]", "n?n", build_binary,
     "A number's last eight bits, or so many, as a rhythm of 1s and 0s.",
     "s(\"hh\").struct(binary(\"<146 173>\"))", .subject = SUBJECT_NONE},
    {{"pick"}, "choice…", "v*", build_pick,
     "Plays the choice that each value numbers, or names if they are ['name', pattern].",
     "\"<0 1>\".pick(s(\"bd*2\"), s(\"hh*4\"))", .variant = PICK_CLAMPED},
    {{"pickmod"}, "choice…", "v*", build_pick,
     "As pick, but a number past the last choice wraps round.",
     "\"0 3\".pickmod(s(\"bd*2\"), s(\"hh*4\"))", .variant = PICK_RUNNING},
    {{"pickRestart", "pickmodRestart"}, "choice…", "v*", build_pick,
     "As pickmod, but each choice starts from its own beginning.",
     "\"<a b>\".pickRestart(['a', s(\"bd sd\")], ['b', s(\"hh*4\")])", .variant = PICK_RESTARTED},
    {{"pickReset", "pickmodReset"}, "choice…", "v*", build_pick,
     "As pickmod, but each choice starts from the beginning of its current cycle.",
     "\"0 1@2\".pickReset(s(\"bd sd\"), s(\"hh*4\"))", .variant = PICK_RESET},
    {{"pickOut"}, "choice…", "v*", build_pick,
     "As pick, but keeps its own rhythm and takes only the choices' values.",
     "\"0 1 1 0\".pickOut(s(\"bd\"), s(\"sd\").gain(0.8))",
     .node = NODE_PICK_OUT, .variant = PICK_CLAMPED},
    {{"pickmodOut"}, "choice…", "v*", build_pick,
     "As pickOut, but a number past the last choice wraps round.",
     "\"0 1 2 3\".pickmodOut(s(\"bd\"), s(\"sd\"))", .node = NODE_PICK_OUT},
    {{"squeeze", "inhabit", "pickSqueeze", "inhabitmod"}, "choice…", "v*", build_pick,
     "As pickmod, but a cycle of each choice is fitted into the event.",
     "\"0@3 1\".squeeze(s(\"bd sd\"), s(\"hh*2\"))", .variant = PICK_SQUEEZED},
    {{"pickF", "pickmodF"}, "which, transform…", "nv*", build_pick_transform,
     "Applies the transform that a pattern numbers, wrapping round.",
     "s(\"bd sd\").pickF(\"<0 1 2>\", rev, fast(2), jux(rev))", .variant = PICK_RUNNING},
    {{"select"}, "share, choice…", "nv*", build_select,
     "Plays the first choice at 0, the last at 1, and the others between.",
     "select(\"<0 0.5 1>\", s(\"bd\"), s(\"sd\"), s(\"hh\"))",
     .subject = SUBJECT_NONE, .node = NODE_PICK},
    {{"selectF"}, "share, transform…", "nv*", build_select,
     "Applies one of the transforms, which divide 0 to 1 equally.",
     "s(\"bd sd\").selectF(\"<0 0.9>\", rev, fast(2))", .node = NODE_PICK},
    {{"chooseWith"}, "signal, value…", "nv*", build_select,
     "As choose, led by a signal of your own from 0 to 1.",
     "s(\"bd*4\").s(chooseWith(saw, 'bd', 'hh'))", .subject = SUBJECT_NONE, .node = NODE_PICK_OUT},
    {{"hush", "mute"}, "", "", build_silence,
     "Silences the pattern.",
     "stack(s(\"bd*4\"), s(\"hh*8\").hush())", .subject = SUBJECT_PATTERN},
    {{"apply"}, "transform", "f", build_apply,
     "Applies a transform.",
     "s(\"bd sd\").apply(fast(2).rev())", .subject = SUBJECT_OPERAND},
};
// clang-format on

TOPIC(joining, "Making and joining patterns", functions);
