// Checked ML to the evaluator's expressions.
#include "models/ml/ml.h"
#include "models/primitives.h"

// Every case and call copies the slots in scope, so they must stay few.
enum { SLOTS_MAX = 1000 };

typedef Expr Lowering(Ml *ml, const MlNode *node);

static Store *store_of(const Ml *ml) {
    return ml->loader->piece->store;
}

static Expr *new_exprs(Ml *ml, size_t count) {
    return ARENA_NEW(&ml->loader->scratch, Expr, count);
}

static Expr new_slot(Ml *ml, SourceSpan at) {
    if (ml->slot_count >= SLOTS_MAX)
        failure_set(&ml->failure, at, "more than %d names are in scope here, which is the limit",
                    SLOTS_MAX);
    return make_slot(ml->slot_count++, at);
}

static Expr make_shaped(Ml *ml, Shape shape, SourceSpan at, const Expr *items, size_t count) {
    if (shape == SHAPE_TUPLE && count == 0)
        return make_constant(BLACK, at);
    return make_node(ml->loader, (Expr){.kind = EXPR_TUPLE, .shape = (uint8_t)shape, .at = at},
                     items, count);
}

static Expr lower_items(Ml *ml, const MlNode *node, Expr whole, Lowering *lower) {
    Expr *items = new_exprs(ml, node->count);
    for (size_t i = 0; i < node->count; i++)
        items[i] = lower(ml, node->items[i]);
    return whole.kind == EXPR_TUPLE ? make_shaped(ml, whole.shape, whole.at, items, node->count)
                                    : make_node(ml->loader, whole, items, node->count);
}

// NULL, with a failure, if types do not say which record or tuple it is.
static const Type *known_record(Ml *ml, Type *type, SourceSpan at) {
    type = type_resolved(type);
    if (type->kind == TYPE_VARIABLE)
        failure_set(&ml->failure, at,
                    "the type of this record cannot be worked out; write it after a colon");
    return type->kind == TYPE_VARIABLE ? NULL : type;
}

static Expr lower_record(Ml *ml, const MlNode *node, Lowering *lower) {
    const Type *type = known_record(ml, node->type, node->at);
    if (!type || type->kind != TYPE_RECORD) {
        failure_set(&ml->failure, node->at, "this pattern matches no record");
        return make_constant(BLACK, node->at);
    }
    Expr *items = new_exprs(ml, type->count + 1);
    items[0] = make_constant(ml_labels(ml, type), node->at);
    for (size_t field = 0; field < type->count; field++) {
        size_t i = 0;
        while (i < node->count && strcmp(node->items[i]->name, type->labels[field]) != 0)
            i++;
        items[field + 1] =
            i < node->count ? lower(ml, node->items[i]->items[0]) : new_slot(ml, node->at);
    }
    return make_shaped(ml, SHAPE_RECORD, node->at, items, type->count + 1);
}

// `parts` are a subject, then a pattern and a body for each case.
static Expr make_case(Ml *ml, SourceSpan at, uint32_t added, const Expr *parts, size_t count) {
    Expr node = {
        .kind = EXPR_CASE, .at = at, .scope = {(uint16_t)ml->slot_count, (uint16_t)added, 0}};
    return make_node(ml->loader, node, parts, count);
}

static Expr lower_cases(Ml *ml, SourceSpan at, Expr subject, MlNode *const *cases, size_t count) {
    uint32_t outer = ml->slot_count, added = 0;
    Expr *parts = new_exprs(ml, count + 1);
    parts[0] = subject;
    for (size_t i = 0; i < count; i += 2) {
        parts[i + 1] = ml_lower_pattern(ml, cases[i]);
        added = MAX_OF(added, ml->slot_count - outer);
        parts[i + 2] = ml_lower(ml, cases[i + 1]);
        ml->slot_count = outer;
    }
    return make_case(ml, at, added, parts, count + 1);
}

