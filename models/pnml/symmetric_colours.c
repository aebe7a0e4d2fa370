#include "models/pnml/symmetric_terms.h"
#include "models/primitives.h"

bool read_subterms(TermReader *reader, const Xml *term, size_t least, size_t most, Subterms *out) {
    size_t count = 0;
    XML_EACH(child, term) {
        count++;
    }
    *out = (Subterms){ARENA_NEW(&reader->sorts->loader->scratch, const Xml *, count), 0};
    XML_EACH(child, term) {
        out->items[out->count++] = xml_is(child, "subterm") && child->first ? child->first : child;
    }
    return (least <= count && count <= most) ||
           model_refuse(reader->sorts->loader, term->at, "<%s> cannot have %zu operands",
                        term->name, count);
}

// Looks a term's constant up in a table that its sort's order indexes.
static bool look_up(Evaluator *evaluator, const Expr *call, const Value *operands, Value *result) {
    (void)evaluator;
    const Value *table = call->primitive->context;
    *result = table[operands[0].object->items[VARIANT_INDEX].num];
    return true;
}

static Expr make_look_up(ModelLoader *loader, const Value *table, Expr key, SourceSpan at) {
    Primitive *primitive = ARENA_NEW(&loader->piece->arena, Primitive, 1);
    *primitive = (Primitive){look_up, true, table};
    return make_primitive(loader, primitive, at, &key, 1);
}

static bool step_in_cycle(Evaluator *evaluator, const Expr *call, const Value *operands,
                          Value *result) {
    (void)evaluator;
    const ColourSet *set = call->primitive->context;
    const Object *members = set->members.object;
    int64_t index = set->kind == SET_INTEGER ? operands[0].num - set->least
                                             : operands[0].object->items[VARIANT_INDEX].num;
    *result = members->items[(uint64_t)(index + members->count + operands[1].num) % members->count];
    return true;
}

static bool read_neighbour(TermReader *reader, const Xml *term, const ColourSet **sort,
                           Expr *colour) {
    ModelLoader *loader = reader->sorts->loader;
    Subterms subterms;
    Expr operands[2];
    *sort = NULL;
    if (!read_subterms(reader, term, 1, 1, &subterms) ||
        !read_colour(reader, subterms.items[0], sort, &operands[0]))
        return false;
    Evaluator evaluator = model_evaluator(loader);
    if (((*sort)->kind != SET_VARIANTS && (*sort)->kind != SET_INTEGER) ||
        value_is_black(colour_set_members(&evaluator, *sort)))
        return model_refuse(loader, term->at, "<%s> needs an enumeration or a range", term->name);
    Primitive *step = ARENA_NEW(&loader->piece->arena, Primitive, 1);
    *step = (Primitive){step_in_cycle, true, *sort};
    operands[1] = make_constant(value_int(xml_is(term, "successor") ? 1 : -1), term->at);
    *colour = make_primitive(loader, step, term->at, operands, 2);
    return true;
}

static bool read_partition_of(TermReader *reader, const Xml *term, const ColourSet **sort,
                              Expr *colour) {
    ModelLoader *loader = reader->sorts->loader;
    Declaration *partition = sorts_find(reader->sorts, term, "refpartition", "partition");
    const ColourSet *whole = partition ? sort_within(reader->sorts, partition->element) : NULL;
    Subterms subterms;
    Expr key;
    if (!whole || !(*sort = declared_sort(reader->sorts, partition)) ||
        !read_subterms(reader, term, 1, 1, &subterms) ||
        !read_colour(reader, subterms.items[0], &whole, &key))
        return false;
    Value *table = ARENA_NEW(&loader->piece->arena, Value, whole->part_count);
    uint32_t part = 0, covered = 0;
    for (const Xml *element = partition->element->first->next; element; element = element->next) {
        XML_EACH(member, element) {
            Expr constant;
            if (whole->kind != SET_VARIANTS || part >= (*sort)->part_count ||
                !read_colour(reader, member, &whole, &constant) || constant.kind != EXPR_CONSTANT)
                return model_refuse(loader, member->at,
                                    "a partition must list an enumeration's constants");
            Value *entry = &table[constant.constant.object->items[VARIANT_INDEX].num];
            covered += value_is_black(*entry);
            *entry = colour_set_variant(loader->piece->store, *sort, part, BLACK);
        }
        part++;
    }
    *colour = make_look_up(loader, table, key, term->at);
    return covered == whole->part_count ||
           model_refuse(loader, partition->element->at, "this partition leaves a colour out");
}

