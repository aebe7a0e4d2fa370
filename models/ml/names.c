// The table of names, and the declarations that fill it.
#include "models/ml/ml.h"

// Hundreds of times what a page of ML takes.
enum { TYPE_STEPS_MAX = 2000000 };

static MlParser open_tokens(Ml *ml, const char *text, const uint32_t *offsets, SourceSpan at) {
    Arena *arena = &ml->loader->scratch;
    ml->failure = (Failure){0};
    ml->types.steps_left = TYPE_STEPS_MAX;
    return (MlParser){ml_tokens(text, offsets, at, arena), arena, &ml->failure, 0};
}

// Only between declarations, when no name in the table is local.
static void index_symbols(Ml *ml) {
    VEC(MlSymbol *) recent = {0};
    for (MlSymbol *symbol = ml->symbols; symbol != ml->indexed; symbol = symbol->earlier)
        VEC_PUSH(recent, symbol);
    while (recent.count > 0) {
        MlSymbol *symbol = recent.items[--recent.count];
        bool is_type = symbol->kind == SYMBOL_TYPE;
        uint32_t index = key_set_add(&ml->names[is_type], symbol->name, strlen(symbol->name));
        if (index == ml->latest[is_type].count)
            VEC_PUSH(ml->latest[is_type], symbol);
        ml->latest[is_type].items[index] = symbol;
    }
    ml->indexed = ml->symbols;
    VEC_FREE(recent);
}

MlParser ml_open(Ml *ml, const Xml *element) {
    ModelLoader *loader = ml->loader;
    index_symbols(ml);
    if (!element)
        return ml_open_text(ml, "", NOWHERE);
    return open_tokens(ml, element->text,
                       xml_text_offsets(element, loader->text, loader->length, &loader->scratch),
                       element->at);
}

MlParser ml_open_text(Ml *ml, const char *text, SourceSpan at) {
    return open_tokens(ml, text, NULL, at);
}

MlSymbol *ml_declare(Ml *ml, SymbolKind kind, const char *name, Type *type) {
    MlSymbol *symbol = ARENA_NEW(&ml->loader->scratch, MlSymbol, 1);
    *symbol = (MlSymbol){.kind = kind, .name = name, .type = type, .earlier = ml->symbols};
    return ml->symbols = symbol;
}

MlSymbol *ml_declare_operation(Ml *ml, const char *name, Type *type, Expr operation) {
    MlSymbol *symbol = ml_declare(ml, SYMBOL_OPERATION, name, type);
    symbol->operation = operation;
    return symbol;
}

void ml_spoil(Ml *ml, SymbolKind kind, const char *name) {
    ml_declare(ml, kind, name, NULL)->spoilt =
        arena_copy(&ml->loader->scratch, &ml->failure, 1, sizeof ml->failure);
}

MlSymbol *ml_find(const Ml *ml, const char *name, bool is_type) {
    for (MlSymbol *symbol = ml->symbols; symbol != ml->indexed; symbol = symbol->earlier)
        if ((symbol->kind == SYMBOL_TYPE) == is_type && strcmp(symbol->name, name) == 0)
            return symbol;
    uint32_t index = key_set_find(&ml->names[is_type], name, strlen(name));
    return index == NO_INDEX ? NULL : ml->latest[is_type].items[index];
}

// What an unknown name belongs to, if it is something that we leave out on purpose.
static const char *excluded_feature(const char *name, const char *structure, const char *member) {
    if (ml_is_among(name, "bernoulli beta binomial chisq discrete erlang exponential gamma normal "
                          "poisson random rayleigh student uniform weibull") ||
        ml_is_among(structure, "Random CPN'Random") || ml_is_among(member, "ran"))
        return "random functions";
    if (ml_is_among(name, "ref ! := print use inc dec") ||
        ml_is_among(structure, "TextIO BinIO OS Output Array"))
        return "side effects";
    if (ml_is_among(name, "real floor ceil round trunc /") || ml_is_among(structure, "Real Math"))
        return "real numbers, and so real time,";
    return NULL;
}

