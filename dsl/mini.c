#include "dsl/mini.h"

#include "dsl/mini_reader.h"
#include "engine/pattern/harmony.h"
#include "engine/pattern/nodes/signals.h"
#include "engine/pattern/numbers.h"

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

static Value chord_from(MiniParser *parser, const char *start) {
    Maker *maker = mini_maker_from(parser, start);
    int length = (int)(parser->at - start);
    const char *nearest = NULL;
    Intervals chord;
    if (!chord_read(start, (size_t)length, &chord, &nearest))
        return maker_fail(maker, NOWHERE, "there is no chord '%.*s'%s%s%s", length, start,
                          nearest ? "; did you mean '" : "", nearest ? nearest : "",
                          nearest ? "'?"
                          : memchr(start, '\'', (size_t)length)
                              ? "; after its name come i, o or a number of notes up to 32"
                              : "");
    Value notes[INTERVALS_MAX];
    for (size_t i = 0; i < chord.count; i++)
        notes[i] = value_int(chord.steps[i]);
    return node_make(maker, NODE_STACK, notes, chord.count);
}

static Value parse_word(MiniParser *parser) {
    const char *start = parser->at;
    mini_skip_word(parser);
    if (parser->in_chord)
        return chord_from(parser, start);
    size_t length = (size_t)(parser->at - start);
    Rat number = mini_number_in(start, length);
    return NODE(mini_maker_from(parser, start), PURE,
                rat_valid(number) ? value_number(number)
                                  : store_text(parser->maker.store, start, length));
}

static Value checked_numbers(MiniParser *parser, Value pattern) {
    const Object *misfit = node_find_misfit(pattern, reads_as_number);
    if (!misfit)
        return pattern;
    return maker_fail(&parser->maker, misfit->at,
                      "expected a number, not '%.*s'; a `let` is not seen inside quotes, so pass "
                      "it to fast(…) or euclid(…)",
                      (int)misfit->at.length, parser->text + (misfit->at.offset - parser->offset));
}

// What follows an operator, which is numbers even within a chord's name.
static Value parse_numbers(MiniParser *parser, bool whole_sequence) {
    bool in_chord = parser->in_chord;
    parser->in_chord = false;
    Value pattern = whole_sequence ? parse_sequence(parser).pattern : parse_term(parser);
    parser->in_chord = in_chord;
    return checked_numbers(parser, pattern);
}

// A number right after `@`, `!` or `?`; invalid if there is none.
static Rat parse_amount(MiniParser *parser) {
    const char *start = parser->at;
    if (!mini_starts_word(parser))
        return RAT_INVALID;
    mini_skip_word(parser);
    Rat amount = mini_number_in(start, (size_t)(parser->at - start));
    if (!rat_valid(amount) || amount.num < 0)
        maker_fail(mini_maker_from(parser, start), NOWHERE,
                   "expected a number, 0 or more, after `%c`", start[-1]);
    return amount;
}

