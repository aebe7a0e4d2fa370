#include "engine/value/colour_set.h"

#include "engine/base/key_set.h"

static bool is_within(const ColourSet *set, int64_t number) {
    return set->least <= number && number <= set->most;
}

int64_t colour_set_position(const ColourSet *set, Value colour) {
    const Object *ranks = set->ranks.object;
    const Value *found =
        bsearch(&colour, ranks->items, ranks->count / 2, 2 * sizeof(Value), values_in_order);
    return found ? found[1].num : -1;
}

static bool passes(Evaluator *evaluator, const ColourSet *set, Value colour) {
    Value verdict;
    if (value_is(set->predicate, VALUE_FUNCTION))
        return closure_call(evaluator, set->predicate, colour, &verdict) && verdict.num;
    return colour_set_position(set, colour) >= 0;
}

static bool contains_parts(Evaluator *evaluator, const ColourSet *set, const Object *whole) {
    uint32_t first = set->kind == SET_RECORD;
    // A value that shares its parts can be far larger than the work that made it.
    if (!budget_spend(evaluator->budget, 1))
        return failure_set(&evaluator->budget->failure, NOWHERE,
                           "checking colours of `%s` takes more than %d steps, which is the limit",
                           set->name, EVAL_STEPS_MAX);
    for (uint32_t i = first; i < whole->count; i++)
        if (!colour_set_contains(evaluator, set->parts[set->kind == SET_LIST ? 0 : i - first],
                                 whole->items[i]))
            return false;
    return true;
}

bool colour_set_contains(Evaluator *evaluator, const ColourSet *set, Value colour) {
    switch (set->kind) {
    case SET_INTEGER:
        return is_within(set, colour.num);
    case SET_TEXT:
        for (const char *byte = value_string(colour); *byte; byte++)
            if ((unsigned char)*byte < set->lowest || (unsigned char)*byte > set->highest)
                return false;
        return is_within(set, colour.object->count);
    case SET_VARIANTS: {
        const ColourSet *part = set->parts[colour.object->items[VARIANT_INDEX].num];
        return !part || colour_set_contains(evaluator, part, colour.object->items[VARIANT_CONTENT]);
    }
    case SET_LIST:
        return is_within(set, colour.object->count) &&
               contains_parts(evaluator, set, colour.object);
    case SET_PRODUCT:
    case SET_RECORD:
        return contains_parts(evaluator, set, colour.object);
    case SET_SUBSET:
        return colour_set_contains(evaluator, set->parts[0], colour) &&
               passes(evaluator, set, colour);
    default:
        return true;
    }
}

Value colour_set_variant(Store *store, const ColourSet *set, uint32_t index, Value content) {
    Value items[] = {value_int(index), set->labels.object->items[index], content};
    return store_shaped(store, SHAPE_VARIANT, items, set->parts[index] ? 3 : 2);
}

// Each of these returns false if the colours are too many.

static bool list_variants(Evaluator *evaluator, const ColourSet *set, Values *out) {
    for (uint32_t i = 0; i < set->part_count; i++) {
        if (!set->parts[i]) {
            VEC_PUSH(*out, colour_set_variant(evaluator->store, set, i, BLACK));
            continue;
        }
        Value contents = colour_set_members(evaluator, set->parts[i]);
        if (value_is_black(contents) || out->count + contents.object->count > COLOUR_SET_SIZE_MAX)
            return false;
        VEC_EACH (content, *contents.object)
            VEC_PUSH(*out, colour_set_variant(evaluator->store, set, i, *content));
    }
    return true;
}

