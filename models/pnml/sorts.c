#include "models/pnml/sorts.h"

static void declare_all(Sorts *sorts, const Xml *parent) {
    uint32_t position = 0;
    XML_EACH(child, parent) {
        const char *id = xml_attribute(child, "id");
        if (*id && key_set_add(&sorts->ids, id, strlen(id)) < sorts->declarations.count)
            model_refuse(sorts->loader, child->at, "two declarations have the id `%s`", id);
        else if (*id)
            VEC_PUSH(sorts->declarations, (Declaration){child, parent, NULL, position++, false});
        declare_all(sorts, child);
    }
}

Sorts sorts_read(const PnmlGraph *graph) {
    ModelLoader *loader = graph->loader;
    Sorts sorts = {.loader = loader,
                   .unit = make_colour_set(loader, SET_UNIT, "dot", NULL, 0),
                   .boolean = make_colour_set(loader, SET_BOOL, "bool", NULL, 0),
                   .integer = make_colour_set(loader, SET_INTEGER, "integer", NULL, 0)};
    for (size_t i = 0; i < graph->declarations.count; i++)
        declare_all(&sorts, graph->declarations.items[i]);
    return sorts;
}

void sorts_free(Sorts *sorts) {
    key_set_free(&sorts->ids);
    VEC_FREE(sorts->declarations);
}

static Declaration *declaration_of(Sorts *sorts, const char *id) {
    uint32_t index = key_set_find(&sorts->ids, id, strlen(id));
    return index == NO_INDEX ? NULL : &sorts->declarations.items[index];
}

Declaration *sorts_find(Sorts *sorts, const Xml *element, const char *attribute,
                        const char *kinds) {
    const char *id = xml_attribute(element, attribute);
    Declaration *found = declaration_of(sorts, id);
    if (found && xml_is_one_of(found->element, kinds))
        return found;
    if (found)
        model_refuse(sorts->loader, element->at, "`%s` is a <%s>, which is not supported here", id,
                     found->element->name);
    else
        model_refuse(sorts->loader, element->at, "`%s` is not declared", id);
    return NULL;
}

bool sorts_is_dot(Sorts *sorts, const Xml *term) {
    if (!xml_is(term, "useroperator"))
        return xml_is(term, "dotconstant");
    const char *id = xml_attribute(term, "declaration");
    const Declaration *named = declaration_of(sorts, id);
    return named ? xml_is(named->element, "namedsort") && xml_is(named->element->first, "dot")
                 : strcmp(id, "dot") == 0;
}

// TAPAAL gives every constant its sort's name, and only the ids tell them apart.
static bool has_distinct_names(const Xml *enumeration) {
    KeySet names = {0};
    bool distinct = true;
    XML_EACH(child, enumeration) {
        const char *name = xml_attribute(child, "name");
        size_t before = names.keys.count;
        distinct &= !*name || key_set_add(&names, name, strlen(name)) == before;
    }
    key_set_free(&names);
    return distinct;
}

// Its constants learn their sort here, so that all uses of one enumeration share it.
static const ColourSet *read_enumeration(Sorts *sorts, const Xml *element, const char *name) {
    VEC(Declaration *) constants = {0};
    Values labels = {0};
    bool named = has_distinct_names(element);
    XML_EACH(child, element) {
        Declaration *constant = declaration_of(sorts, xml_attribute(child, "id"));
        const char *label =
            xml_attribute(child, named && *xml_attribute(child, "name") ? "name" : "id");
        if (!constant)
            continue;
        VEC_PUSH(constants, constant);
        VEC_PUSH(labels, store_string(sorts->loader->piece->store, label));
    }
    const ColourSet *known = constants.count > 0 ? constants.items[0]->set : NULL;
    if (constants.count == 0) {
        model_refuse(sorts->loader, element->at, "this <%s> has no members", element->name);
    } else if (!known) {
        const ColourSet **parts =
            ARENA_NEW(&sorts->loader->scratch, const ColourSet *, labels.count);
        ColourSet *set = make_colour_set(sorts->loader, SET_VARIANTS, name, parts, labels.count);
        set->labels = store_tuple(sorts->loader->piece->store, labels.items, labels.count);
        known = set;
        VEC_EACH (constant, constants)
            (*constant)->set = set;
    }
    VEC_FREE(constants);
    VEC_FREE(labels);
    return known;
}