static Expr apply_operation(Ml *ml, Expr operation, Expr argument, SourceSpan at) {
    uint32_t count = operation.operand_count;
    operation.at = at;
    if (count == 1)
        return make_node(ml->loader, operation, &argument, 1);
    if (argument.kind == EXPR_TUPLE)
        return make_node(ml->loader, operation, argument.operands, count);
    Expr *operands = new_exprs(ml, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = argument.kind == EXPR_CONSTANT
                          ? make_constant(argument.constant.object->items[i], at)
                          : make_slot(ml->slot_count + i, at);
    Expr parts[] = {argument, make_shaped(ml, SHAPE_TUPLE, at, operands, count),
                    make_node(ml->loader, operation, operands, count)};
    return argument.kind == EXPR_CONSTANT ? parts[2] : make_case(ml, at, count, parts, 3);
}

// Whether applying it needs no function value.
static bool is_direct(const MlNode *node) {
    if (node->kind != NODE_NAME)
        return node->kind == NODE_SELECTOR || node->kind == NODE_FN;
    return node->symbol->kind == SYMBOL_OPERATION ||
           (node->symbol->kind == SYMBOL_CONSTRUCTOR &&
            type_resolved(node->type)->kind == TYPE_FUNCTION);
}

static Expr apply_directly(Ml *ml, const MlNode *function, Expr argument, SourceSpan at) {
    if (function->kind == NODE_FN)
        return lower_cases(ml, function->at, argument, function->items, function->count);
    if (function->kind == NODE_SELECTOR) {
        const Type *record = known_record(ml, function->type->items[0], at);
        int field =
            record ? type_find_field(record, function->name) + (record->kind == TYPE_RECORD) : 0;
        Expr operands[] = {argument, make_constant(value_int(field), at)};
        return record ? make_primitive(ml->loader, &list_item, at, operands, 2) : argument;
    }
    const MlSymbol *symbol = function->symbol;
    if (symbol->kind == SYMBOL_OPERATION)
        return apply_operation(ml, symbol->operation, argument, at);
    const Value *variant = symbol->value.object->items;
    Expr items[] = {make_constant(variant[VARIANT_INDEX], at),
                    make_constant(variant[VARIANT_NAME], at), argument};
    return make_shaped(ml, SHAPE_VARIANT, at, items, COUNT_OF(items));
}

static Expr lower_group(Ml *ml, MlNode *const *functions, size_t count, size_t member) {
    uint32_t outer = ml->slot_count;
    SourceSpan at = functions[member]->at;
    Expr *bodies = new_exprs(ml, count);
    for (size_t i = 0; i < count; i++) {
        Expr itself = new_slot(ml, at);
        if (functions[i]->kind == NODE_FN && functions[i]->symbol)
            functions[i]->symbol->slot = itself.slot;
    }
    Expr argument = new_slot(ml, at);
    for (size_t i = 0; i < count && !ml->failure.failed; i++)
        bodies[i] = apply_directly(ml, functions[i], argument, at);
    ml->slot_count = outer;
    Expr lambda = {.kind = EXPR_CLOSURE, .at = at, .scope = {(uint16_t)outer, 0, (uint16_t)member}};
    return make_node(ml->loader, lambda, bodies, count);
}

Expr ml_lower_function(Ml *ml, const MlNode *functions, size_t member) {
    return lower_group(ml, functions->items, functions->count, member);
}

static Expr lower_let(Ml *ml, const MlNode *node) {
    const MlNode *declaration = node->items[0];
    if (declaration->kind == NODE_VAL)
        return lower_cases(ml, declaration->at, ml_lower(ml, declaration->items[1]),
                           (MlNode *[]){declaration->items[0], node->items[1]}, 2);
    size_t count = declaration->count;
    Expr *functions = new_exprs(ml, count), *names = new_exprs(ml, count);
    for (size_t i = 0; i < count; i++) {
        functions[i] = i == 0 ? ml_lower_function(ml, declaration, 0) : functions[0];
        functions[i].scope.member = (uint16_t)i;
    }
    for (size_t i = 0; i < count; i++)
        names[i] = new_slot(ml, node->at);
    Expr parts[] = {make_shaped(ml, SHAPE_TUPLE, node->at, functions, count),
                    make_shaped(ml, SHAPE_TUPLE, node->at, names, count),
                    ml_lower(ml, node->items[1])};
    ml->slot_count -= (uint32_t)count;
    return make_case(ml, node->at, (uint32_t)count, parts, COUNT_OF(parts));
}

static Expr lower_application(Ml *ml, const MlNode *node) {
    Expr operands[] = {{0}, ml_lower(ml, node->items[1])};
    if (ml->failure.failed)
        return operands[1];
    if (is_direct(node->items[0]))
        return apply_directly(ml, node->items[0], operands[1], node->at);
    operands[0] = ml_lower(ml, node->items[0]);
    return make_primitive(ml->loader, &function_apply, node->at, operands, 2);
}

static Expr lower_name(const MlNode *node) {
    const MlSymbol *symbol = node->symbol;
    return symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_VARIABLE
               ? make_slot(symbol->slot, node->at)
               : make_constant(symbol->value, node->at);
}

// What expressions and patterns have in common.
static Expr lower_data(Ml *ml, const MlNode *node, Lowering *lower) {
    switch (node->kind) {
    case NODE_INTEGER:
        return make_constant(value_int(node->number), node->at);
    case NODE_NAME:
        return lower_name(node);
    case NODE_TYPED:
        return lower(ml, node->items[0]);
    case NODE_RECORD:
        return lower_record(ml, node, lower);
    case NODE_TUPLE:
    case NODE_LIST:
        return lower_items(ml, node,
                           (Expr){.kind = EXPR_TUPLE,
                                  .shape = node->kind == NODE_LIST ? SHAPE_LIST : SHAPE_TUPLE,
                                  .at = node->at},
                           lower);
    default:
        return make_constant(store_string(store_of(ml), node->name), node->at);
    }
}

Expr ml_lower_pattern(Ml *ml, const MlNode *pattern) {
    if (pattern->kind == NODE_WILDCARD)
        return new_slot(ml, pattern->at);
    if (pattern->kind == NODE_NAME && pattern->symbol->kind == SYMBOL_LOCAL)
        pattern->symbol->slot = new_slot(ml, pattern->at).slot;
    if (pattern->kind == NODE_AS)
        return lower_items(ml, pattern, (Expr){.kind = EXPR_BOTH, .at = pattern->at},
                           ml_lower_pattern);
    if (pattern->kind == NODE_APPLY)
        return apply_directly(ml, pattern->items[0], ml_lower_pattern(ml, pattern->items[1]),
                              pattern->at);
    return lower_data(ml, pattern, ml_lower_pattern);
}

Expr ml_lower(Ml *ml, const MlNode *node) {
    Expr whole = {.at = node->at};
    if (ml->failure.failed)
        return whole;
    if (is_direct(node))
        return lower_group(ml, (MlNode *[]){(MlNode *)node}, 1, 0);
    switch (node->kind) {
    case NODE_APPLY:
        return lower_application(ml, node);
    case NODE_CASE:
        return lower_cases(ml, node->at, ml_lower(ml, node->items[0]), node->items + 1,
                           node->count - 1);
    case NODE_LET:
        return lower_let(ml, node);
    case NODE_RAISE:
        whole = make_constant(store_string(store_of(ml), node->name), node->at);
        return make_primitive(ml->loader, &exception_raise, node->at, &whole, 1);
    case NODE_SUM:
        whole = (Expr){.kind = EXPR_PRIMITIVE, .at = node->at, .primitive = &list_join};
        return lower_items(ml, node, whole, ml_lower);
    case NODE_IF:
    case NODE_ANDALSO:
    case NODE_ORELSE:
        whole.kind = node->kind == NODE_IF        ? EXPR_IF
                     : node->kind == NODE_ANDALSO ? EXPR_AND
                                                  : EXPR_OR;
        return lower_items(ml, node, whole, ml_lower);
    default:
        return lower_data(ml, node, ml_lower);
    }
}
