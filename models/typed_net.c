#include "models/typed_net.h"

#include "models/primitives.h"
#include "typed/plan.h"

enum { LOAD_STEPS_MAX = 10 * EVAL_STEPS_MAX };

Expr make_constant(Value value, SourceSpan at) {
    return (Expr){.kind = EXPR_CONSTANT, .at = at, .constant = value};
}

Expr make_slot(uint32_t slot, SourceSpan at) {
    return (Expr){.kind = EXPR_SLOT, .at = at, .slot = slot};
}

Evaluator model_evaluator(ModelLoader *loader) {
    loader->steps_spent += loader->steps_granted - MAX_OF(loader->budget.steps_left, 0);
    if (loader->steps_granted > 0 && loader->steps_spent > LOAD_STEPS_MAX)
        model_refuse(
            loader, NOWHERE,
            "this model's constants take more than %d steps to work out, which is the limit",
            LOAD_STEPS_MAX);
    loader->steps_granted = loader->steps_spent > LOAD_STEPS_MAX ? 0 : EVAL_STEPS_MAX;
    loader->budget = (Budget){.steps_left = loader->steps_granted};
    return (Evaluator){.store = loader->piece->store, .budget = &loader->budget};
}

// What fails, or reads the clock, is left for a firing that really needs it.
Expr make_node(ModelLoader *loader, Expr node, const Expr *operands, size_t count) {
    node.operands = arena_copy(&loader->piece->arena, operands, count, sizeof *operands);
    node.operand_count = (uint32_t)count;
    bool decided = node.kind != EXPR_CASE && node.kind != EXPR_CLOSURE && node.kind != EXPR_BOTH;
    for (size_t i = 0; i < count; i++)
        decided &= operands[i].kind == EXPR_CONSTANT;
    if (!decided)
        return node;
    Evaluator evaluator = model_evaluator(loader);
    evaluator.now = TIME_UNKNOWN;
    Value value;
    return expr_eval(&evaluator, &node, NULL, &value) ? make_constant(value, node.at) : node;
}

Expr make_primitive(ModelLoader *loader, const Primitive *primitive, SourceSpan at,
                    const Expr *operands, size_t count) {
    return make_node(loader, (Expr){.kind = EXPR_PRIMITIVE, .at = at, .primitive = primitive},
                     operands, count);
}

// In halves, so that a long one is shallow.
Expr make_junction(ModelLoader *loader, ExprKind kind, SourceSpan at, const Expr *operands,
                   size_t count) {
    if (count <= 1)
        return count == 1 ? operands[0] : make_constant(value_bool(kind == EXPR_AND), at);
    size_t half = count / 2;
    Expr halves[] = {make_junction(loader, kind, at, operands, half),
                     make_junction(loader, kind, at, operands + half, count - half)};
    return make_node(loader, (Expr){.kind = kind, .at = at}, halves, 2);
}

Expr terms_as_list(ModelLoader *loader, const ArcTerms *terms, SourceSpan at) {
    Exprs lists = {0};
    for (size_t i = 0; i < terms->count; i++) {
        const ArcTerm *term = &terms->items[i];
        Expr operands[] = {make_constant(value_int(term->weight), at), term->expr};
        VEC_PUSH(lists, term->is_multiset ? term->expr
                                          : make_primitive(loader, &list_repeat, at, operands, 2));
    }
    Expr sum = lists.count == 1 ? lists.items[0]
                                : make_primitive(loader, &list_join, at, lists.items, lists.count);
    VEC_FREE(lists);
    return sum;
}

void terms_add_list(ArcTerms *terms, Expr list) {
    int64_t size = list.kind == EXPR_CONSTANT ? list.constant.object->count : 0;
    if (size == 1)
        VEC_PUSH(*terms,
                 (ArcTerm){make_constant(list.constant.object->items[0], list.at), 1, false});
    else if (size > 0 || list.kind != EXPR_CONSTANT)
        VEC_PUSH(*terms, (ArcTerm){list, size, true});
}

void terms_scale(ModelLoader *loader, ArcTerms *terms, size_t first, Expr factor) {
    int64_t times = factor.kind == EXPR_CONSTANT ? factor.constant.num : 0;
    for (size_t i = first; times != 1 && i < terms->count; i++) {
        ArcTerm *term = &terms->items[i];
        if (times > 0 && !term->is_multiset && term->weight <= WEIGHT_MAX / times) {
            term->weight *= times;
            continue;
        }
        Expr operands[] = {factor, terms_as_list(loader, &(ArcTerms){term, 1, 1}, term->expr.at)};
        Expr list = make_primitive(loader, &list_scale, term->expr.at, operands, 2);
        *term = (ArcTerm){list, list.kind == EXPR_CONSTANT ? list.constant.object->count : 0, true};
    }
}

ColourSet *make_colour_set(ModelLoader *loader, ColourSetKind kind, const char *name,
                           const ColourSet *const *parts, size_t count) {
    Arena *arena = &loader->piece->arena;
    ColourSet *set = ARENA_NEW(arena, ColourSet, 1);
    *set = (ColourSet){.kind = kind,
                       .name = arena_format(arena, "%s", name),
                       .least = kind == SET_INTEGER ? INT64_MIN : 0,
                       .most = INT64_MAX,
                       .highest = UINT8_MAX,
                       .parts = arena_copy(arena, parts, count, sizeof *parts),
                       .part_count = (uint32_t)count,
                       .restricted = kind == SET_SUBSET};
    for (size_t i = 0; i < count; i++) {
        set->restricted |= parts[i] && parts[i]->restricted;
        set->depth = MAX_OF(set->depth, parts[i] ? parts[i]->depth + 1 : 0);
    }
    return set;
}

