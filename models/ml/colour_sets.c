// `colset` declarations.
#include "models/ml/ml.h"

typedef struct {
    Ml *ml;
    MlParser *parser;
    const char *name;
    Type *type;
    ColourSet *set;
    VEC(const char *) labels;
    VEC(const ColourSet *) parts;
    VEC(Type *) part_types;
    bool has_timed_part;
} SetReader;

static Value read_value(SetReader *reader, Type *type) {
    Value value = value_int(0);
    ml_evaluate(reader->ml, ml_parse_expression(reader->parser), type, &value);
    return value;
}

static void make_set(SetReader *reader, ColourSetKind kind, Type *type) {
    reader->type = type;
    reader->set = make_colour_set(reader->ml->loader, kind, reader->name, reader->parts.items,
                                  reader->parts.count);
}

static void read_range(SetReader *reader, ColourSet *set) {
    int64_t least = read_value(reader, reader->ml->integer).num;
    set->least = MAX_OF(set->least, least);
    ml_expect(reader->parser, "..");
    set->most = read_value(reader, reader->ml->integer).num;
    set->restricted = true;
}

static void read_part(SetReader *reader) {
    SourceSpan at = reader->parser->next->at;
    const MlSymbol *part = ml_use_colour_set(reader->ml, ml_expect_name(reader->parser), at);
    if (part && part->set->depth >= SET_DEPTH_MAX)
        failure_set(&reader->ml->failure, at,
                    "colour sets are nested more than %d deep here, which is the limit",
                    SET_DEPTH_MAX);
    VEC_PUSH(reader->parts, part ? part->set : NULL);
    VEC_PUSH(reader->part_types, part ? part->type : reader->ml->unit);
    reader->has_timed_part |= part && part->is_timed;
}

static void declare_synonym(SetReader *reader, Value value) {
    ml_declare(reader->ml, SYMBOL_CONSTRUCTOR, ml_expect_name(reader->parser), reader->type)
        ->value = value;
}

static void read_unit(SetReader *reader) {
    make_set(reader, SET_UNIT, reader->ml->unit);
    if (ml_accept(reader->parser, "with"))
        declare_synonym(reader, BLACK);
}

static void read_bool(SetReader *reader) {
    make_set(reader, SET_BOOL, reader->ml->boolean);
    if (!ml_accept(reader->parser, "with"))
        return;
    ml_expect(reader->parser, "(");
    declare_synonym(reader, value_bool(false));
    ml_expect(reader->parser, ",");
    declare_synonym(reader, value_bool(true));
    ml_expect(reader->parser, ")");
}

static void read_integer(SetReader *reader) {
    make_set(reader, SET_INTEGER, reader->ml->integer);
    if (ml_accept(reader->parser, "with"))
        read_range(reader, reader->set);
}

static unsigned char read_letter(SetReader *reader) {
    Value letter = read_value(reader, reader->ml->string);
    unsigned char byte = value_is(letter, VALUE_TEXT) ? (unsigned char)value_string(letter)[0] : 0;
    if (byte > INT8_MAX)
        ml_fail(reader->parser, "a range of characters beyond ASCII is not supported");
    return byte;
}

static void read_string(SetReader *reader) {
    make_set(reader, SET_TEXT, reader->ml->string);
    if (!ml_accept(reader->parser, "with"))
        return;
    reader->set->restricted = true;
    reader->set->lowest = read_letter(reader);
    ml_expect(reader->parser, "..");
    reader->set->highest = read_letter(reader);
    if (ml_accept(reader->parser, "and"))
        read_range(reader, reader->set);
}

static void finish_variants(SetReader *reader) {
    Ml *ml = reader->ml;
    Store *store = ml->loader->piece->store;
    make_set(reader, SET_VARIANTS, type_named(&ml->types, reader->name));
    reader->set->labels =
        ml_labels(ml, &(Type){.labels = reader->labels.items, .count = reader->labels.count});
    for (uint32_t i = 0; i < reader->labels.count; i++) {
        Type *content = reader->part_types.items[i];
        ml_declare(ml, SYMBOL_CONSTRUCTOR, reader->labels.items[i],
                   content ? type_function(&ml->types, content, reader->type) : reader->type)
            ->value = colour_set_variant(store, reader->set, i, BLACK);
    }
}

static void read_variants(SetReader *reader) {
    const char *separator = ml_is_word(reader->parser->next - 1, "union") ? "+" : "|";
    do {
        VEC_PUSH(reader->labels, ml_expect_name(reader->parser));
        if (*separator == '+' && ml_accept(reader->parser, ":")) {
            read_part(reader);
        } else {
            VEC_PUSH(reader->parts, NULL);
            VEC_PUSH(reader->part_types, NULL);
        }
    } while (ml_accept(reader->parser, separator));
    finish_variants(reader);
}

static void read_index(SetReader *reader) {
    ColourSet *range = make_colour_set(reader->ml->loader, SET_INTEGER, reader->name, NULL, 0);
    VEC_PUSH(reader->labels, ml_expect_name(reader->parser));
    ml_expect(reader->parser, "with");
    read_range(reader, range);
    VEC_PUSH(reader->parts, range);
    VEC_PUSH(reader->part_types, reader->ml->integer);
    finish_variants(reader);
}

