#include "dsl/mini.h"

#include "dsl/mini_reader.h"
#include "engine/pattern/harmony.h"
#include "engine/pattern/nodes/signals.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/readings.h"
#include "engine/pattern/steps.h"

#include <ctype.h>

// Each bracket may cost three levels of a value's depth.
enum { BRACKETS_MAX = 128 };

typedef struct {
    VEC(Value) patterns;
    VEC(Rat) weights;
} Steps;

// A sequence, with how many steps it counts for in a polymeter.
typedef struct {
    Value pattern;
    Rat length;
} MiniLayer;

static Value parse_term(MiniParser *parser);
static MiniLayer parse_sequence(MiniParser *parser);

static Value parse_operation(MiniParser *parser, char sign, const char *start, Value pattern);

static void check_chord_word(MiniParser *parser, const char *word) {
    const char *nearest = NULL;
    Intervals chord = {1, {0}};
    bool is_name = parser->words == MINI_CHORDS;
    if (is_name ? chord_read(word, &chord, &nearest) : chord_modify(&chord, word))
        return;
    if (nearest)
        maker_fail(&parser->maker, NOWHERE, "there is no chord '%s'; did you mean '%s'?", word,
                   nearest);
    else if (is_name && !strchr(word, '\''))
        maker_fail(&parser->maker, NOWHERE, "there is no chord '%s'", word);
    else
        maker_fail(
            &parser->maker, NOWHERE,
            "cannot read '%s': after a chord's name come i, o, d2 or a number of notes up to 32",
            word);
}

static Value parse_word(MiniParser *parser) {
    const char *start = parser->at;
    mini_skip_word(parser);
    size_t length = (size_t)(parser->at - start);
    Maker *maker = mini_maker_from(parser, start);
    Rat number = parser->words >= MINI_CHORDS ? RAT_INVALID : mini_number_in(start, length);
    Value word = rat_valid(number) ? value_number(number) : store_text(maker->store, start, length);
    if (parser->words >= MINI_CHORDS)
        check_chord_word(parser, value_string(word));
    else if (parser->words == MINI_VALUES)
        mini_note_if_truth(parser, start, length);
    return NODE(maker, PURE, word);
}

// Tidal's ^74 reads MIDI controller 74.
static Value parse_knob(MiniParser *parser) {
    const char *start = parser->at++;
    if (mini_starts_word(parser))
        mini_skip_word(parser);
    Rat index = amount_read(start + 1, (size_t)(parser->at - start - 1));
    Maker *maker = mini_maker_from(parser, start);
    parser->has_other_words = true;
    if (index.den != 1 || index.num < 0 || index.num >= KNOB_COUNT)
        return maker_fail(maker, NOWHERE,
                          "`^` needs the number of a MIDI controller, as in ^74; there are no "
                          "named controllers, and `pace` and its like count the outermost steps");
    return NODE(maker, KNOB, value_number(index));
}

static Value checked_numbers(MiniParser *parser, Value pattern, bool (*accept)(Value)) {
    const Object *misfit = node_find_misfit(pattern, accept);
    if (!misfit)
        return pattern;
    return maker_fail(&parser->maker, misfit->at,
                      "expected a number, not '%.*s'; a `let` is not seen inside quotes, so pass "
                      "it to fast(…) or euclid(…)",
                      (int)misfit->at.length, parser->text + (misfit->at.offset - parser->offset));
}

// What follows an operator, which is numbers even within a chord's name.
static Value parse_operand(MiniParser *parser, bool whole_sequence) {
    MiniWords words = parser->words;
    parser->words = MINI_OPERANDS;
    Value pattern = whole_sequence ? parse_sequence(parser).pattern : parse_term(parser);
    parser->words = words;
    return pattern;
}

static bool is_not_a_word(Value value) {
    return !value_is_object(value);
}

// Unlike the ends of a range, these cannot be notes.
static Value parse_numbers(MiniParser *parser, bool whole_sequence) {
    Value pattern = read_as_amounts(&parser->maker, parse_operand(parser, whole_sequence));
    return checked_numbers(parser, pattern, is_not_a_word);
}

