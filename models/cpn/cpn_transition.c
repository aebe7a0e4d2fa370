#include "models/cpn/cpn.h"
#include "models/ml/inscriptions.h"

// CPN Tools' P_NORMAL. Its smaller numbers go first, and our larger ones.
enum { NORMAL_PRIORITY = 1000 };

typedef struct {
    Ml *ml;
    NetBuilder *builder;
    uint32_t index;
    const Xml *element;
    Nodes clauses; // of the guard
    MlNode *delay;
    MlNode *outputs, *action; // of the code segment
    bool failed;
} TransitionReader;

static void report(TransitionReader *reader) {
    if (reader->ml->failure.failed)
        model_refuse_failure(reader->ml->loader, &reader->ml->failure);
    reader->failed |= reader->ml->failure.failed;
}

static bool is_blank(const MlParser *parser) {
    return parser->next->kind == ML_END;
}

static void read_guard(TransitionReader *reader) {
    MlParser parser = ml_open(reader->ml, cpn_label(reader->element, "cond"));
    if (is_blank(&parser))
        return;
    do {
        MlNode *guard = ml_parse_expression(&parser);
        if (guard->kind == NODE_LIST)
            VEC_APPEND(reader->clauses, guard->items, guard->count);
        else
            VEC_PUSH(reader->clauses, guard);
    } while (ml_accept(&parser, ","));
    ml_expect_end(&parser);
    VEC_EACH (clause, reader->clauses)
        ml_check(reader->ml, *clause, reader->ml->boolean);
    report(reader);
}

static void read_delay(TransitionReader *reader) {
    MlParser parser = ml_open(reader->ml, cpn_label(reader->element, "time"));
    if (!is_blank(&parser))
        ml_expect(&parser, "@+");
    if (!is_blank(&parser)) {
        reader->delay = ml_parse_expression(&parser);
        ml_expect_end(&parser);
        ml_check(reader->ml, reader->delay, reader->ml->integer);
    }
    report(reader);
}

static MlNode *read_code_variables(TransitionReader *reader, MlParser *parser,
                                   const char *keyword) {
    if (!ml_accept(parser, keyword))
        return NULL;
    MlNode *variables = ml_parse_atom(parser);
    ml_accept(parser, ";");
    ml_type_of(reader->ml, variables);
    return variables;
}

// Code without side effects only defines its output variables.
static void read_code(TransitionReader *reader) {
    MlParser parser = ml_open(reader->ml, cpn_label(reader->element, "code"));
    if (is_blank(&parser))
        return;
    read_code_variables(reader, &parser, "input");
    reader->outputs = read_code_variables(reader, &parser, "output");
    ml_expect(&parser, "action");
    reader->action = ml_parse_expression(&parser);
    ml_expect_end(&parser);
    Type *type = ml_type_of(reader->ml, reader->action);
    if (reader->outputs)
        ml_require(reader->ml, reader->action->at, type, reader->outputs->type);
    report(reader);
}

static void read_priority(TransitionReader *reader) {
    MlParser parser = ml_open(reader->ml, cpn_label(reader->element, "priority"));
    if (is_blank(&parser))
        return;
    MlNode *expression = ml_parse_expression(&parser);
    ml_expect_end(&parser);
    Value priority;
    if (ml_evaluate(reader->ml, expression, reader->ml->integer, &priority) && priority.num < 0)
        failure_set(&reader->ml->failure, expression->at, "a priority cannot be negative");
    report(reader);
    if (reader->failed)
        return;
    builder_edit_settings(reader->builder, reader->index)->priority =
        NORMAL_PRIORITY - priority.num;
    reader->ml->loader->features.has_priorities |= priority.num != NORMAL_PRIORITY;
}

static bool has_orientation(const CpnArc *arc, const char *orientations) {
    return is_one_of(xml_attribute(arc->element, "orientation"), orientations);
}