static void refuse_name(Ml *ml, const char *name, bool is_type, SourceSpan at) {
    const char *dot = strchr(name, '.');
    const char *structure =
        arena_format(&ml->loader->scratch, "%.*s", dot ? (int)(dot - name) : 0, name);
    const char *feature = excluded_feature(name, structure, dot ? dot + 1 : "");
    const MlSymbol *owner = ml_find(ml, structure, true);
    Nearest nearest = {.wanted = name};
    for (const MlSymbol *symbol = ml->symbols; symbol; symbol = symbol->earlier)
        if ((symbol->kind == SYMBOL_TYPE) == is_type)
            nearest_offer(&nearest, symbol->name);
    if (feature)
        failure_set(&ml->failure, at, "%s are not supported (`%s`)", feature, name);
    else if (owner && owner->spoilt)
        failure_set(&ml->failure, owner->spoilt->at, "%s", owner->spoilt->message);
    else
        failure_set(&ml->failure, at, "`%s` is not declared, or not supported%s", name,
                    did_you_mean(nearest.best, '`', "").text);
}

MlSymbol *ml_use(Ml *ml, const char *name, bool is_type, SourceSpan at) {
    MlSymbol *symbol = ml_find(ml, name, is_type);
    Evaluator evaluator = model_evaluator(ml->loader);
    if (symbol && symbol->kind == SYMBOL_OPERATION && symbol->set &&
        value_is_black(colour_set_members(&evaluator, symbol->set))) {
        failure_set(&ml->failure, at, "`%s` is infinite or has more than %d colours",
                    symbol->set->name, COLOUR_SET_SIZE_MAX);
        return NULL;
    }
    if (symbol && !symbol->spoilt) {
        ml->reads_clock |= symbol->reads_clock;
        return symbol;
    }
    if (symbol)
        failure_set(&ml->failure, symbol->spoilt->at, "%s", symbol->spoilt->message);
    else if (!ml->failure.failed)
        refuse_name(ml, name, is_type, at);
    return NULL;
}

static bool evaluate(Ml *ml, const Expr *expr, Value *value) {
    Evaluator evaluator = model_evaluator(ml->loader);
    const Failure *failure = &ml->loader->budget.failure;
    return !ml->failure.failed &&
           (expr_eval(&evaluator, expr, NULL, value) ||
            failure_set(&ml->failure, failure->at.length > 0 ? failure->at : expr->at, "%s",
                        failure->message));
}

bool ml_evaluate(Ml *ml, MlNode *expression, Type *wanted, Value *value) {
    Variables *variables = ml->variables;
    ml->variables = NULL;
    ml_check(ml, expression, wanted);
    ml->slot_count = 0;
    Expr expr = ml->failure.failed ? (Expr){0} : ml_lower(ml, expression);
    ml->variables = variables;
    return evaluate(ml, &expr, value);
}

static void define_values(Ml *ml, const MlNode *declaration, const MlSymbol *before) {
    Expr expr = ml_lower(ml, declaration->items[1]);
    Expr pattern = ml_lower_pattern(ml, declaration->items[0]);
    Value value, *slots = ARENA_NEW(&ml->loader->scratch, Value, ml->slot_count);
    for (uint32_t i = 0; i < ml->slot_count; i++)
        slots[i] = UNBOUND;
    if (!evaluate(ml, &expr, &value))
        return;
    Evaluator evaluator = model_evaluator(ml->loader);
    if (expr_destructure(&evaluator, &pattern, value, slots) != MATCH_YES)
        failure_set(&ml->failure, pattern.at, "the value does not match this pattern");
    for (MlSymbol *symbol = ml->symbols; symbol != before; symbol = symbol->earlier)
        symbol->value = slots[symbol->slot];
}

static void define(Ml *ml, MlNode *declaration) {
    const MlSymbol *before = ml->symbols;
    ml->reads_clock = false;
    ml_check_declaration(ml, declaration);
    ml->slot_count = 0;
    if (declaration->kind == NODE_VAL && !ml->failure.failed)
        define_values(ml, declaration, before);
    for (size_t i = 0; declaration->kind == NODE_FUNS && i < declaration->count; i++) {
        Expr function = ml->failure.failed ? (Expr){0} : ml_lower_function(ml, declaration, i);
        evaluate(ml, &function, &declaration->items[i]->symbol->value);
    }
    for (MlSymbol *symbol = ml->symbols; symbol != before; symbol = symbol->earlier) {
        symbol->kind = SYMBOL_CONSTANT;
        symbol->reads_clock = ml->reads_clock;
    }
}