// Tidal reads all the rest of a sequence as a polymeter's step count, so that is done wherever the
// rest could be numbers. Strudel reads one step, which is what is left to do otherwise.
static bool rest_is_numbers(const MiniParser *parser) {
    int depth = 0;
    for (const char *at = parser->at; at < parser->end && depth >= 0; at++) {
        if (depth == 0 && mini_is_among(*at, ",|"))
            break;
        if (isalpha((unsigned char)*at))
            return false;
        depth += mini_is_among(*at, "[<{(") - mini_is_among(*at, "]>})");
    }
    return true;
}

static Value joined_layers(MiniParser *parser, const char *start, Steps *layers, char separator) {
    Maker *maker = mini_maker_from(parser, start);
    if (separator != '|')
        return node_make(maker, NODE_STACK, layers->patterns.items, layers->patterns.count);
    VEC(Value) items = {0};
    VEC_PUSH(items, value_int(parser->dice++));
    VEC_PUSH(items, BLACK);
    VEC_APPEND(items, layers->patterns.items, layers->patterns.count);
    Value choice = node_make(maker, NODE_CHOOSE_CYCLES, items.items, items.count);
    VEC_FREE(items);
    return choice;
}

static void steps_add(Steps *steps, Value pattern, Rat weight) {
    VEC_PUSH(steps->patterns, pattern);
    VEC_PUSH(steps->weights, weight);
}

static void steps_free(Steps *steps) {
    VEC_FREE(steps->patterns);
    VEC_FREE(steps->weights);
}

// Returns what separated them.
static char parse_layers(MiniParser *parser, Steps *layers) {
    char separator = '\0';
    for (;;) {
        MiniLayer layer = parse_sequence(parser);
        steps_add(layers, layer.pattern, layer.length);
        char next = mini_peek_past_spaces(parser);
        if (!mini_is_among(next, ",|"))
            return separator;
        if (separator && next != separator)
            maker_fail(&parser->maker, mini_span_from(parser, parser->at),
                       "`,` and `|` cannot share brackets: put [ ] around one of them");
        separator = next;
        parser->at++;
    }
}

// Each layer of a polymeter plays the same number of its own steps in a cycle.
static void align_layers(MiniParser *parser, const char *start, Steps *layers) {
    Value steps = *start == '<' ? value_int(1) : value_number(layers->weights.items[0]);
    if (*start == '{' && mini_peek(parser) == '%') {
        parser->at++;
        steps = mini_is_among(mini_peek_past_spaces(parser), ",|]>})") || !mini_peek(parser)
                    ? mini_fail_here(parser, "a number of steps after `%`")
                    : parse_numbers(parser, rest_is_numbers(parser));
    }
    Maker *maker = mini_maker_from(parser, start);
    for (size_t i = 0; i < layers->patterns.count; i++) {
        Value *layer = &layers->patterns.items[i];
        *layer = NODE(maker, FAST,
                      NODE(maker, SLOW, *layer, value_number(layers->weights.items[i])), steps);
    }
}

// The layers as one pattern, with any `*` or `/` that stands apart after the last.
static Value finished_layers(MiniParser *parser, const char *start, Steps *layers, char separator) {
    Value all = joined_layers(parser, start, layers, separator);
    return mini_is_among(mini_peek(parser), "*/")
               ? parse_operation(parser, *parser->at++, start, all)
               : all;
}

static Value parse_group(MiniParser *parser) {
    const char *start = parser->at++;
    char close = (char)(*start == '[' ? ']' : *start == '<' ? '>' : '}');
    Steps layers = {0};
    char separator = parse_layers(parser, &layers);
    if (mini_is_among(mini_peek(parser), "*/")) {
        layers.patterns.items[0] = finished_layers(parser, start, &layers, separator);
        layers.patterns.count = 1;
        separator = '\0';
    }
    if (!mini_peek_past_spaces(parser))
        maker_fail(&parser->maker, (SourceSpan){mini_span_from(parser, start).offset, 1},
                   "this `%c` is never closed by a `%c`", *start, close);
    else if (!mini_take(parser, close))
        mini_fail_here(parser, (char[]){'`', close, '`', '\0'});
    if (*start != '[' && !parser->maker.failed)
        align_layers(parser, start, &layers);
    Value group = joined_layers(parser, start, &layers, separator);
    steps_free(&layers);
    return group;
}

