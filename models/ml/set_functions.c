// The functions that come with each colour set.
#include "models/ml/ml.h"
#include "models/primitives.h"

#include <inttypes.h>

PRIMITIVE_RUN(is_legal) {
    *result = value_bool(colour_set_contains(evaluator, call->primitive->context, operands[0]));
    return !evaluator->budget->failure.failed;
}

// The set's members were listed when the function's name was first used.
static const Object *members_of(const Expr *call) {
    return ((const ColourSet *)call->primitive->context)->members.object;
}

PRIMITIVE_RUN(all_members) {
    *result = value_object(members_of(call));
    return true;
}

PRIMITIVE_RUN(count_members) {
    *result = value_int(members_of(call)->count);
    return true;
}

PRIMITIVE_RUN(member_at) {
    if (!check_slice(evaluator, call, operands[0].num, 1, members_of(call)->count))
        return false;
    *result = members_of(call)->items[operands[0].num];
    return true;
}

PRIMITIVE_RUN(position_of) {
    *result = value_int(colour_set_position(call->primitive->context, operands[0]));
    return result->num >= 0 ||
           failure_set(&evaluator->budget->failure, call->at, "this colour is not in the set");
}

// As value_compare, but a record's fields count in the order of their declaration.
static int compare_within(const ColourSet *set, Value a, Value b) {
    if (set->depth == 0 || value_equal(a, b))
        return value_compare(a, b);
    if (set->kind == SET_SUBSET)
        return compare_within(set->parts[0], a, b);
    const Value *left = a.object->items, *right = b.object->items;
    if (set->kind == SET_VARIANTS)
        return left[VARIANT_INDEX].num != right[VARIANT_INDEX].num
                   ? value_compare(a, b)
                   : compare_within(set->parts[left[VARIANT_INDEX].num], left[VARIANT_CONTENT],
                                    right[VARIANT_CONTENT]);
    bool is_record = set->kind == SET_RECORD;
    for (uint32_t i = 0; i + is_record < MIN_OF(a.object->count, b.object->count); i++) {
        uint32_t item = is_record ? set->declared_fields[i] : i;
        int order = compare_within(set->parts[set->kind == SET_LIST ? 0 : item],
                                   left[item + is_record], right[item + is_record]);
        if (order != 0)
            return order;
    }
    return COMPARE(a.object->count, b.object->count);
}

PRIMITIVE_RUN(is_less) {
    *result = value_bool(compare_within(call->primitive->context, operands[0], operands[1]) < 0);
    return true;
}

static uint32_t part_of(const Expr *call) {
    return *(const uint32_t *)call->primitive->context;
}

PRIMITIVE_RUN(is_variant) {
    *result = value_bool(operands[0].object->items[VARIANT_INDEX].num == part_of(call));
    return true;
}

PRIMITIVE_RUN(with_item) {
    const Object *whole = operands[0].object;
    Value *items = memory_copied(whole->items, whole->count, sizeof *items);
    items[part_of(call)] = operands[1];
    *result = store_shaped(evaluator->store,
                           value_has_shape(operands[0], SHAPE_RECORD) ? SHAPE_RECORD : SHAPE_TUPLE,
                           items, whole->count);
    free(items);
    return true;
}

static MlSymbol *declare(Ml *ml, const MlSymbol *set, const char *name, Type *from, Type *to,
                         Primitive primitive) {
    ModelLoader *loader = ml->loader;
    Expr operation = {.kind = EXPR_PRIMITIVE,
                      .operand_count = 1,
                      .primitive =
                          arena_copy(&loader->piece->arena, &primitive, 1, sizeof primitive)};
    return ml_declare_operation(ml, arena_format(&loader->scratch, "%s.%s", set->name, name),
                                type_function(&ml->types, from, to), operation);
}

static const uint32_t *keep_part(Ml *ml, uint32_t part) {
    return arena_copy(&ml->loader->piece->arena, &part, 1, sizeof part);
}

// `C.set_label whole part` takes its arguments one after another, so ML wraps the operation.
static void declare_setter(Ml *ml, const MlSymbol *set, uint32_t part) {
    Arena *scratch = &ml->loader->scratch;
    Type *type = set->type, *pair[] = {type, type->items[part]};
    bool is_record = type->kind == TYPE_RECORD;
    const char *name = is_record ? arena_format(scratch, "set_%s", type->labels[part])
                                 : arena_format(scratch, "set_%" PRIu32, part + 1);
    MlSymbol *setter = declare(ml, set, name, type_new(&ml->types, TYPE_TUPLE, pair, 2), type,
                               (Primitive){with_item, true, keep_part(ml, part + is_record)});
    setter->operation.operand_count = 2;
    MlParser parser = ml_open_text(
        ml,
        arena_format(scratch, "val %s = fn CPN'whole => fn CPN'part => %s (CPN'whole, CPN'part)",
                     setter->name, setter->name),
        NOWHERE);
    ml_read_declarations(ml, &parser);
}

static void declare_product(Ml *ml, const MlSymbol *set) {
    Types *types = &ml->types;
    size_t count = set->type->count;
    Type **factors = ARENA_NEW(types->arena, Type *, count);
    for (size_t i = 0; i < count; i++)
        factors[i] = type_multiset(types, set->type->items[i]);
    declare(ml, set, "mult", type_new(types, TYPE_TUPLE, factors, count),
            type_multiset(types, set->type), list_product)
        ->operation.operand_count = (uint32_t)count;
}

static void declare_part_functions(Ml *ml, const MlSymbol *set) {
    const ColourSet *whole = set->set;
    for (uint32_t part = 0; part < whole->part_count; part++) {
        if (whole->kind == SET_PRODUCT || whole->kind == SET_RECORD)
            declare_setter(ml, set, part);
        else if (whole->kind == SET_VARIANTS)
            declare(ml, set,
                    arena_format(&ml->loader->scratch, "of_%s",
                                 value_string(whole->labels.object->items[part])),
                    set->type, ml->boolean, (Primitive){is_variant, true, keep_part(ml, part)});
    }
    if (whole->kind == SET_PRODUCT)
        declare_product(ml, set);
}

void ml_declare_set_functions(Ml *ml, const MlSymbol *set) {
    Type *type = set->type;
    const ColourSet *colours = set->set;
    declare(ml, set, "all", ml->unit, type_multiset(&ml->types, type),
            (Primitive){all_members, false, colours})
        ->set = colours;
    declare(ml, set, "size", ml->unit, ml->integer, (Primitive){count_members, false, colours})
        ->set = colours;
    declare(ml, set, "col", ml->integer, type, (Primitive){member_at, false, colours})->set =
        colours;
    declare(ml, set, "ord", type, ml->integer, (Primitive){position_of, false, colours})->set =
        colours;
    declare(ml, set, "legal", type, ml->boolean, (Primitive){is_legal, false, colours});
    declare(ml, set, "lt", type_new(&ml->types, TYPE_TUPLE, (Type *[]){type, type}, 2), ml->boolean,
            (Primitive){is_less, true, colours})
        ->operation.operand_count = 2;
    if (type == ml->integer || (colours->kind == SET_VARIANTS && colours->depth == 0))
        declare(ml, set, "mkstr", type, ml->string, text_of_value);
    declare_part_functions(ml, set);
}
