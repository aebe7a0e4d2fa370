#include "models/pnml/symmetric.h"

#include "models/pnml/symmetric_terms.h"
#include "models/primitives.h"

// Appends a term that stands for a multiset, or for one colour.
static bool read_multiset(TermReader *reader, const Xml *term, const ColourSet *sort,
                          ArcTerms *terms);

static bool read_sum(TermReader *reader, const Xml *const *subterms, size_t count,
                     const ColourSet *sort, ArcTerms *terms) {
    for (size_t i = 0; i < count; i++)
        if (!read_multiset(reader, subterms[i], sort, terms))
            return false;
    return true;
}

static bool read_multiple(TermReader *reader, const Subterms *subterms, const ColourSet *sort,
                          ArcTerms *terms) {
    const ColourSet *integer = reader->sorts->integer;
    Expr factor;
    size_t first = terms->count;
    if (!read_colour(reader, subterms->items[0], &integer, &factor) ||
        !read_sum(reader, subterms->items + 1, subterms->count - 1, sort, terms))
        return false;
    ModelLoader *loader = reader->sorts->loader;
    terms_scale(loader, terms, first,
                make_primitive(loader, &natural_number, factor.at, &factor, 1));
    return true;
}

static bool read_difference(TermReader *reader, const Xml *term, const Subterms *subterms,
                            const ColourSet *sort, ArcTerms *terms) {
    ModelLoader *loader = reader->sorts->loader;
    ArcTerms whole = {0}, unwanted = {0};
    bool read = read_multiset(reader, subterms->items[0], sort, &whole) &&
                read_sum(reader, subterms->items + 1, subterms->count - 1, sort, &unwanted);
    if (read) {
        Expr lists[] = {terms_as_list(loader, &whole, term->at),
                        terms_as_list(loader, &unwanted, term->at)};
        terms_add_list(terms, make_primitive(loader, &list_without, term->at, lists, 2));
    }
    VEC_FREE(whole);
    VEC_FREE(unwanted);
    return read;
}

static bool read_all(TermReader *reader, const Xml *term, const ColourSet *sort, ArcTerms *terms) {
    ModelLoader *loader = reader->sorts->loader;
    const ColourSet *named = sort_within(reader->sorts, term);
    if (!named)
        return false;
    Evaluator evaluator = model_evaluator(loader);
    Value members = colour_set_members(&evaluator, named);
    if (!sorts_agree(named, sort))
        return model_refuse(loader, term->at, "this term's sort is `%s`, but `%s` is needed",
                            named->name, sort->name);
    if (value_is_black(members))
        return model_refuse(loader, term->at, "`%s` has more than %d colours, which is the limit",
                            named->name, COLOUR_SET_SIZE_MAX);
    terms_add_list(terms, make_constant(members, term->at));
    return true;
}

// A tuple of multisets is their product.
static bool read_tuples(TermReader *reader, const Xml *term, const Subterms *subterms,
                        const ColourSet *sort, ArcTerms *terms) {
    ModelLoader *loader = reader->sorts->loader;
    size_t count = subterms->count;
    if (sort->kind != SET_PRODUCT || sort->part_count != count)
        return model_refuse(loader, term->at, "a tuple of %zu is not of the sort `%s`", count,
                            sort->name);
    ArcTerms *parts = NEW(ArcTerms, count);
    bool read = true, single = true;
    for (size_t i = 0; read && i < count; i++) {
        read = read_multiset(reader, subterms->items[i], sort->parts[i], &parts[i]);
        single &=
            parts[i].count == 1 && parts[i].items[0].weight == 1 && !parts[i].items[0].is_multiset;
    }
    Expr *items = ARENA_NEW(&loader->scratch, Expr, count);
    for (size_t i = 0; i < count; i++) {
        if (read)
            items[i] = single ? parts[i].items[0].expr : terms_as_list(loader, &parts[i], term->at);
        VEC_FREE(parts[i]);
    }
    free(parts);
    Expr tuple = {.kind = EXPR_TUPLE, .at = term->at};
    if (read && single)
        VEC_PUSH(*terms, (ArcTerm){make_node(loader, tuple, items, count), 1, false});
    else if (read)
        terms_add_list(terms, make_primitive(loader, &list_product, term->at, items, count));
    return read;
}

static bool read_single(TermReader *reader, const Xml *term, const ColourSet *sort,
                        ArcTerms *terms) {
    ArcTerm single = {.weight = 1};
    if (!read_colour(reader, term, &sort, &single.expr))
        return false;
    VEC_PUSH(*terms, single);
    return true;
}

// Where the partitioned sort is wanted, a part stands for all its members.
static bool read_constant(TermReader *reader, const Xml *term, const ColourSet *sort,
                          ArcTerms *terms) {
    if (sorts_is_dot(reader->sorts, term))
        return read_single(reader, term, sort, terms);
    Declaration *constant =
        sorts_find(reader->sorts, term, "declaration", "feconstant partitionelement");
    if (!constant)
        return false;
    if (xml_is(constant->element, "feconstant") || declared_sort(reader->sorts, constant) == sort)
        return read_single(reader, term, sort, terms);
    XML_EACH(member, constant->element) {
        if (!read_single(reader, member, sort, terms))
            return false;
    }
    return true;
}