static Value parse_term(MiniParser *parser) {
    char letter = mini_peek_past_spaces(parser);
    if (mini_starts_word(parser))
        return parse_word(parser);
    if (mini_is_among(letter, "[<{"))
        return parse_group(parser);
    if (letter == '^')
        return parse_knob(parser);
    if (letter == '\'' && parser->words == MINI_VALUES) // 'min7 is a chord on c
        return NODE(mini_maker_from(parser, parser->at), PURE, value_int(0));
    if (!mini_is_among(letter, "~-"))
        return mini_fail_here(parser, "a word, a number, `~` or a bracket");
    parser->at++;
    return node_silence(&parser->maker);
}

// As truths, the steps between the pulses are not rests but the opposite of the pulses.
static Value euclid_of_truths(Maker *maker, Value pattern, const Value *numbers) {
    Value layers[2];
    for (int rests = 0; rests < 2; rests++)
        layers[rests] = NODE(maker, EUCLID, value_int(rests), numbers[0], numbers[1], numbers[2],
                             value_bool(rests));
    return NODE(maker, COMBINE, NODE(maker, STACK, layers[0], layers[1]),
                NODE(maker, MAP, pattern, value_int(UNARY_NOT)), value_int(ARITHMETIC_EQ));
}

static Value parse_euclid(MiniParser *parser, const char *start, Value pattern) {
    Value numbers[3] = {value_int(0), value_int(0), value_int(0)};
    size_t count = 0;
    while (!mini_is_among(mini_peek_past_spaces(parser), ",)")) {
        numbers[count++] = parse_numbers(parser, true);
        if (count == COUNT_OF(numbers) || !mini_take(parser, ','))
            break;
    }
    if (count < 2 || !mini_take(parser, ')'))
        return mini_fail_here(parser, "pulses and steps, as in bd(3,8) or bd(3,8,2)");
    Maker *maker = mini_maker_from(parser, start);
    parser->truths_differ |= parser->words == MINI_VALUES;
    if (parser->words == MINI_TRUTHS)
        return euclid_of_truths(maker, pattern, numbers);
    return NODE(maker, EUCLID, pattern, numbers[0], numbers[1], numbers[2], value_bool(false));
}

static Value parse_field(MiniParser *parser, const char *start, Value pattern) {
    Value field = parse_term(parser);
    parser->has_other_words = true;
    Maker *maker = mini_maker_from(parser, start);
    if (!node_is(pattern, NODE_PURE) || !node_is(field, NODE_PURE))
        return NODE(maker, PAIR, pattern, field);
    Value first = pattern.object->items[0];
    VEC(Value) fields = {0};
    if (value_is(first, VALUE_TUPLE))
        VEC_APPEND(fields, first.object->items, first.object->count);
    else
        VEC_PUSH(fields, first);
    VEC_PUSH(fields, field.object->items[0]);
    maker_spend(maker, (int64_t)fields.count);
    Value tuple = store_tuple(maker->store, fields.items, fields.count);
    VEC_FREE(fields);
    return NODE(maker, PURE, tuple);
}

// The name or a modifier, with the operators that follow it closely.
static Value parse_chord_words(MiniParser *parser, MiniWords kind) {
    MiniWords words = parser->words;
    parser->words = kind;
    const char *start = parser->at;
    Value pattern = parse_term(parser);
    while (mini_is_among(mini_peek(parser), "*/(?"))
        pattern = parse_operation(parser, *parser->at++, start, pattern);
    parser->words = words;
    return pattern;
}