// Spoils whatever the declaration that starts here may declare, and returns where the next starts.
static const MlToken *spoil_declaration(Ml *ml, const MlToken *first) {
    int depth = 0;
    bool in_pattern = false;
    const MlToken *token = first;
    for (; token->kind != ML_END; token++) {
        const char *word = token->kind == ML_WORD ? token->text : "";
        if (depth <= 0 && token > first && ml_starts_declaration(token))
            break;
        depth += ml_is_among(word, "let local struct sig abstype") - ml_is_among(word, "end");
        if (token == first ||
            (ml_is_among(word, "val fun and") && (depth <= 0 || ml_is_word(first, "local"))))
            in_pattern = ml_is_among(word, "val fun and datatype");
        else if (ml_is_word(token, "=") && !ml_is_word(first, "datatype"))
            in_pattern = false;
        const MlSymbol *known = ml_is_name(token) ? ml_find(ml, word, false) : NULL;
        if (in_pattern && ml_is_name(token) &&
            !(known && known->kind == SYMBOL_CONSTRUCTOR && !ml_is_word(first, "datatype"))) {
            ml_spoil(ml, SYMBOL_CONSTANT, word);
            in_pattern = !ml_is_word(token - 1, "fun") &&
                         !(ml_is_word(first, "fun") && ml_is_word(token - 1, "and"));
        }
    }
    return token;
}

void ml_read_declarations(Ml *ml, MlParser *parser) {
    while (parser->next->kind != ML_END) {
        if (ml_accept(parser, ";"))
            continue;
        const MlToken *first = parser->next;
        index_symbols(ml);
        MlNode *declaration = ml_parse_declaration(parser);
        if (declaration && !ml_starts_declaration(parser->next))
            ml_refuse(parser, "the end of the declaration");
        else if (declaration)
            define(ml, declaration);
        else if (parser->next->kind != ML_END)
            ml_refuse(parser, "`val` or `fun`");
        if (!ml->failure.failed)
            continue;
        // These change the meaning of names that they do not mention.
        if (first->kind == ML_WORD && ml_is_among(first->text, "open use infix infixr nonfix"))
            model_refuse(ml->loader, first->at, "`%s` is not supported", first->text);
        parser->next = spoil_declaration(ml, first);
        ml->failure = (Failure){0};
    }
}

void ml_read_variables(Ml *ml, MlParser *parser) {
    VEC(const char *) names = {0};
    index_symbols(ml);
    ml_expect(parser, "var");
    do
        VEC_PUSH(names, ml_expect_name(parser));
    while (ml_accept(parser, ","));
    ml_expect(parser, ":");
    SourceSpan at = parser->next->at;
    const MlSymbol *set = ml_use_colour_set(ml, ml_expect_name(parser), at);
    ml_expect_end(parser);
    VEC_EACH (name, names) {
        if (ml->failure.failed)
            ml_spoil(ml, SYMBOL_VARIABLE, *name);
        else
            ml_declare(ml, SYMBOL_VARIABLE, *name, set->type)->set = set->set;
    }
    VEC_FREE(names);
}

const MlSymbol *ml_use_colour_set(Ml *ml, const char *name, SourceSpan at) {
    const MlSymbol *symbol = ml_use(ml, name, true, at);
    if (symbol && !symbol->set)
        failure_set(&ml->failure, at, "`%s` is a type, but not a colour set", name);
    return ml->failure.failed ? NULL : symbol;
}

Value ml_labels(Ml *ml, const Type *record) {
    Store *store = ml->loader->piece->store;
    Value *labels = ARENA_NEW(&ml->loader->scratch, Value, record->count);
    for (size_t i = 0; i < record->count; i++)
        labels[i] = store_string(store, record->labels[i]);
    return store_tuple(store, labels, record->count);
}

void ml_free(Ml *ml) {
    types_free(&ml->types);
    for (size_t i = 0; i < COUNT_OF(ml->names); i++) {
        key_set_free(&ml->names[i]);
        VEC_FREE(ml->latest[i]);
    }
}