static void read_product(SetReader *reader) {
    do
        read_part(reader);
    while (ml_accept(reader->parser, "*"));
    if (reader->parts.count < 2)
        ml_refuse(reader->parser, "`*`");
    make_set(
        reader, SET_PRODUCT,
        type_new(&reader->ml->types, TYPE_TUPLE, reader->part_types.items, reader->parts.count));
}

static void read_record(SetReader *reader) {
    do {
        VEC_PUSH(reader->labels, ml_expect_name(reader->parser));
        ml_expect(reader->parser, ":");
        read_part(reader);
    } while (ml_accept(reader->parser, "*"));
    Type *type = type_record(&reader->ml->types, reader->labels.items, reader->part_types.items,
                             reader->labels.count, false);
    if (!type) {
        ml_fail(reader->parser, "this record has two fields with one label");
        return;
    }
    make_set(reader, SET_RECORD, type);
    reader->set->labels = ml_labels(reader->ml, type);
    uint32_t *fields = ARENA_NEW(&reader->ml->loader->piece->arena, uint32_t, type->count);
    reader->set->declared_fields = fields;
    for (size_t i = 0; i < type->count; i++) {
        fields[i] = (uint32_t)type_find_field(type, reader->labels.items[i]);
        ((const ColourSet **)reader->set->parts)[fields[i]] = reader->parts.items[i];
    }
}

static void read_list(SetReader *reader) {
    read_part(reader);
    make_set(reader, SET_LIST,
             type_new(&reader->ml->types, TYPE_LIST, reader->part_types.items, 1));
    if (ml_accept(reader->parser, "with"))
        read_range(reader, reader->set);
}

static void read_subset(SetReader *reader) {
    Ml *ml = reader->ml;
    read_part(reader);
    make_set(reader, SET_SUBSET, reader->part_types.items[0]);
    bool is_listed = ml_accept(reader->parser, "with");
    if (!is_listed)
        ml_expect(reader->parser, "by");
    reader->set->predicate =
        read_value(reader, is_listed ? type_new(&ml->types, TYPE_LIST, &reader->type, 1)
                                     : type_function(&ml->types, reader->type, ml->boolean));
    Evaluator evaluator = model_evaluator(ml->loader);
    if (is_listed && !ml->failure.failed &&
        value_is_black(colour_set_members(&evaluator, reader->set)))
        ml_fail(reader->parser, evaluator.budget->failure.message);
}

static void read_alias(SetReader *reader, bool is_timed) {
    read_part(reader);
    if (reader->has_timed_part && !is_timed)
        ml_fail(reader->parser, "this is another name for a timed colour set; add `timed` to say "
                                "that it is timed too");
    if (!reader->parts.items[0])
        return;
    Arena *arena = &reader->ml->loader->piece->arena;
    reader->type = reader->part_types.items[0];
    reader->set = arena_copy(arena, reader->parts.items[0], 1, sizeof *reader->set);
    reader->set->name = arena_format(arena, "%s", reader->name);
}

static void read_definition(SetReader *reader, bool is_timed) {
    static const struct {
        const char *keyword;
        void (*read)(SetReader *reader);
    } kinds[] = {
        {"unit", read_unit},       {"bool", read_bool},      {"int", read_integer},
        {"intinf", read_integer},  {"time", read_integer},   {"string", read_string},
        {"with", read_variants},   {"union", read_variants}, {"index", read_index},
        {"product", read_product}, {"record", read_record},  {"list", read_list},
        {"subset", read_subset},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (ml_accept(reader->parser, kinds[i].keyword)) {
            kinds[i].read(reader);
            return;
        }
    }
    read_alias(reader, is_timed);
}

// `timed` and `declare …` end the declaration, but would read as arguments of what comes before.
static bool cut_suffixes(MlParser *parser) {
    bool is_timed = false;
    for (MlToken *token = (MlToken *)parser->next; token->kind != ML_END; token++) {
        is_timed |= ml_is_word(token, "timed");
        if (ml_is_word(token, "timed") || ml_is_word(token, "declare"))
            token->kind = ML_END;
    }
    return is_timed;
}

void ml_read_colour_set(Ml *ml, MlParser *parser) {
    SetReader reader = {.ml = ml, .parser = parser};
    const MlSymbol *before = ml->symbols;
    bool is_timed = cut_suffixes(parser);
    if (!ml_accept(parser, "color"))
        ml_expect(parser, "colset");
    reader.name = ml_expect_name(parser);
    ml_expect(parser, "=");
    read_definition(&reader, is_timed);
    ml_expect_end(parser);
    if (ml->failure.failed) {
        for (const MlSymbol *symbol = ml->symbols; symbol != before; symbol = symbol->earlier)
            ml_spoil(ml, symbol->kind, symbol->name);
        ml_spoil(ml, SYMBOL_TYPE, reader.name);
    } else {
        MlSymbol *symbol = ml_declare(ml, SYMBOL_TYPE, reader.name, reader.type);
        symbol->set = reader.set;
        symbol->is_timed = is_timed;
        ml_declare_set_functions(ml, symbol);
    }
    VEC_FREE(reader.labels);
    VEC_FREE(reader.parts);
    VEC_FREE(reader.part_types);
}