static Value parse_chord(MiniParser *parser, const char *start, Value root) {
    Value items[NODE_ARGUMENTS_MAX] = {checked_numbers(parser, root, reads_as_number),
                                       parse_chord_words(parser, MINI_CHORDS)};
    size_t count = 2;
    for (; count < COUNT_OF(items) && mini_peek(parser) == '\''; count++) {
        parser->at++;
        items[count] = parse_chord_words(parser, MINI_MODIFIERS);
    }
    Maker *maker = mini_maker_from(parser, start);
    parser->has_other_words = true;
    if (mini_peek(parser) == '\'')
        return maker_fail(maker, NOWHERE, "a chord passes the limit of %d patterns of modifiers",
                          NODE_ARGUMENTS_MAX - 2);
    Intervals chord;
    Value name = plain_of(items[1]), notes[INTERVALS_MAX];
    if (count > 2 || !value_is(name, VALUE_TEXT) || !chord_read(value_string(name), &chord, NULL))
        return node_make(maker, NODE_NAMED_CHORD, items, count);
    // One chord throughout is only a stack, which is quicker to play.
    for (size_t i = 0; i < chord.count; i++)
        notes[i] = value_int(chord.steps[i]);
    Value stack = node_make(maker, NODE_STACK, notes, chord.count);
    bool is_plain = node_is(root, NODE_PURE);
    return NODE(maker, COMBINE, is_plain ? stack : root, is_plain ? root : stack,
                value_int(ARITHMETIC_ADD));
}

static Rat parse_chance(MiniParser *parser) {
    Rat chance = mini_take_amount(parser);
    return rat_valid(chance) ? chance : (Rat){1, 2};
}

static Value degraded(Maker *maker, Value pattern, Rat chance, int64_t dice) {
    return NODE(maker, DEGRADE, pattern, value_number(chance), value_int(dice), value_bool(false));
}

// The operator has been taken.
static Value parse_operation(MiniParser *parser, char sign, const char *start, Value pattern) {
    if (sign == '(')
        return parse_euclid(parser, start, pattern);
    if (sign == ':')
        return parse_field(parser, start, pattern);
    if (sign == '\'')
        return parse_chord(parser, start, pattern);
    if (sign == '?') {
        Rat chance = parse_chance(parser);
        return degraded(mini_maker_from(parser, start), pattern, chance, parser->dice++);
    }
    if (sign == '.') {
        Value last = checked_numbers(parser, parse_operand(parser, false), reads_as_number);
        parser->has_other_words = true;
        pattern = checked_numbers(parser, pattern, reads_as_number);
        return NODE(mini_maker_from(parser, start), COUNT_UP, pattern, last, value_bool(false));
    }
    Value number = parse_numbers(parser, false);
    return node_make(mini_maker_from(parser, start), sign == '*' ? NODE_FAST : NODE_SLOW,
                     (Value[]){pattern, number}, 2);
}

// `@n`, `_n` and `!n` add n - 1, and a bare `@`, `_` or `!` adds one.
static Rat parse_increase(MiniParser *parser, Rat so_far) {
    Rat amount = mini_take_amount(parser);
    return rat_add(so_far, rat_valid(amount) ? rat_sub(amount, RAT_ONE) : RAT_ONE);
}

static void parse_step(MiniParser *parser, Steps *steps) {
    const char *start = parser->at;
    Value pattern = parse_term(parser);
    Rat weight = RAT_ONE, copies = RAT_ONE, chance = RAT_ZERO;
    int64_t dice = 0; // of a `?` after a `!`, which throws them afresh for each copy
    for (;;) {
        const char *end = parser->at;
        char sign = mini_peek_past_spaces(parser);
        bool is_range = sign == '.' && mini_peek_at(parser, 1) == '.';
        bool starts_chord = sign == '\'' && parser->at > end;
        if ((!is_range && !mini_is_among(sign, "*/(?:'@_!")) || starts_chord ||
            mini_is_for_all_steps(parser))
            break;
        parser->at += 1 + is_range;
        if (sign == '!') {
            copies = parse_increase(parser, copies);
        } else if (mini_is_among(sign, "@_")) {
            weight = parse_increase(parser, weight);
        } else if (sign == '?' && dice == 0 && !rat_equal(copies, RAT_ONE)) {
            chance = parse_chance(parser);
            dice = parser->dice++;
        } else {
            pattern = parse_operation(parser, sign, start, pattern);
        }
    }
    maker_spend(&parser->maker, MIN_OF(MAX_OF(copies.num, 0), PARTS_MAX) / 4);
    if (copies.den != 1 || !rat_valid(weight))
        maker_fail(mini_maker_from(parser, start), NOWHERE,
                   "`!` needs a whole number, and `@` a small one");
    else if (copies.num > PARTS_MAX - (int64_t)steps->patterns.count)
        maker_fail(mini_maker_from(parser, start), NOWHERE,
                   "this sequence passes the limit of %d steps", PARTS_MAX);
    for (int64_t i = 0; i < copies.num && weight.num > 0 && !parser->maker.failed; i++)
        steps_add(steps,
                  dice == 0
                      ? pattern
                      : degraded(mini_maker_from(parser, start), pattern, chance, dice + (i << 32)),
                  weight);
}