// All sequences of `length` parts, as tuples, records or lists.
static bool list_sequences(Evaluator *evaluator, const ColourSet *set, size_t length, Values *out) {
    Shape shape = set->kind == SET_LIST     ? SHAPE_LIST
                  : set->kind == SET_RECORD ? SHAPE_RECORD
                                            : SHAPE_TUPLE;
    size_t total = 1, first = shape == SHAPE_RECORD;
    for (size_t i = 0; i < length; i++) {
        Value members = colour_set_members(evaluator, set->parts[shape == SHAPE_LIST ? 0 : i]);
        if (value_is_black(members) ||
            out->count + (total *= members.object->count) > COLOUR_SET_SIZE_MAX)
            return false;
    }
    Value *items = NEW(Value, length + 1);
    items[0] = set->labels;
    for (size_t number = 0; number < total; number++) {
        for (size_t digit = length, rest = number; digit-- > 0;) {
            // A list's first item changes fastest, and the last of anything else.
            size_t i = shape == SHAPE_LIST     ? length - 1 - digit
                       : shape == SHAPE_RECORD ? set->declared_fields[digit]
                                               : digit;
            const Object *members = set->parts[shape == SHAPE_LIST ? 0 : i]->members.object;
            items[first + i] = members->items[rest % members->count];
            rest /= members->count;
        }
        VEC_PUSH(*out, store_shaped(evaluator->store, shape, items, first + length));
    }
    free(items);
    return true;
}

static bool list_subset(Evaluator *evaluator, const ColourSet *set, Values *out) {
    bool is_listed = !value_is(set->predicate, VALUE_FUNCTION);
    Value candidates = is_listed ? set->predicate : colour_set_members(evaluator, set->parts[0]);
    if (value_is_black(candidates))
        return false;
    KeySet seen = {0};
    VEC_EACH (colour, *candidates.object) {
        Value identity = value_identity(*colour);
        size_t known = seen.keys.count;
        if (key_set_add(&seen, &identity.num, sizeof identity.num) == known &&
            colour_set_contains(evaluator, is_listed ? set->parts[0] : set, *colour))
            VEC_PUSH(*out, *colour);
    }
    key_set_free(&seen);
    return !evaluator->budget->failure.failed;
}

// Even two colours make too many lists of this length.
enum { LISTED_LENGTH_MAX = 20 };

static bool list_members(Evaluator *evaluator, const ColourSet *set, Values *out) {
    switch (set->kind) {
    case SET_UNIT:
        VEC_PUSH(*out, BLACK);
        return true;
    case SET_BOOL:
        VEC_PUSH(*out, value_bool(false));
        VEC_PUSH(*out, value_bool(true));
        return true;
    case SET_INTEGER:
        if ((__int128)set->most - set->least >= COLOUR_SET_SIZE_MAX)
            return false;
        for (int64_t i = 0; i <= set->most - set->least; i++)
            VEC_PUSH(*out, value_int(set->least + i));
        return true;
    case SET_VARIANTS:
        return list_variants(evaluator, set, out);
    case SET_LIST:
        for (int64_t length = set->least; length <= set->most; length++)
            if (set->most > LISTED_LENGTH_MAX ||
                !list_sequences(evaluator, set, (size_t)length, out))
                return false;
        return true;
    case SET_PRODUCT:
    case SET_RECORD:
        return list_sequences(evaluator, set, set->part_count, out);
    case SET_SUBSET:
        return list_subset(evaluator, set, out);
    default:
        return false;
    }
}

static Value rank_members(Store *store, const Object *members) {
    Value *pairs = NEW(Value, 2 * (size_t)members->count + 1);
    for (size_t i = 0; i < members->count; i++) {
        pairs[2 * i] = members->items[i];
        pairs[2 * i + 1] = value_int((int64_t)i);
    }
    qsort(pairs, members->count, 2 * sizeof *pairs, values_in_order);
    Value ranks = store_shaped(store, SHAPE_LIST, pairs, 2 * (size_t)members->count);
    free(pairs);
    return ranks;
}

Value colour_set_members(Evaluator *evaluator, const ColourSet *set) {
    Values members = {0};
    if (value_is_black(set->members) && list_members(evaluator, set, &members)) {
        ColourSet *kept = (ColourSet *)set;
        kept->members = store_shaped(evaluator->store, SHAPE_LIST, members.items, members.count);
        kept->ranks = rank_members(evaluator->store, kept->members.object);
    }
    VEC_FREE(members);
    return set->members;
}
