// Functions that put patterns one after another, each for a time of its own.
#include "engine/pattern/functions/transforms.h"
#include "engine/pattern/nodes/structure.h"
#include "engine/pattern/steps.h"

static Value weight_of(Value pair) {
    return plain_of(pair.object->items[0]);
}

static bool has_patterned_weight(const Checked *call) {
    bool patterned = false;
    for (size_t i = 0; i < call->count; i++) {
        if (!is_pair(call->arguments[i]))
            return false;
        patterned |= value_is(weight_of(call->arguments[i]), VALUE_PATTERN);
    }
    return patterned;
}

// Each pattern is squeezed between two running totals of the weights, which are read once a cycle.
static Value shared_by_patterns(const Checked *call) {
    Maker *maker = call->maker;
    Value *totals = NEW(Value, call->count + 1), *layers = NEW(Value, call->count);
    totals[0] = value_int(0);
    for (size_t i = 0; i < call->count; i++) {
        Value weight =
            numbers_of(maker, call->function, read_as_amounts(maker, weight_of(call->arguments[i])),
                       argument_span(call, i));
        if (value_is(weight, VALUE_PATTERN))
            weight = NODE(maker, STRUCT, value_int(1), weight);
        totals[i + 1] =
            combined(maker, totals[i], combined(maker, weight, value_int(0), ARITHMETIC_MAX),
                     ARITHMETIC_ADD);
    }
    Value all = totals[call->count];
    all = combined(maker, all, combined(maker, all, value_int(0), ARITHMETIC_EQ), ARITHMETIC_ADD);
    for (size_t i = 0; i < call->count; i++)
        layers[i] =
            NODE(maker, COMPRESS,
                 pattern_of(maker, call->arguments[i].object->items[1], argument_span(call, i)),
                 combined(maker, totals[i], all, ARITHMETIC_DIV),
                 combined(maker, totals[i + 1], all, ARITHMETIC_DIV));
    Value shared = node_make(maker, NODE_STACK, layers, call->count);
    free(totals);
    free(layers);
    return shared;
}

static Value build_timecat(const Checked *call) {
    Maker *maker = call->maker;
    for (size_t i = 0; i < call->count; i++) {
        if (value_is(call->arguments[i], VALUE_TUPLE))
            continue;
        Value pattern = pattern_of(maker, call->arguments[i], argument_span(call, i));
        Rat steps = steps_of(maker, pattern);
        call->arguments[i] = store_tuple(
            maker->store, (Value[]){value_number(rat_valid(steps) ? steps : RAT_ONE), pattern}, 2);
    }
    if (has_patterned_weight(call))
        return shared_by_patterns(call);
    Rat *weights = NEW(Rat, call->count);
    size_t count = weighted_arguments(call, 0, weights);
    Value sequence = sequence_of_steps(maker, call->arguments, weights, count);
    free(weights);
    return sequence;
}

// One section of `arrange`, with its length in each round until those repeat.
typedef struct {
    NumbersByCycle lengths;
    size_t rounds;
    Rat total, played; // over all the rounds of the whole, and so far
} ArrangedSection;

static Rat length_in_round(const ArrangedSection *section, int64_t round) {
    const size_t *starts = section->lengths.starts.items + (size_t)round % section->rounds;
    return starts[0] < starts[1] ? rat_max(section->lengths.numbers.items[starts[0]], RAT_ZERO)
                                 : RAT_ZERO;
}

// Writes out the rounds until the lengths repeat. Each section goes on from where it stopped.
static Value arranged_in_rounds(const Checked *call, ArrangedSection *sections, int64_t rounds) {
    Maker *maker = call->maker;
    VEC(Value) parts = {0};
    VEC(Rat) lengths = {0};
    Rat total = RAT_ZERO;
    for (size_t i = 0; i < call->count; i++) {
        sections[i].total = sections[i].played = RAT_ZERO;
        for (int64_t round = 0; round < rounds && maker_spend(maker, 1); round++)
            sections[i].total = rat_add(sections[i].total, length_in_round(&sections[i], round));
        total = rat_add(total, sections[i].total);
    }
    for (size_t i = 0; i < (size_t)rounds * call->count && rat_valid(total) && !maker->failed;
         i++) {
        ArrangedSection *section = &sections[i % call->count];
        Rat length = length_in_round(section, (int64_t)(i / call->count)), from = section->played;
        if (length.num == 0)
            continue;
        section->played = rat_add(from, length);
        Value pattern =
                  pattern_of(maker, call->arguments[i % call->count].object->items[1], NOWHERE),
              all = value_number(section->total);
        VEC_PUSH(parts, NODE(maker, ZOOM, NODE(maker, FAST, pattern, all),
                             combined(maker, value_number(from), all, ARITHMETIC_DIV),
                             combined(maker, value_number(section->played), all, ARITHMETIC_DIV)));
        VEC_PUSH(lengths, length);
    }
    Value whole =
        rat_valid(total)
            ? NODE(maker, SLOW, node_sequence(maker, parts.items, lengths.items, parts.count),
                   value_number(total))
            : maker_fail(maker, NOWHERE, "these lengths pass the limit of exact time");
    VEC_FREE(parts);
    VEC_FREE(lengths);
    return whole;
}