static bool read_tuple(TermReader *reader, const Xml *term, const ColourSet **sort, Expr *colour) {
    ModelLoader *loader = reader->sorts->loader;
    Subterms subterms;
    if (!read_subterms(reader, term, 1, SIZE_MAX, &subterms))
        return false;
    if (subterms.count == 1)
        return read_colour(reader, subterms.items[0], sort, colour);
    const ColourSet **parts = ARENA_NEW(&loader->scratch, const ColourSet *, subterms.count);
    Expr *items = ARENA_NEW(&loader->scratch, Expr, subterms.count);
    for (size_t i = 0; i < subterms.count; i++)
        if (!read_colour(reader, subterms.items[i], &parts[i], &items[i]))
            return false;
    *sort = make_colour_set(loader, SET_PRODUCT, "a product", parts, subterms.count);
    *colour = make_node(loader, (Expr){.kind = EXPR_TUPLE, .at = term->at}, items, subterms.count);
    return true;
}

static bool read_logic(TermReader *reader, const Xml *term, const ColourSet **sort, Expr *colour) {
    ModelLoader *loader = reader->sorts->loader;
    size_t exactly = xml_is(term, "not") ? 1 : xml_is(term, "imply") ? 2 : 0;
    Subterms subterms;
    if (!read_subterms(reader, term, MAX_OF(exactly, 1), exactly ? exactly : SIZE_MAX, &subterms))
        return false;
    Expr *items = ARENA_NEW(&loader->scratch, Expr, subterms.count);
    *sort = reader->sorts->boolean;
    for (size_t i = 0; i < subterms.count; i++)
        if (!read_colour(reader, subterms.items[i], sort, &items[i]))
            return false;
    if (exactly)
        items[0] = make_node(loader, (Expr){.kind = EXPR_OPERATOR, .at = term->at, .op = OP_NOT},
                             items, 1);
    *colour = make_junction(loader, xml_is(term, "and") ? EXPR_AND : EXPR_OR, term->at, items,
                            subterms.count);
    return true;
}

static const char *const operator_names[] = {
    [OP_ADD] = "addition",
    [OP_SUB] = "subtraction",
    [OP_MUL] = "mult",
    [OP_DIV] = "div",
    [OP_MOD] = "mod",
    [OP_NEGATE] = "",
    [OP_EQUAL] = "equality",
    [OP_UNEQUAL] = "inequality",
    [OP_LESS] = "lessthan lt ltp",
    [OP_AT_MOST] = "lessthanorequal leq",
    [OP_GREATER] = "greaterthan gt gtp",
    [OP_AT_LEAST] = "greaterthanorequal geq",
};

static bool read_operator(TermReader *reader, const Xml *term, Operator op, const ColourSet **sort,
                          Expr *colour) {
    Sorts *sorts = reader->sorts;
    const ColourSet *shared = op < OP_EQUAL ? sorts->integer : NULL;
    Subterms subterms;
    Expr operands[2];
    if (!read_subterms(reader, term, 2, 2, &subterms) ||
        !read_colour(reader, subterms.items[0], &shared, &operands[0]) ||
        !read_colour(reader, subterms.items[1], &shared, &operands[1]))
        return false;
    if (op >= OP_LESS && shared->kind != SET_INTEGER && shared->kind != SET_VARIANTS)
        return model_refuse(sorts->loader, term->at, "<%s> needs an ordered sort", term->name);
    *sort = op < OP_EQUAL ? sorts->integer : sorts->boolean;
    *colour = op == OP_DIV
                  ? make_primitive(sorts->loader, &integer_divide, term->at, operands, 2)
                  : make_node(sorts->loader,
                              (Expr){.kind = EXPR_OPERATOR, .at = term->at, .op = op}, operands, 2);
    return true;
}