// Empties `steps`.
static MiniLayer layer_of(MiniParser *parser, const char *start, Steps *steps) {
    Maker *maker = mini_maker_from(parser, start);
    MiniLayer layer = {
        node_sequence(maker, steps->patterns.items, steps->weights.items, steps->patterns.count),
        RAT_ZERO};
    VEC_EACH (weight, steps->weights)
        layer.length = rat_add(layer.length, *weight);
    if (!rat_valid(layer.length))
        layer = (MiniLayer){
            maker_fail(maker, NOWHERE, "these weights pass the limit of exact time"), RAT_ONE};
    steps->patterns.count = steps->weights.count = 0;
    return layer;
}

// Dots divide a sequence into feet of equal length.
static MiniLayer parse_sequence(MiniParser *parser) {
    mini_peek_past_spaces(parser);
    const char *start = parser->at, *foot_start = start;
    if (parser->depth++ > BRACKETS_MAX)
        maker_fail(&parser->maker, mini_span_from(parser, start),
                   "brackets are nested deeper than the limit of %d", BRACKETS_MAX);
    Steps steps = {0}, feet = {0};
    while (mini_peek_past_spaces(parser) && !mini_is_among(mini_peek(parser), ",|]>})") &&
           !(steps.patterns.count > 0 && mini_is_for_all_steps(parser))) {
        if (mini_peek(parser) == '.' && !mini_starts_word(parser) && steps.patterns.count > 0) {
            steps_add(&feet, layer_of(parser, foot_start, &steps).pattern, RAT_ONE);
            foot_start = ++parser->at;
        } else {
            parse_step(parser, &steps);
        }
    }
    if (feet.patterns.count > 0 && steps.patterns.count > 0)
        steps_add(&feet, layer_of(parser, foot_start, &steps).pattern, RAT_ONE);
    MiniLayer layer = layer_of(parser, start, feet.patterns.count > 0 ? &feet : &steps);
    steps_free(&steps);
    steps_free(&feet);
    if (mini_peek(parser) == '?')
        layer.pattern = parse_operation(parser, *parser->at++, start, layer.pattern);
    parser->depth--;
    return layer;
}

static Value parse_all(MiniParser *parser) {
    Steps layers = {0};
    char separator = parse_layers(parser, &layers);
    Rat steps = layers.weights.items[0];
    VEC_EACH (length, layers.weights)
        steps = steps.num > 0 && length->num > 0 ? rat_lcm(steps, *length) : steps;
    Value pattern = finished_layers(parser, parser->text, &layers, separator);
    if (rat_valid(steps) && steps.num > 0)
        pattern = with_steps(&parser->maker, pattern, steps);
    steps_free(&layers);
    char next = mini_peek_past_spaces(parser);
    if (parser->at < parser->end && !parser->maker.failed)
        maker_fail(&parser->maker, mini_span_from(parser, parser->at), "this `%c` closes nothing",
                   isgraph((unsigned char)next) ? next : '?');
    return pattern;
}

bool mini_parse(Store *store, const char *text, size_t length, uint32_t offset, Value *pattern,
                Failure *failure) {
    MiniParser parser = {
        {.store = store, .failure = failure}, text, text, text + length, offset, .dice = DICE_MINI};
    MiniParser of_truths = parser;
    *pattern = parse_all(&parser);
    if (parser.maker.failed || parser.has_other_words || !parser.truths_differ)
        return !parser.maker.failed;
    // A string that is fine as values is not refused for what it would be as truths.
    of_truths.words = MINI_TRUTHS;
    of_truths.maker.failure = &(Failure){0};
    Value truths = parse_all(&of_truths);
    if (!of_truths.maker.failed)
        *pattern = NODE(mini_maker_from(&parser, text), READINGS, *pattern, truths);
    return !parser.maker.failed;
}