static Value arranged_by_patterns(const Checked *call) {
    Maker *maker = call->maker;
    ArrangedSection *sections = NEW(ArrangedSection, call->count);
    Rat rounds = RAT_ONE;
    for (size_t i = 0; i < call->count && !maker->failed; i++) {
        SourceSpan at = argument_span(call, i);
        Value lengths = numbers_of(maker, call->function,
                                   read_as_amounts(maker, weight_of(call->arguments[i])), at);
        sections[i].rounds = numbers_by_cycle(call, lengths, at, &sections[i].lengths);
        rounds = rat_lcm(rounds, rat_int((int64_t)MAX_OF(sections[i].rounds, 1)));
        if (rounds.num > PARTS_MAX)
            maker_fail(maker, NOWHERE,
                       "these lengths take more than the limit of %d rounds to repeat", PARTS_MAX);
    }
    Value whole =
        maker->failed ? node_silence(maker) : arranged_in_rounds(call, sections, rounds.num);
    for (size_t i = 0; i < call->count; i++) {
        VEC_FREE(sections[i].lengths.numbers);
        VEC_FREE(sections[i].lengths.starts);
    }
    free(sections);
    return whole;
}

static Value build_arrange(const Checked *call) {
    if (has_patterned_weight(call))
        return arranged_by_patterns(call);
    Maker *maker = call->maker;
    Rat *weights = NEW(Rat, call->count);
    size_t count = weighted_arguments(call, 0, weights);
    Value total = value_int(0);
    for (size_t i = 0; i < count; i++) {
        call->arguments[i] = NODE(maker, FAST, call->arguments[i], value_number(weights[i]));
        total = combined(maker, total, value_number(weights[i]), ARITHMETIC_ADD);
    }
    Value sequence = sequence_of_steps(maker, call->arguments, weights, count);
    free(weights);
    return NODE(maker, SLOW, sequence, total);
}

static Value build_wedge(const Checked *call) {
    Maker *maker = call->maker;
    return NODE(maker, STACK,
                NODE(maker, COMPRESS, call->arguments[1], value_int(0), call->arguments[0]),
                NODE(maker, COMPRESS, call->arguments[2], call->arguments[0], value_int(1)));
}

// The times of [from, to, pattern], or of [to, pattern], which starts at `from`.
static bool read_times(Value part, Span *times) {
    size_t count = value_is(part, VALUE_TUPLE) ? part.object->count : 0;
    for (size_t i = 0; count <= 3 && i + 1 < count; i++) {
        Value time = plain_of(part.object->items[i]);
        if (!value_is_numeric(time) || !number_make_exact(&time))
            return false;
        *times = (Span){times->end, value_rat(time)};
    }
    return (count == 2 || count == 3) && !rat_less(times->end, times->begin);
}

// The variant says whether it starts again when the last part has ended.
static Value build_seq_p(const Checked *call) {
    Maker *maker = call->maker;
    Span times = {RAT_ZERO, RAT_ZERO}, all = times;
    for (size_t i = 0; i < call->count; i++) {
        Value part = call->arguments[i];
        if (!read_times(part, &times))
            return refuse_value(maker, call->function, "parts such as [0, 4, \"bd\"]", part,
                                argument_span(call, i), NULL);
        Value pattern =
            pattern_of(maker, part.object->items[part.object->count - 1], argument_span(call, i));
        call->arguments[i] =
            NODE(maker, PLAY_FOR, NODE(maker, LATE, pattern, value_int(rat_floor(times.begin))),
                 value_number(times.begin), value_number(times.end));
        all = i == 0 ? times : (Span){rat_min(all.begin, times.begin), rat_max(all.end, times.end)};
    }
    Value parts = node_make(maker, NODE_STACK, call->arguments, call->count);
    return call->function->variant ? NODE(maker, RIBBON, parts, value_number(all.begin),
                                          combined(maker, value_number(all.end),
                                                   value_number(all.begin), ARITHMETIC_SUB))
                                   : parts;
}

// A tuple of ['name', value] pairs, or one such pair.
static const Value *named_values(const Checked *call, size_t argument, size_t *count) {
    *count = 0;
    if (argument >= call->count)
        return NULL;
    const Value *list = &call->arguments[argument];
    bool is_list = value_is(*list, VALUE_TUPLE) &&
                   !(is_pair(*list) && value_is(plain_of(list->object->items[0]), VALUE_TEXT));
    const Value *pairs = is_list ? list->object->items : list;
    for (size_t i = 0; i < (is_list ? list->object->count : 1); i++) {
        if (!is_pair(pairs[i]) || !value_is(plain_of(pairs[i].object->items[0]), VALUE_TEXT)) {
            refuse_value(call->maker, call->function,
                         "pairs that start with a name, such as ['a', rev]", pairs[i],
                         argument_span(call, argument), NULL);
            return NULL;
        }
    }
    *count = is_list ? list->object->count : 1;
    return pairs;
}

