#include "dsl/formula/colour_reader.h"

#include "engine/value/colour_set.h"

static bool read_value(FormulaReader *reader, const ColourSet *set, Value *colour);

static bool refuse_set(FormulaReader *reader, const ColourSet *set) {
    Text wanted = {0};
    text_format(&wanted, "a colour of `%s`", set->name);
    formula_refuse(reader, wanted.items);
    VEC_FREE(wanted);
    return false;
}

// The longest label that comes next, or NO_INDEX.
static uint32_t accept_label(FormulaReader *reader, const ColourSet *set) {
    size_t word = formula_word_length(reader), longest = 0;
    uint32_t found = NO_INDEX;
    for (uint32_t i = 0; i < set->part_count; i++) {
        const Object *label = set->labels.object->items[i].object;
        if (label->count >= word && label->count > longest &&
            label->count <= reader->length - reader->at &&
            memcmp(reader->text + reader->at, label->items, label->count) == 0) {
            found = i;
            longest = label->count;
        }
    }
    reader->at += longest;
    return found;
}

static bool read_variant(FormulaReader *reader, const ColourSet *set, Value *colour) {
    uint32_t index = accept_label(reader, set);
    Value content = BLACK;
    if (index == NO_INDEX)
        return refuse_set(reader, set);
    if (set->parts[index] && !read_value(reader, set->parts[index], &content))
        return false;
    *colour = colour_set_variant(reader->scope->store, set, index, content);
    return true;
}

static bool read_record(FormulaReader *reader, const ColourSet *set, Value *colour) {
    Value *items = ARENA_NEW(reader->scope->arena, Value, set->part_count + 1);
    bool *given = ARENA_NEW(reader->scope->arena, bool, set->part_count);
    items[0] = set->labels;
    for (uint32_t i = 0; i < set->part_count; i++) {
        if (!formula_expect(reader, i == 0 ? "{" : ","))
            return false;
        uint32_t field = accept_label(reader, set);
        if (field == NO_INDEX || given[field])
            return formula_refuse(reader, "the label of another field");
        given[field] = true;
        if (!formula_expect(reader, "=") ||
            !read_value(reader, set->parts[field], &items[field + 1]))
            return false;
    }
    *colour = store_shaped(reader->scope->store, SHAPE_RECORD, items, set->part_count + 1);
    return formula_expect(reader, "}");
}

static bool read_sequence(FormulaReader *reader, const ColourSet *set, Value *colour) {
    bool is_list = set->kind == SET_LIST, read = formula_expect(reader, is_list ? "[" : "(");
    Values items = {0};
    while (read && (is_list ? formula_peek(reader) != ']' : items.count < set->part_count)) {
        const ColourSet *part = set->parts[is_list ? 0 : items.count];
        VEC_PUSH(items, BLACK);
        read = (items.count == 1 || formula_expect(reader, ",")) &&
               read_value(reader, part, &VEC_LAST(items));
    }
    *colour = store_shaped(reader->scope->store, is_list ? SHAPE_LIST : SHAPE_TUPLE, items.items,
                           items.count);
    VEC_FREE(items);
    return read && formula_expect(reader, is_list ? "]" : ")");
}

static bool read_text(FormulaReader *reader, const ColourSet *set, Value *colour) {
    char quote = formula_peek(reader);
    if (quote != '"' && quote != '\'')
        return refuse_set(reader, set);
    Text text = {0};
    while (++reader->at < reader->length && reader->text[reader->at] != quote) {
        bool escaped = reader->text[reader->at] == '\\' && reader->at + 1 < reader->length;
        const char *byte = &reader->text[reader->at += escaped];
        text_append(&text,
                    escaped && *byte == 'n'   ? "\n"
                    : escaped && *byte == 't' ? "\t"
                                              : byte,
                    1);
    }
    *colour = store_text(reader->scope->store, text_string(&text), text.count);
    VEC_FREE(text);
    return formula_expect(reader, (char[]){quote, '\0'});
}

static bool read_bare(FormulaReader *reader, const ColourSet *set, Value *colour) {
    switch (set->kind) {
    case SET_UNIT:
        *colour = BLACK;
        return formula_accept(reader, "•") || formula_accept(reader, "dot") ||
               (formula_expect(reader, "(") && formula_expect(reader, ")"));
    case SET_BOOL:
        *colour = value_bool(formula_accept(reader, "true"));
        return colour->num || formula_accept(reader, "false") || refuse_set(reader, set);
    case SET_INTEGER: {
        int64_t sign = formula_accept(reader, "~") ? -1 : 1, number = 0;
        bool read = formula_read_integer(reader, &number);
        *colour = value_int(sign * number);
        return read;
    }
    case SET_TEXT:
        return read_text(reader, set, colour);
    case SET_VARIANTS:
        return read_variant(reader, set, colour);
    case SET_RECORD:
        return read_record(reader, set, colour);
    default:
        return read_sequence(reader, set, colour);
    }
}

static bool read_value(FormulaReader *reader, const ColourSet *set, Value *colour) {
    while (set->kind == SET_SUBSET)
        set = set->parts[0];
    bool enclosed =
        set->kind != SET_UNIT && set->kind != SET_PRODUCT && formula_accept(reader, "(");
    bool read = formula_descend(reader) && read_bare(reader, set, colour);
    reader->depth--;
    return read && (!enclosed || formula_expect(reader, ")"));
}

bool formula_read_member(FormulaReader *reader, const ColourSet *set, Value *colour) {
    formula_peek(reader);
    size_t start = reader->at;
    if (!read_value(reader, set, colour))
        return false;
    Budget budget = {.steps_left = EVAL_STEPS_MAX};
    Evaluator evaluator = {.store = reader->scope->store, .budget = &budget};
    return colour_set_contains(&evaluator, set, *colour) ||
           failure_set(
               reader->failure,
               (SourceSpan){reader->offset + (uint32_t)start, (uint32_t)(reader->at - start)},
               "this is no colour of `%s`", set->name);
}
