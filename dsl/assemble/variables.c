// A transition's slots. Its lines may come in any order, so a name can be used before the arc that
// binds it is seen, and is checked only when the net is complete.
#include "dsl/assemble/draft.h"
#include "engine/net/knobs.h"
#include "engine/pattern/pattern.h"

static bool same_variable(const Variable *a, const Variable *b) {
    if (a->counted_place && b->counted_place)
        return a->counted_place == b->counted_place;
    return a->symbol && a->symbol == b->symbol;
}

static Variable *find_or_add(Loader *loader, Variable wanted, SourceSpan at, Expr *result) {
    enum { COMPARISONS_PER_STEP = 16, STEPS_TO_ADD = 8 };
    TransitionDraft *draft = &loader->context.draft->transitions.items[loader->context.transition];
    uint32_t slot = 0;
    while (slot < draft->variables.count && !same_variable(&draft->variables.items[slot], &wanted))
        slot++;
    budget_spend(&loader->budget, slot / COMPARISONS_PER_STEP);
    if (slot == VARIABLES_MAX) {
        load_limit(loader, at, VARIABLES_MAX, "variables in one transition");
        return NULL;
    }
    if (slot == draft->variables.count) {
        VEC_PUSH(draft->variables, wanted);
        budget_spend(&loader->budget, STEPS_TO_ADD);
    }
    *result = (Expr){.kind = EXPR_SLOT, .at = span_in_piece(&loader->reporter, at), .slot = slot};
    return &draft->variables.items[slot];
}

bool variable_use(Loader *loader, const Syntax *name, Expr *result) {
    if (strcmp(name->symbol->name, "_") == 0)
        return unknown_name(loader, name, false);
    Variable *variable = find_or_add(loader, (Variable){.symbol = name->symbol}, name->at, result);
    if (variable && variable->used_at.length == 0)
        variable->used_at = name->at;
    return variable != NULL;
}

bool variable_count(Loader *loader, const Syntax *call, Expr *result) {
    if (!loader->context.draft)
        return load_error(loader, call->at,
                          "tokens('p') is known only in a transition's own expressions; pass it "
                          "to a function as an argument, or in a voice write NET.signal('p')");
    const Syntax *argument = &call->items[call->count - 1];
    if (call->count != 2 ||
        (argument->kind == SYNTAX_NAME && !find_definition(loader, argument->symbol)))
        return load_error(loader, call->at, "tokens takes a place's name in quotes: tokens('p')");
    Value name;
    if (!lower_value(loader, argument, &name))
        return false;
    if (!value_is(name, VALUE_TEXT))
        return wrong_value(loader, argument->at, "a place's name", "text in single quotes", name);
    Variable wanted = {.counted_place = value_string(name), .used_at = argument->at};
    return find_or_add(loader, wanted, call->at, result) != NULL;
}

bool variable_knob(Loader *loader, const Syntax *call, Expr *result) {
    Draft *draft = loader->context.draft;
    int64_t knob;
    if (!draft->section)
        return load_error(loader, call->at, "a knob cannot be read inside a part");
    if (!lower_whole(loader, &call->items[1], "a knob's number", 0, KNOB_COUNT - 1, &knob))
        return false;
    const char *name = arena_format(&loader->scratch, "cc(%d)", (int)knob);
    name = value_string(store_string(loader->piece->store, name));
    uint32_t index = draft_place(loader, draft, name, call->at);
    if (index == NO_INDEX)
        return false;
    Place *place = builder_edit_place(draft->builder, index);
    place->input = true;
    place->knob = (uint8_t)(knob + 1);
    Expr parts[2] = {[1] = expr_constant(loader, value_int(KNOB_STEPS), NOWHERE)};
    return find_or_add(loader, (Variable){.counted_place = name, .used_at = call->at}, call->at,
                       parts) &&
           fold(loader, (Expr){.kind = EXPR_OPERATOR, .op = OP_DIV, .at = call->at}, parts, 2,
                result);
}

static bool bind_name(Loader *loader, const Syntax *name, bool binds, Expr *result) {
    const char *spelt = name->symbol->name;
    if (strcmp(spelt, "_") == 0)
        return find_or_add(loader, (Variable){0}, name->at, result) != NULL;
    Variable *variable = find_or_add(loader, (Variable){.symbol = name->symbol}, name->at, result);
    if (variable)
        variable->bound |= binds;
    if (find_definition(loader, name->symbol))
        return load_error(loader, name->at,
                          "a bare name on an arc binds the token's colour, but '%s' is already "
                          "defined; choose another name, or write {%s} to match its value",
                          spelt, spelt);
    return variable != NULL;
}

bool lower_match(Loader *loader, const Syntax *colour, bool binds, Expr *result) {
    if (colour->kind == SYNTAX_NAME)
        return bind_name(loader, colour, binds, result);
    if (colour->kind != SYNTAX_TUPLE)
        return lower(loader, colour, result);
    Expr *items = NEW(Expr, colour->count);
    bool done = true;
    for (uint32_t i = 0; i < colour->count; i++)
        done &= lower_match(loader, &colour->items[i], binds, &items[i]);
    done = done &&
           fold(loader, (Expr){.kind = EXPR_TUPLE, .at = colour->at}, items, colour->count, result);
    free(items);
    return done;
}

static void report_unbound(Loader *loader, Draft *draft, uint32_t transition,
                           const Variable *variable) {
    const char *name = builder_peek(draft->builder)->transitions[transition].name;
    if (!report_is_wanted(&loader->reporter, SEVERITY_ERROR, variable->used_at) ||
        may_be_in_broken_line(loader, name, strlen(name)))
        return;
    load_error(loader, variable->used_at,
               "no input or read arc of '%s' binds '%s'; write it alone on one, as in p(%s)", name,
               variable->symbol->name, variable->symbol->name);
}

void variables_finish(Loader *loader, Draft *draft, uint32_t transition) {
    TransitionDraft *own = &draft->transitions.items[transition];
    if (own->variables.count == 0)
        return;
    const char **names = ARENA_NEW(&loader->piece->arena, const char *, own->variables.count);
    for (uint32_t slot = 0; slot < own->variables.count; slot++) {
        const Variable *variable = &own->variables.items[slot];
        names[slot] = variable->name_in_part;
        if (variable->counted_place) {
            Arc arc = {.kind = ARC_COUNT, .weight = slot};
            arc.place = draft_find_place(loader, draft, variable->counted_place, variable->used_at);
            arc.at = span_in_piece(&loader->reporter, variable->used_at);
            if (arc.place != NO_INDEX)
                draft_arc(loader, draft, transition, arc);
        } else if (variable->bound) {
            names[slot] = value_string(store_string(loader->piece->store, variable->symbol->name));
        } else if (variable->used_at.length > 0) {
            report_unbound(loader, draft, transition, variable);
        }
    }
    Settings *settings = builder_edit_settings(draft->builder, transition);
    settings->slot_count = (uint32_t)own->variables.count;
    settings->slot_names = names;
    VEC_FREE(own->variables);
}