// Fails at the first section, among those written out, that names nothing.
static void require_sections(const Checked *call, Value sections, Value names, int *visits_left) {
    if (!(node_traits(sections) & TRAIT_WORDS) || --*visits_left < 0)
        return;
    const Object *node = sections.object;
    for (uint32_t i = 0; i < node->count; i++)
        if (node_takes_values(node, i))
            require_sections(call, node->items[i], names, visits_left);
    bool is_known = node->op != NODE_PURE;
    for (uint32_t i = 0; i < names.object->count && !is_known; i++, --*visits_left)
        is_known = value_equal(names.object->items[i], node->items[0]);
    if (!is_known)
        refuse_value(call->maker, call->function,
                     "the name of one of its patterns, or pattern:transform", node->items[0],
                     node->at, NULL);
}

static Value build_ur(const Checked *call) {
    Maker *maker = call->maker;
    size_t pattern_count, transform_count;
    const Value *patterns = named_values(call, 2, &pattern_count),
                *transforms = named_values(call, 3, &transform_count);
    Value cycles = call->arguments[0], id = value_int(span_variable_id(call->arguments[2]));
    Value length = NODE(maker, VARIABLE, value_int(id.num + 1));
    VEC(Value) items = {0}, names = {0};
    Value first[PICK_FIRST_CHOICE] = {rhythm_of(call, call->arguments[1], argument_span(call, 1)),
                                      BLACK, id};
    VEC_APPEND(items, first, COUNT_OF(first));
    for (size_t i = 0; i < pattern_count && !maker->failed; i++) {
        Value name = plain_of(patterns[i].object->items[0]);
        Value pattern =
            NODE(maker, FAST, pattern_of(maker, patterns[i].object->items[1], NOWHERE), cycles);
        VEC_PUSH(names, name);
        VEC_PUSH(items, pattern);
        // A transform takes the whole section for one cycle.
        for (size_t j = 0; j < transform_count && !maker->failed; j++) {
            Value changed = transform_applied(maker, transforms[j].object->items[1],
                                              NODE(maker, FAST, pattern, length));
            VEC_PUSH(names,
                     store_tuple(maker->store,
                                 (Value[]){name, plain_of(transforms[j].object->items[0])}, 2));
            VEC_PUSH(items, NODE(maker, SLOW, pattern_of(maker, changed, NOWHERE), length));
        }
    }
    items.items[1] = store_tuple(maker->store, names.items, names.count);
    require_sections(call, items.items[0], items.items[1], &(int){MAKING_STEPS_MAX});
    Value sections = node_make(maker, NODE_SECTIONS, items.items, items.count);
    VEC_FREE(items);
    VEC_FREE(names);
    return NODE(maker, SLOW, sections, cycles);
}

// clang-format off
static const Function functions[] = {
    {{"timecat", "timeCat", "stepcat"}, "[weight, pattern]…", "v*", build_timecat,
     "Shares a cycle among patterns by weight; a pattern alone weighs as much as it has steps.",
     "timecat([\"<3 1>\", s(\"bd\")], s(\"sd hh\"))", .subject = SUBJECT_NONE},
    {{"arrange"}, "[cycles, pattern]…", "v*", build_arrange,
     "Plays each pattern for so many cycles, then starts over; \"<4 8>\" is 4 in one round and 8 "
     "in the next.",
     "arrange([3, s(\"bd*4\")], [\"<1 2>\", s(\"sd*8\")])", .subject = SUBJECT_NONE},
    {{"wedge"}, "share, first, second", "npp", build_wedge,
     "Squeezes one pattern into a share of the cycle, and another into the rest.",
     "wedge(1/4, s(\"bd*2\"), s(\"hh*3\"))", .subject = SUBJECT_NONE},
    {{"seqP"}, "[from, to, pattern]…", "v*", build_seq_p,
     "Plays each pattern once, from one cycle to another; they may overlap.",
     "seqP([0, 4, s(\"bd*4\")], [2, 6, s(\"hh*8\")])", .subject = SUBJECT_NONE},
    {{"seqPLoop"}, "[from, to, pattern]…", "v*", build_seq_p,
     "As seqP, and then starts over.",
     "seqPLoop([0, 2, s(\"bd*4\")], [1, 3, s(\"hh*8\")])",
     .subject = SUBJECT_NONE, .variant = true},
    {{"ur"}, "cycles, sections, patterns, [transforms]", "npv?v", build_ur,
     "Spreads named sections over so many cycles; `a:r` is pattern `a` through transform `r`.",
     "ur(4, \"a b:r\", [['a', s(\"bd*2\")], ['b', s(\"sd hh\")]], [['r', rev]])",
     .subject = SUBJECT_NONE},
};
// clang-format on

TOPIC(sections, "Sections", functions);