// NULL for an arc that needs no inscription, and after a failure.
static MlNode *read_arc(TransitionReader *reader, const CpnArc *arc) {
    Ml *ml = reader->ml;
    MlParser parser = ml_open(ml, cpn_label(arc->element, "annot"));
    MlNode *inscription = NULL;
    if (!has_orientation(arc, "PtoT TtoP BOTHDIR Inhibitor Reset"))
        failure_set(&ml->failure, arc->element->at,
                    "arcs of the orientation `%s` are not supported",
                    xml_attribute(arc->element, "orientation"));
    else if (has_orientation(arc, "Inhibitor Reset") && !is_blank(&parser))
        ml_fail(&parser, "an inscription on an inhibitor or reset arc is not supported");
    else if (has_orientation(arc, "Inhibitor Reset"))
        return NULL;
    else if (is_blank(&parser) && arc->set->type != ml->unit)
        failure_set(&ml->failure, arc->element->at, "this arc has no inscription");
    if (!ml->failure.failed && is_blank(&parser))
        parser = ml_open_text(ml, "()", arc->element->at);
    if (!ml->failure.failed)
        inscription = ml_read_inscription(ml, &parser, arc->set,
                                          has_orientation(arc, "TtoP") ? ON_OUTPUT : ON_INPUT);
    report(reader);
    return inscription;
}

static void lower_arc(TransitionReader *reader, const CpnArc *source, const MlNode *inscription) {
    Ml *ml = reader->ml;
    Arc arc = {.place = source->place,
               .weight = 1,
               .at = inscription ? inscription->at : source->element->at};
    if (!inscription) {
        arc.kind = has_orientation(source, "Reset") ? ARC_RESET : ARC_INHIBITOR;
        builder_add_arc(reader->builder, reader->index, arc);
        return;
    }
    ArcTerms terms = {0};
    const char *wording = xml_text(cpn_label(source->element, "annot"));
    ml_lower_inscription(ml, inscription, &terms);
    if (has_orientation(source, "PtoT BOTHDIR"))
        add_arc_terms(ml->loader, reader->builder, reader->index, arc, &terms, wording);
    if (reader->delay && source->set->is_timed && !ml->failure.failed)
        ml_delay_terms(ml, &terms, 0, ml_lower(ml, reader->delay));
    arc.kind = ARC_OUTPUT;
    if (has_orientation(source, "TtoP BOTHDIR"))
        add_arc_terms(ml->loader, reader->builder, reader->index, arc, &terms, wording);
    VEC_FREE(terms);
}

static void lower_guard(TransitionReader *reader, Exprs *clauses) {
    Ml *ml = reader->ml;
    VEC_EACH (clause, reader->clauses)
        VEC_PUSH(*clauses, ml_lower(ml, *clause));
    if (!reader->outputs)
        return;
    Expr sides[] = {ml_lower(ml, reader->outputs), ml_lower(ml, reader->action)};
    Expr equation = {.kind = EXPR_OPERATOR, .op = OP_EQUAL, .at = reader->action->at};
    VEC_PUSH(*clauses, make_node(ml->loader, equation, sides, 2));
}

bool cpn_read_transition(Ml *ml, NetBuilder *builder, uint32_t transition, const Xml *element,
                         const CpnArcs *arcs) {
    TransitionReader reader = {
        .ml = ml, .builder = builder, .index = transition, .element = element};
    Variables variables = {0};
    Exprs clauses = {0};
    MlNode **inscriptions = ARENA_NEW(&ml->loader->scratch, MlNode *, arcs->count);
    const Xml *channel = cpn_label(element, "channel");
    if (*xml_text(channel))
        model_refuse(ml->loader, (SourceSpan){channel->text_offset, 1},
                     "channels are not supported");
    read_priority(&reader);
    ml->variables = &variables;
    ml->reads_clock = false;
    for (size_t i = 0; i < arcs->count; i++)
        inscriptions[i] = read_arc(&reader, &arcs->items[i]);
    read_guard(&reader);
    read_delay(&reader);
    read_code(&reader);
    ml->slot_count = (uint32_t)variables.names.count;
    if (!reader.failed) {
        for (size_t i = 0; i < arcs->count; i++)
            lower_arc(&reader, &arcs->items[i], inscriptions[i]);
        lower_guard(&reader, &clauses);
        report(&reader);
    }
    finish_transition(ml->loader, builder, transition, &variables, &clauses,
                      xml_text(cpn_label(element, "cond")));
    ml->variables = NULL;
    VEC_FREE(reader.clauses);
    return ml->reads_clock;
}