// Tidal reads all the rest of a sequence as a polymeter's step count, so that is done wherever the
// rest could be numbers. Strudel reads one step, which is what is left to do otherwise.
static bool rest_is_numbers(const MiniParser *parser) {
    int depth = 0;
    for (const char *at = parser->at; at < parser->end && depth >= 0; at++) {
        if (depth == 0 && mini_is_among(*at, ",|"))
            break;
        if (mini_is_letter(*at) && !isdigit((unsigned char)*at))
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

static Value parse_group(MiniParser *parser) {
    const char *start = parser->at++;
    char close = (char)(*start == '[' ? ']' : *start == '<' ? '>' : '}');
    Steps layers = {0};
    char separator = parse_layers(parser, &layers);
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
    if (!mini_is_among(letter, "~-"))
        return mini_fail_here(parser, "a word, a number, `~` or a bracket");
    parser->at++;
    return node_silence(&parser->maker);
}

static Value parse_euclid(MiniParser *parser, const char *start, Value pattern) {
    Value numbers[3] = {value_int(0), value_int(0), value_int(0)};
    size_t count = 0;
    do
        numbers[count++] = parse_numbers(parser, true);
    while (count < COUNT_OF(numbers) && mini_take(parser, ','));
    if (count < 2 || !mini_take(parser, ')'))
        return mini_fail_here(parser, "pulses and steps, as in bd(3,8) or bd(3,8,2)");
    return NODE(mini_maker_from(parser, start), EUCLID, pattern, numbers[0], numbers[1], numbers[2],
                value_bool(false));
}

static Value parse_field(MiniParser *parser, const char *start, Value pattern) {
    Value field = parse_term(parser);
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

static Value parse_chord(MiniParser *parser, const char *start, Value root) {
    bool in_chord = parser->in_chord;
    parser->in_chord = true;
    Value notes = parse_term(parser);
    parser->in_chord = in_chord;
    root = checked_numbers(parser, root);
    bool is_plain = node_is(root, NODE_PURE);
    return NODE(mini_maker_from(parser, start), COMBINE, is_plain ? notes : root,
                is_plain ? root : notes, value_int(ARITHMETIC_ADD));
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
        Rat chance = parse_amount(parser);
        Value dice = value_int(parser->dice++);
        return NODE(mini_maker_from(parser, start), DEGRADE, pattern,
                    value_number(rat_valid(chance) ? chance : (Rat){1, 2}), dice,
                    value_bool(false));
    }
    Value number = parse_numbers(parser, false);
    if (sign == '.') {
        pattern = checked_numbers(parser, pattern);
        return NODE(mini_maker_from(parser, start), COUNT_UP, pattern, number, value_bool(false));
    }
    return node_make(mini_maker_from(parser, start), sign == '*' ? NODE_FAST : NODE_SLOW,
                     (Value[]){pattern, number}, 2);
}

// `@n` and `!n` add n - 1, and a bare `@`, `_` or `!` adds one.
static Rat parse_increase(MiniParser *parser, char sign, Rat so_far) {
    Rat amount = sign == '_' ? RAT_INVALID : parse_amount(parser);
    return rat_add(so_far, rat_valid(amount) ? rat_sub(amount, RAT_ONE) : RAT_ONE);
}

static void parse_step(MiniParser *parser, Steps *steps) {
    const char *start = parser->at;
    Value pattern = parse_term(parser);
    Rat weight = RAT_ONE, copies = RAT_ONE;
    for (;;) {
        char sign = mini_peek_past_spaces(parser);
        bool is_range = sign == '.' && mini_peek_at(parser, 1) == '.';
        if (!is_range && !mini_is_among(sign, "*/(?:'@_!"))
            break;
        parser->at += 1 + is_range;
        if (sign == '!')
            copies = parse_increase(parser, sign, copies);
        else if (mini_is_among(sign, "@_"))
            weight = parse_increase(parser, sign, weight);
        else
            pattern = parse_operation(parser, sign, start, pattern);
    }
    maker_spend(&parser->maker, MIN_OF(MAX_OF(copies.num, 0), PARTS_MAX) / 4);
    if (copies.den != 1 || !rat_valid(weight))
        maker_fail(mini_maker_from(parser, start), NOWHERE,
                   "`!` needs a whole number, and `@` a small one");
    else if (copies.num > PARTS_MAX - (int64_t)steps->patterns.count)
        maker_fail(mini_maker_from(parser, start), NOWHERE,
                   "this sequence passes the limit of %d steps", PARTS_MAX);
    for (int64_t i = 0; i < copies.num && weight.num > 0 && !parser->maker.failed; i++)
        steps_add(steps, pattern, weight);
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
    while (mini_peek_past_spaces(parser) && !mini_is_among(mini_peek(parser), ",|]>})")) {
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
    parser->depth--;
    return layer;
}

bool mini_parse(Store *store, const char *text, size_t length, uint32_t offset, Value *pattern,
                Failure *failure) {
    MiniParser parser = {
        {.store = store, .failure = failure}, text, text, text + length, offset, .dice = DICE_MINI};
    Steps layers = {0};
    char separator = parse_layers(&parser, &layers);
    if (parser.at < parser.end && !parser.maker.failed)
        maker_fail(&parser.maker, mini_span_from(&parser, parser.at), "this `%c` closes nothing",
                   isgraph((unsigned char)*parser.at) ? *parser.at : '?');
    *pattern = joined_layers(&parser, text, &layers, separator);
    steps_free(&layers);
    return !parser.maker.failed;
}
