#include "engine/pattern/readings.h"

#include "engine/pattern/harmony.h"

static Rat ratio_read(const char *word, size_t length) {
    const char *sign = memchr(word, '%', length);
    return sign ? rat_div(rat_parse(word, (size_t)(sign - word)),
                          rat_parse(sign + 1, length - (size_t)(sign + 1 - word)))
                : rat_parse(word, length);
}

Rat amount_read(const char *word, size_t length) {
    // Whole, half, third, quarter, fifth, sixth, eighth and sixteenth.
    static const char letters[] = {'w', 'h', 't', 'q', 'f', 'x', 'e', 's'};
    static const int64_t parts[] = {1, 2, 3, 4, 5, 6, 8, 16};
    const char *letter = length > 0 ? memchr(letters, word[length - 1], sizeof letters) : NULL;
    if (!letter)
        return ratio_read(word, length);
    Rat count = length == 1                   ? RAT_ONE
                : length == 2 && *word == '-' ? rat_int(-1)
                                              : ratio_read(word, length - 1);
    return rat_div(count, rat_int(parts[letter - letters]));
}

static Rat amount_of(Value value) {
    return value_is(value, VALUE_TEXT) ? amount_read(value_string(value), value.object->count)
                                       : RAT_INVALID;
}

static bool is_no_amount(Value value) {
    return !rat_valid(amount_of(value));
}

// The node again, with `read` applied to the items that give it its values.
static Value with_values_read(Maker *maker, const Object *node, Value (*read)(Maker *, Value)) {
    Value *items = memory_copied(node->items, node->count, sizeof *items);
    for (uint32_t i = 0; i < node->count; i++) {
        if (node_takes_values(node, i))
            items[i] = read(maker, items[i]);
    }
    SourceSpan outer = maker->at;
    maker->at = node->at;
    Value made = node_make(maker, node->op, items, node->count);
    maker->at = outer;
    free(items);
    return made;
}

Value read_as_truths(Maker *maker, Value pattern) {
    if (!(node_traits(pattern) & TRAIT_READINGS) || maker->failed)
        return pattern;
    return node_is(pattern, NODE_READINGS)
               ? pattern.object->items[1]
               : with_values_read(maker, pattern.object, read_as_truths);
}

// Replaces each word to which `number_of` gives a number.
static Value words_read(Maker *maker, Value pattern, Rat (*number_of)(Value),
                        Value (*read)(Maker *, Value)) {
    if (!(node_traits(pattern) & TRAIT_WORDS) || maker->failed)
        return pattern;
    const Object *node = pattern.object;
    if (node->op != NODE_PURE)
        return with_values_read(maker, node, read);
    Rat number = number_of(node->items[0]);
    SourceSpan outer = maker->at;
    maker->at = node->at;
    pattern = rat_valid(number) ? NODE(maker, PURE, value_number(number)) : pattern;
    maker->at = outer;
    return pattern;
}

static Value amounts_read(Maker *maker, Value pattern) {
    return words_read(maker, pattern, amount_of, amounts_read);
}

Value read_as_amounts(Maker *maker, Value pattern) {
    if (!is_no_amount(pattern))
        return value_number(amount_of(pattern));
    return node_find_misfit(pattern, is_no_amount) ? amounts_read(maker, pattern) : pattern;
}

static Rat interval_of(Value value) {
    int64_t semitones;
    return value_is(value, VALUE_TEXT) && interval_read(value_string(value), &semitones)
               ? rat_int(semitones)
               : RAT_INVALID;
}

Value read_as_intervals(Maker *maker, Value pattern) {
    return words_read(maker, pattern, interval_of, read_as_intervals);
}
