// Hindley and Milner's inference of types, which also resolves each name.
#include "models/ml/ml.h"

static void refuse_type(Ml *ml, SourceSpan at, Type *found, Type *wanted) {
    Text message = {0};
    text_add(&message, "this has the type ");
    type_write(&message, found);
    text_add(&message, ", but must have the type ");
    type_write(&message, wanted);
    failure_set(&ml->failure, at, "%s",
                ml->types.steps_left < 0 ? "the types here are too large to check" : message.items);
    VEC_FREE(message);
}

void ml_require(Ml *ml, SourceSpan at, Type *found, Type *wanted) {
    if (!ml->failure.failed && !types_unify(&ml->types, found, wanted))
        refuse_type(ml, at, found, wanted);
}

void ml_check(Ml *ml, MlNode *expression, Type *wanted) {
    ml_require(ml, expression->at, ml_type_of(ml, expression), wanted);
}

static Type *unknown(Ml *ml) {
    return type_variable(&ml->types);
}

static Type **unknowns(Ml *ml, size_t count) {
    Type **types = ARENA_NEW(ml->types.arena, Type *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = unknown(ml);
    return types;
}

// The type of a record expression or pattern whose fields have these types.
static Type *record_type(Ml *ml, const MlNode *record, Type *const *fields) {
    const char **labels = ARENA_NEW(ml->types.arena, const char *, record->count);
    for (size_t i = 0; i < record->count; i++)
        labels[i] = record->items[i]->name;
    Type *type = type_record(&ml->types, labels, fields, record->count, record->is_open);
    if (!type)
        failure_set(&ml->failure, record->at, "this record has two fields with one label");
    return type ? type : unknown(ml);
}

// Outside the library, a written type variable constrains nothing.
static Type *named_type(Ml *ml, const MlNode *node, Type **items) {
    if (node->count > 0 && strcmp(node->name, "ms") == 0)
        return type_multiset(&ml->types, items[0]);
    if (node->count > 0)
        return type_new(&ml->types, strcmp(node->name, "list") == 0 ? TYPE_LIST : TYPE_OPTION,
                        items, 1);
    if (node->name[0] == '\'') {
        const MlSymbol *known = ml_find(ml, node->name, true);
        return known ? known->type : unknown(ml);
    }
    const MlSymbol *symbol = ml_use(ml, node->name, true, node->at);
    return symbol ? symbol->type : unknown(ml);
}

Type *ml_written_type(Ml *ml, const MlNode *node) {
    Type **items = unknowns(ml, node->count);
    for (size_t i = 0; i < node->count; i++)
        items[i] = ml_written_type(ml, node->items[i]);
    switch (node->kind) {
    case NODE_FIELD:
        return items[0];
    case NODE_RECORD:
        return record_type(ml, node, items);
    case NODE_NAME:
        return named_type(ml, node, items);
    default:
        return type_new(&ml->types, node->kind == NODE_ARROW ? TYPE_FUNCTION : TYPE_TUPLE, items,
                        node->count);
    }
}

static Type *type_of_name(Ml *ml, MlNode *node) {
    MlSymbol *symbol = node->symbol = ml_use(ml, node->name, false, node->at);
    if (!symbol)
        return unknown(ml);
    if (symbol->kind == SYMBOL_VARIABLE && !ml->variables)
        failure_set(&ml->failure, node->at, "the variable `%s` has no value here", node->name);
    else if (symbol->kind == SYMBOL_VARIABLE)
        symbol->slot = variables_slot(ml->variables, symbol, symbol->name, symbol->set);
    return type_instance(&ml->types, symbol->type);
}

static void check_name_pattern(Ml *ml, MlNode *pattern, Type *wanted) {
    const MlSymbol *known = ml_find(ml, pattern->name, false);
    if (known && known->kind == SYMBOL_CONSTRUCTOR) {
        ml_check(ml, pattern, wanted);
        if (type_resolved(pattern->type)->kind == TYPE_FUNCTION)
            failure_set(&ml->failure, pattern->at, "`%s` needs an argument", pattern->name);
    } else {
        pattern->symbol = ml_declare(ml, SYMBOL_LOCAL, pattern->name, wanted);
    }
}

// Declares the pattern's names as SYMBOL_LOCAL.
static void check_pattern(Ml *ml, MlNode *pattern, Type *wanted);

static void check_constructor_pattern(Ml *ml, MlNode *pattern, Type *wanted) {
    MlNode *head = pattern->items[0];
    Type *content = unknown(ml);
    ml_check(ml, head, type_function(&ml->types, content, wanted));
    if (!ml->failure.failed &&
        (head->kind != NODE_NAME ||
         (head->symbol->kind != SYMBOL_CONSTRUCTOR &&
          (head->symbol->operation.kind != EXPR_CONS || pattern->items[1]->kind != NODE_TUPLE))))
        failure_set(&ml->failure, head->at, "only a constructor can be applied in a pattern");
    check_pattern(ml, pattern->items[1], content);
}

static void check_pattern(Ml *ml, MlNode *pattern, Type *wanted) {
    Type **items = unknowns(ml, MAX_OF(pattern->count, 1));
    pattern->type = wanted;
    switch (pattern->kind) {
    case NODE_NAME:
        check_name_pattern(ml, pattern, wanted);
        return;
    case NODE_APPLY:
        check_constructor_pattern(ml, pattern, wanted);
        return;
    case NODE_TYPED:
        ml_require(ml, pattern->at, ml_written_type(ml, pattern->items[1]), wanted);
        check_pattern(ml, pattern->items[0], wanted);
        return;
    case NODE_INTEGER:
    case NODE_STRING:
    case NODE_CHARACTER:
        ml_check(ml, pattern, wanted);
        return;
    case NODE_TUPLE:
        ml_require(ml, pattern->at, type_new(&ml->types, TYPE_TUPLE, items, pattern->count),
                   wanted);
        break;
    case NODE_RECORD:
        ml_require(ml, pattern->at, record_type(ml, pattern, items), wanted);
        break;
    case NODE_LIST:
        ml_require(ml, pattern->at, type_new(&ml->types, TYPE_LIST, items, 1), wanted);
        break;
    case NODE_WILDCARD:
    case NODE_FIELD:
    case NODE_AS:
        items[0] = wanted;
        break;
    default:
        failure_set(&ml->failure, pattern->at, "this is not a pattern");
        return;
    }
    bool has_parts = pattern->kind == NODE_TUPLE || pattern->kind == NODE_RECORD;
    for (size_t i = 0; i < pattern->count; i++)
        check_pattern(ml, pattern->items[i], items[has_parts ? i : 0]);
}

static Type *type_of_cases(Ml *ml, MlNode **cases, size_t count, Type *subject) {
    Type *result = unknown(ml);
    for (size_t i = 0; i < count; i += 2) {
        MlSymbol *outer = ml->symbols;
        check_pattern(ml, cases[i], subject);
        ml_check(ml, cases[i + 1], result);
        ml->symbols = outer;
    }
    return result;
}

void ml_check_declaration(Ml *ml, MlNode *declaration) {
    const MlSymbol *outer = ml->symbols;
    ml->types.level++;
    if (declaration->kind == NODE_VAL)
        check_pattern(ml, declaration->items[0], ml_type_of(ml, declaration->items[1]));
    for (size_t i = 0; declaration->kind == NODE_FUNS && i < declaration->count; i++)
        declaration->items[i]->symbol =
            ml_declare(ml, SYMBOL_LOCAL, declaration->items[i]->name, unknown(ml));
    for (size_t i = 0; declaration->kind == NODE_FUNS && i < declaration->count; i++)
        ml_check(ml, declaration->items[i], declaration->items[i]->symbol->type);
    ml->types.level--;
    for (const MlSymbol *symbol = ml->symbols; symbol != outer; symbol = symbol->earlier)
        if (!ml->failure.failed && !type_generalise(&ml->types, symbol->type))
            failure_set(
                &ml->failure, declaration->at,
                ml->types.steps_left < 0
                    ? "the type of `%s` is too large to check"
                    : "the type of a record in `%s` cannot be worked out; write it after a colon",
                symbol->name);
}

static Type *type_of_let(Ml *ml, MlNode *node) {
    MlSymbol *outer = ml->symbols;
    ml_check_declaration(ml, node->items[0]);
    Type *type = ml_type_of(ml, node->items[1]);
    ml->symbols = outer;
    return type;
}

static Type *type_of_application(Ml *ml, MlNode *node) {
    Type *from = unknown(ml), *to = unknown(ml);
    ml_check(ml, node->items[0], type_function(&ml->types, from, to));
    ml_check(ml, node->items[1], from);
    return to;
}

static Type *type_of_parts(Ml *ml, MlNode *node) {
    Type **items = unknowns(ml, node->count);
    for (size_t i = 0; i < node->count; i++)
        items[i] = ml_type_of(ml, node->items[i]);
    if (node->is_open)
        failure_set(&ml->failure, node->at, "only a pattern can leave fields out");
    return node->kind == NODE_TUPLE ? type_new(&ml->types, TYPE_TUPLE, items, node->count)
                                    : record_type(ml, node, items);
}

// Checks the items from `first` on against one type, and returns it.
static Type *all_alike(Ml *ml, MlNode *node, size_t first, Type *type) {
    for (size_t i = first; i < node->count; i++)
        ml_check(ml, node->items[i], type);
    return type;
}

static Type *infer(Ml *ml, MlNode *node) {
    Types *types = &ml->types;
    Type *any = unknown(ml);
    switch (node->kind) {
    case NODE_INTEGER:
        return ml->integer;
    case NODE_STRING:
        return ml->string;
    case NODE_CHARACTER:
        return ml->character;
    case NODE_NAME:
        return type_of_name(ml, node);
    case NODE_TUPLE:
    case NODE_RECORD:
        return type_of_parts(ml, node);
    case NODE_FIELD:
    case NODE_RAISE:
        return all_alike(ml, node, 0, any);
    case NODE_LIST:
        return type_new(types, TYPE_LIST, (Type *[]){all_alike(ml, node, 0, any)}, 1);
    case NODE_SUM:
        return all_alike(ml, node, 0, type_multiset(types, any));
    case NODE_SELECTOR:
        return type_function(types, type_record(types, &node->name, &any, 1, true), any);
    case NODE_APPLY:
        return type_of_application(ml, node);
    case NODE_ANDALSO:
    case NODE_ORELSE:
        return all_alike(ml, node, 0, ml->boolean);
    case NODE_IF:
        ml_check(ml, node->items[0], ml->boolean);
        return all_alike(ml, node, 1, any);
    case NODE_CASE:
        return type_of_cases(ml, node->items + 1, node->count - 1, ml_type_of(ml, node->items[0]));
    case NODE_FN:
        return type_function(types, any, type_of_cases(ml, node->items, node->count, any));
    case NODE_LET:
        return type_of_let(ml, node);
    case NODE_TYPED:
        any = ml_written_type(ml, node->items[1]);
        ml_check(ml, node->items[0], any);
        return any;
    default:
        failure_set(&ml->failure, node->at,
                    node->is_timed
                        ? "a time stamp is supported on an inscription, its summands and "
                          "the branches of its `if`, but not here; lists are joined by ^^"
                        : "only a pattern can have this");
        return any;
    }
}

Type *ml_type_of(Ml *ml, MlNode *expression) {
    return expression->type = ml->failure.failed ? unknown(ml) : infer(ml, expression);
}