static bool evaluate_term(Evaluator *evaluator, const ArcTerm *term, const ColourSet *set,
                          TokenRuns *runs) {
    Value value;
    if (!expr_eval(evaluator, &term->expr, NULL, &value))
        return false;
    const Value *colours = term->is_multiset ? value.object->items : &value;
    for (size_t i = 0; i < (term->is_multiset ? value.object->count : 1); i++) {
        if (!colour_set_contains(evaluator, set, colour_unstamped(colours[i])))
            return failure_set(&evaluator->budget->failure, term->expr.at,
                               "this marking lies outside the colour set `%s`", set->name);
        VEC_PUSH(*runs, (TokenRun){colours[i], term->is_multiset ? 1 : term->weight});
    }
    return true;
}

void add_initial_terms(ModelLoader *loader, NetBuilder *builder, uint32_t place,
                       const ArcTerms *terms) {
    const Place *target = builder_edit_place(builder, place);
    TokenRuns runs = {0};
    for (size_t i = 0; i < terms->count; i++) {
        Evaluator evaluator = model_evaluator(loader);
        const Failure *failure = &loader->budget.failure;
        if (!evaluate_term(&evaluator, &terms->items[i], target->colour_set, &runs))
            model_refuse(loader, failure->at.length > 0 ? failure->at : terms->items[i].expr.at,
                         "%s", failure->message);
    }
    VEC_SORT(runs, token_run_in_order);
    VEC_EACH (run, runs)
        if (target->initial_count <= WEIGHT_MAX)
            builder_add_tokens(builder, place, run->colour, run->count);
    if (target->initial_count > WEIGHT_MAX)
        model_refuse(loader, target->at, "this place starts with more than 2^40 tokens");
    VEC_FREE(runs);
}

static const char *keep_wording(ModelLoader *loader, const char *wording) {
    return *wording ? one_line(wording, ' ', &loader->piece->arena) : NULL;
}

void add_arc_terms(ModelLoader *loader, NetBuilder *builder, uint32_t transition, Arc arc,
                   const ArcTerms *terms, const char *wording) {
    wording = keep_wording(loader, wording);
    for (size_t i = 0; i < terms->count; i++) {
        const ArcTerm *term = &terms->items[i];
        bool is_black = term->expr.kind == EXPR_CONSTANT && value_is_black(term->expr.constant);
        Expr colour = term->expr;
        colour.is_multiset = term->is_multiset;
        colour.wording = wording;
        wording = wording && !is_black ? "" : wording;
        arc.colour = is_black ? NULL : arena_copy(&loader->piece->arena, &colour, 1, sizeof colour);
        arc.weight = term->weight;

        builder_add_arc(builder, transition, arc);
    }
}

uint32_t variables_slot(Variables *variables, const void *declaration, const char *name,
                        const ColourSet *set) {
    for (uint32_t slot = 0; slot < variables->declarations.count; slot++)
        if (variables->declarations.items[slot] == declaration)
            return slot;
    VEC_PUSH(variables->declarations, declaration);
    VEC_PUSH(variables->names, name);
    VEC_PUSH(variables->sets, set);
    return (uint32_t)variables->names.count - 1;
}

void finish_transition(ModelLoader *loader, NetBuilder *builder, uint32_t transition,
                       Variables *variables, Exprs *clauses, const char *wording) {
    Arena *arena = &loader->piece->arena;
    SourceSpan at = builder_peek(builder)->transitions[transition].at;
    Settings *settings = builder_edit_settings(builder, transition);
    if (variables->names.count > VARIABLES_MAX)
        model_refuse(loader, at, "this transition has more than %d variables, which is the limit",
                     VARIABLES_MAX);
    VEC_EACH (name, variables->names)
        *name = arena_format(arena, "%s", *name);
    settings->slot_count = (uint32_t)variables->names.count;
    settings->slot_names = ARENA_COPY_VEC(arena, variables->names);
    settings->slot_sets = ARENA_COPY_VEC(arena, variables->sets);
    if (clauses->count > 0) {
        Expr guard = make_junction(loader, EXPR_AND, at, clauses->items, clauses->count);
        guard.wording = keep_wording(loader, wording);
        settings->guard = arena_copy(arena, &guard, 1, sizeof guard);
    }
    VEC_FREE(variables->declarations);
    VEC_FREE(variables->names);
    VEC_FREE(variables->sets);
    VEC_FREE(*clauses);
}

void finish_net(ModelLoader *loader, NetBuilder *builder) {
    Net *net = builder_finish(builder);
    VEC_PUSH(loader->piece->nets, net);
    Failure failure;
    if (loader->is_typed && loader->error_count == 0 &&
        !typed_rule_install(net, loader->features, loader->piece->store, &failure))
        model_refuse_failure(loader, &failure);
    loader->is_typed = false;
    loader->features = (TypedFeatures){0};
}