static bool read_declared(TermReader *reader, const Xml *term, const ColourSet **sort,
                          Expr *colour) {
    Sorts *sorts = reader->sorts;
    bool is_variable = xml_is(term, "variable");
    Declaration *declaration =
        is_variable ? sorts_find(sorts, term, "refvariable", "variabledecl")
                    : sorts_find(sorts, term, "declaration", "feconstant partitionelement");
    if (!declaration || !(*sort = declared_sort(sorts, declaration)))
        return false;
    const Xml *element = declaration->element;
    const char *name = xml_attribute(element, *xml_attribute(element, "name") ? "name" : "id");
    if (is_variable && !reader->variables)
        return model_refuse(sorts->loader, term->at, "a marking cannot hold the variable `%s`",
                            name);
    if (is_variable)
        *colour = make_slot(variables_slot(reader->variables, declaration, name, *sort), term->at);
    else if ((*sort)->kind == SET_VARIANTS && declaration->position < (*sort)->part_count)
        *colour = make_constant(
            colour_set_variant(sorts->loader->piece->store, *sort, declaration->position, BLACK),
            term->at);
    else
        return model_refuse(sorts->loader, element->at, "this constant is in no enumeration");
    return true;
}

static bool read_literal(Sorts *sorts, const Xml *term, const ColourSet **sort, Expr *colour) {
    const char *text = xml_attribute(term, "value");
    *colour = make_constant(BLACK, term->at);
    if (sorts_is_dot(sorts, term)) {
        *sort = sorts->unit;
        return true;
    }
    if (xml_is(term, "booleanconstant")) {
        *sort = sorts->boolean;
        colour->constant = value_bool(is_one_of(text, "true 1"));
        return is_one_of(text, "true false 1 0") ||
               model_refuse(sorts->loader, term->at, "`%s` is neither true nor false", text);
    }
    *sort = term->first ? sort_within(sorts, term) : sorts->integer;
    colour->constant = value_int(0);
    // Contest models call a multiplicity of 0 positive, so only a range's bounds are held to.
    bool ranged = *sort && xml_is(term, "finiteintrangeconstant");
    return *sort &&
           ((*sort)->kind == SET_INTEGER ||
            model_refuse(sorts->loader, term->at, "this number has a sort that holds none")) &&
           model_read_integer(sorts->loader, text, term->at, "this constant",
                              ranged ? (*sort)->least : -WEIGHT_MAX,
                              ranged ? (*sort)->most : WEIGHT_MAX, &colour->constant.num);
}

static bool read_any_colour(TermReader *reader, const Xml *term, const ColourSet **sort,
                            Expr *colour) {
    if (sorts_is_dot(reader->sorts, term) ||
        xml_is_one_of(term, "booleanconstant numberconstant finiteintrangeconstant"))
        return read_literal(reader->sorts, term, sort, colour);
    if (xml_is_one_of(term, "variable useroperator"))
        return read_declared(reader, term, sort, colour);
    if (xml_is(term, "tuple"))
        return read_tuple(reader, term, sort, colour);
    if (xml_is_one_of(term, "successor predecessor"))
        return read_neighbour(reader, term, sort, colour);
    if (xml_is(term, "partitionelementof"))
        return read_partition_of(reader, term, sort, colour);
    if (xml_is_one_of(term, "and or not imply"))
        return read_logic(reader, term, sort, colour);
    for (Operator op = 0; op < COUNT_OF(operator_names); op++)
        if (xml_is_one_of(term, operator_names[op]))
            return read_operator(reader, term, op, sort, colour);
    return model_refuse(reader->sorts->loader, term->at, "the term <%s> is not supported here",
                        term->name);
}

bool read_colour(TermReader *reader, const Xml *term, const ColourSet **sort, Expr *colour) {
    const ColourSet *wanted = *sort, *found = NULL;
    if (!read_any_colour(reader, term, &found, colour))
        return false;
    *sort = found;
    return !wanted || sorts_agree(wanted, found) ||
           model_refuse(reader->sorts->loader, term->at,
                        "this term's sort is `%s`, but `%s` is needed", found->name, wanted->name);
}