static const ColourSet *read_integers(Sorts *sorts, const Xml *element, const char *name) {
    ModelLoader *loader = sorts->loader;
    ColourSet *set = make_colour_set(loader, SET_INTEGER, name, NULL, 0);
    set->restricted = !xml_is(element, "integer");
    if (xml_is_one_of(element, "natural positive"))
        set->least = xml_is(element, "positive");
    bool read = !xml_is(element, "finiteintrange") ||
                (model_read_integer(loader, xml_attribute(element, "start"), element->at,
                                    "a range's start", -WEIGHT_MAX, WEIGHT_MAX, &set->least) &&
                 model_read_integer(loader, xml_attribute(element, "end"), element->at,
                                    "this range's end", set->least, WEIGHT_MAX, &set->most));
    return read ? set : NULL;
}

static const ColourSet *read_sort(Sorts *sorts, const Xml *element, const char *name);

static const ColourSet *read_product(Sorts *sorts, const Xml *element, const char *name) {
    VEC(const ColourSet *) parts = {0};
    bool read = true;
    XML_EACH(child, element) {
        VEC_PUSH(parts, read_sort(sorts, child, child->name));
        read &= VEC_LAST(parts) &&
                (VEC_LAST(parts)->depth < SET_DEPTH_MAX ||
                 model_refuse(sorts->loader, child->at,
                              "sorts are nested more than %d deep here, which is the limit",
                              SET_DEPTH_MAX));
    }
    const ColourSet *product = !read              ? NULL
                               : parts.count == 0 ? sorts->unit
                               : parts.count == 1 ? parts.items[0]
                                                  : make_colour_set(sorts->loader, SET_PRODUCT,
                                                                    name, parts.items, parts.count);
    VEC_FREE(parts);
    return product;
}

static const ColourSet *read_sort(Sorts *sorts, const Xml *element, const char *name) {
    if (xml_is(element, "usersort")) {
        Declaration *named = sorts_find(sorts, element, "declaration", "namedsort partition");
        return named ? declared_sort(sorts, named) : NULL;
    }
    if (xml_is_one_of(element, "dot bool"))
        return xml_is(element, "dot") ? sorts->unit : sorts->boolean;
    if (xml_is_one_of(element, "cyclicenumeration finiteenumeration partition"))
        return read_enumeration(sorts, element, name);
    if (xml_is_one_of(element, "finiteintrange integer natural positive"))
        return read_integers(sorts, element, name);
    if (xml_is(element, "productsort"))
        return read_product(sorts, element, name);
    model_refuse(sorts->loader, element->at, "the sort <%s> is not supported", element->name);
    return NULL;
}

const ColourSet *sort_within(Sorts *sorts, const Xml *element) {
    const char *name = xml_attribute(element, "name");
    if (element->first)
        return read_sort(sorts, element->first,
                         xml_is(element, "namedsort") && *name ? name : element->first->name);
    model_refuse(sorts->loader, element->at, "this <%s> names no sort", element->name);
    return NULL;
}

// The named sort that an enumeration is the body of knows its name.
static const ColourSet *sort_of_constant(Sorts *sorts, const Declaration *constant) {
    VEC_EACH (each, sorts->declarations)
        if (each->element == constant->parent ||
            (each->element->first == constant->parent && xml_is(each->element, "namedsort")))
            return declared_sort(sorts, each);
    return read_sort(sorts, constant->parent, constant->parent->name);
}

const ColourSet *declared_sort(Sorts *sorts, Declaration *declaration) {
    const Xml *element = declaration->element;
    if (declaration->set)
        return declaration->set;
    if (declaration->in_progress || sorts->depth >= SET_DEPTH_MAX) {
        model_refuse(sorts->loader, element->at,
                     "this sort contains itself, or more than %d others "
                     "in a chain",
                     SET_DEPTH_MAX);
        return NULL;
    }
    declaration->in_progress = true;
    sorts->depth++;
    if (xml_is_one_of(element, "feconstant partitionelement"))
        declaration->set = sort_of_constant(sorts, declaration);
    else if (xml_is(element, "partition"))
        declaration->set = read_sort(sorts, element, xml_attribute(element, "name"));
    else
        declaration->set = sort_within(sorts, element);
    sorts->depth--;
    declaration->in_progress = false;
    return declaration->set;
}

bool sorts_agree(const ColourSet *a, const ColourSet *b) {
    if (a == b || a->kind != b->kind || a->kind == SET_VARIANTS || a->part_count != b->part_count)
        return a == b;
    for (uint32_t i = 0; i < a->part_count; i++)
        if (!sorts_agree(a->parts[i], b->parts[i]))
            return false;
    return true;
}