static bool read_multiset(TermReader *reader, const Xml *term, const ColourSet *sort,
                          ArcTerms *terms) {
    if (xml_is(term, "empty"))
        return true;
    if (xml_is(term, "all"))
        return read_all(reader, term, sort, terms);
    if (xml_is(term, "useroperator"))
        return read_constant(reader, term, sort, terms);
    if (!xml_is_one_of(term, "add numberof scalarproduct subtract tuple"))
        return read_single(reader, term, sort, terms);
    Subterms subterms;
    if (!read_subterms(reader, term, 1, SIZE_MAX, &subterms))
        return false;
    if (xml_is(term, "add") || subterms.count == 1)
        return read_sum(reader, subterms.items, subterms.count, sort, terms);
    if (xml_is(term, "tuple"))
        return read_tuples(reader, term, &subterms, sort, terms);
    return xml_is(term, "subtract") ? read_difference(reader, term, &subterms, sort, terms)
                                    : read_multiple(reader, &subterms, sort, terms);
}

// A label's <text> is only a comment on its <structure>, so it cannot stand alone.
static const Xml *structure_of(ModelLoader *loader, const Xml *label) {
    const Xml *structure = xml_child(label, "structure");
    if (xml_first(structure))
        return structure;
    if (*pnml_label(label))
        model_refuse(loader, label->at, "this <%s> has text but no <structure>", label->name);
    return NULL;
}

static void read_place(PnmlGraph *graph, Sorts *sorts, uint32_t index) {
    ModelLoader *loader = graph->loader;
    const Xml *element = graph->places.items[index];
    pnml_refuse_other_labels(loader, element, "type hlinitialMarking");
    const Xml *type = structure_of(loader, xml_child(element, "type"));
    const Xml *marking = structure_of(loader, xml_child(element, "hlinitialMarking"));
    const ColourSet *sort = type ? sort_within(sorts, type) : sorts->unit;
    builder_edit_place(graph->builder, index)->colour_set = sort;
    ArcTerms terms = {0};
    if (sort && marking && read_multiset(&(TermReader){sorts, NULL}, marking->first, sort, &terms))
        add_initial_terms(loader, graph->builder, index, &terms);
    VEC_FREE(terms);
}

// As in TAPAAL, it counts tokens of all colours.
static void read_inhibitor(PnmlGraph *graph, const PnmlArc *arc) {
    pnml_refuse_other_labels(graph->loader, arc->element, "inscription type arctype");
    const char *text = pnml_label(xml_child(arc->element, "inscription"));
    Arc made = {.kind = ARC_INHIBITOR, .place = arc->place, .weight = 1, .at = arc->element->at};
    if (!*text || model_read_integer(graph->loader, text, made.at, "an inhibitor arc's weight", 1,
                                     WEIGHT_MAX, &made.weight))
        builder_add_arc(graph->builder, arc->transition, made);
}

static void read_arc(PnmlGraph *graph, TermReader *reader, const PnmlArc *arc) {
    ModelLoader *loader = graph->loader;
    const ColourSet *sort = builder_edit_place(graph->builder, arc->place)->colour_set;
    pnml_refuse_other_labels(loader, arc->element, "hlinscription type arctype");
    const Xml *inscription = structure_of(loader, xml_child(arc->element, "hlinscription"));
    ArcTerms terms = {0};
    if (arc->kind != ARC_INPUT && arc->kind != ARC_OUTPUT)
        model_refuse(loader, arc->element->at,
                     "a symmetric net can only have ordinary and inhibitor arcs");
    else if (sort && inscription)
        read_multiset(reader, inscription->first, sort, &terms);
    else if (sort && sort->kind == SET_UNIT)
        VEC_PUSH(terms, (ArcTerm){make_constant(BLACK, NOWHERE), 1, false});
    else if (sort)
        model_refuse(loader, arc->element->at, "this arc has no <hlinscription>");
    add_arc_terms(loader, graph->builder, arc->transition,
                  (Arc){.kind = arc->kind, .place = arc->place, .at = arc->element->at}, &terms,
                  pnml_label(xml_child(arc->element, "hlinscription")));
    VEC_FREE(terms);
}

static void read_transition(PnmlGraph *graph, TermReader *reader, uint32_t index) {
    const Xml *element = graph->transitions.items[index];
    pnml_refuse_other_labels(graph->loader, element, "condition");
    const Xml *condition = structure_of(graph->loader, xml_child(element, "condition"));
    const ColourSet *boolean = reader->sorts->boolean;
    Exprs clauses = {0};
    Expr guard;
    if (condition && read_colour(reader, condition->first, &boolean, &guard))
        VEC_PUSH(clauses, guard);
    finish_transition(graph->loader, graph->builder, index, reader->variables, &clauses,
                      pnml_label(xml_child(element, "condition")));
}

// TAPAAL calls every export a place/transition net, so the places have the last word.
bool pnml_is_symmetric(const PnmlGraph *graph) {
    VEC_EACH (place, graph->places)
        if (xml_child(xml_child(*place, "type"), "structure"))
            return true;
    const char *type = xml_attribute(graph->net, "type");
    return strstr(type, "symmetricnet") || strstr(type, "highlevelnet") || strstr(type, "hlpng");
}

void symmetric_read(PnmlGraph *graph) {
    Sorts sorts = sorts_read(graph);
    Variables *variables = NEW(Variables, graph->transitions.count);
    graph->loader->is_typed = graph->loader->features.counts_by_colour = true;
    for (uint32_t place = 0; place < graph->places.count; place++)
        read_place(graph, &sorts, place);
    VEC_EACH (arc, graph->arcs)
        if (arc->kind == ARC_INHIBITOR)
            read_inhibitor(graph, arc);
        else
            read_arc(graph, &(TermReader){&sorts, &variables[arc->transition]}, arc);
    for (uint32_t t = 0; t < graph->transitions.count; t++)
        read_transition(graph, &(TermReader){&sorts, &variables[t]}, t);
    free(variables);
    sorts_free(&sorts);
}
