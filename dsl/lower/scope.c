// What a name means: a definition, else a transition's variable, else a net, else a built-in,
// else a ring.
#include "dsl/assemble/draft.h"
#include "dsl/lower/lower.h"
#include "engine/pattern/functions.h"

Definition definition_of_let(const Statement *let, Definition *outer) {
    const Symbol *symbol = let->name.symbol;
    return (Definition){.symbol = symbol,
                        .at = let->name.at,
                        .outer = outer,
                        .syntax = symbol->override ? &symbol->override->value : &let->value};
}

Definition definition_of_value(const Syntax *name, NameRole role, Expr value, Definition *outer) {
    return (Definition){.symbol = name->symbol,
                        .at = name->at,
                        .outer = outer,
                        .role = role,
                        .stage = STAGE_READY,
                        .value = value};
}

Definition *find_definition(Loader *loader, const Symbol *symbol) {
    enum { LINKS_PER_STEP = 8 };
    Definition *found = loader->context.scope;
    int64_t links = 0;
    for (; found && found->symbol != symbol; found = found->outer)
        links++;
    budget_spend(&loader->budget, links / LINKS_PER_STEP);
    return found ? found : symbol->global;
}

bool definition_force(Loader *loader, Definition *definition, SourceSpan used_at) {
    if (definition->stage == STAGE_WORKING)
        return load_error(loader, used_at,
                          "'%s' is defined in terms of itself; give one of the two another name",
                          definition->symbol->name);
    if (definition->stage == STAGE_UNSEEN) {
        Context around = loader->context;
        loader->context =
            (Context){.scope = definition->outer, .statement_scope = definition->outer};
        definition->stage = STAGE_WORKING;
        bool done = lower(loader, definition->syntax, &definition->value);
        definition->stage = done ? STAGE_READY : STAGE_FAILED;
        loader->context = around;
    }
    return definition->stage == STAGE_READY;
}

static bool is_voice(const Loader *loader, const Symbol *symbol) {
    return key_set_find(&loader->voice_names, symbol->name, strlen(symbol->name)) != NO_INDEX;
}

static Nearest nearest_name(const Loader *loader, const char *wanted, bool called) {
    Nearest nearest = {.wanted = wanted};
    for (const Definition *each = loader->context.scope; each; each = each->outer)
        if (each->symbol && (!called || is_function(each)))
            nearest_offer(&nearest, each->symbol->name);
    VEC_EACH (each, loader->parser.symbols) {
        const Symbol *symbol = *each;
        if (called ? symbol->global && is_function(symbol->global)
                   : symbol->global || symbol->net || symbol->ring_in ||
                         (symbol->bound_by_arc && loader->context.draft))
            nearest_offer(&nearest, symbol->name);
    }
    // One letter is near to any other, so a short name is no reason to think of a built-in.
    const char *built_in = called || strlen(wanted) > 2 ? function_nearest(wanted) : NULL;
    if (built_in)
        nearest_offer(&nearest, built_in);
    if (called)
        nearest_offer(&nearest, "tokens");
    return nearest;
}

bool unknown_name(Loader *loader, const Syntax *name, bool called) {
    const Symbol *symbol = name->symbol;
    if (!report_is_wanted(&loader->reporter, SEVERITY_ERROR, name->at))
        return false;
    if (strcmp(symbol->name, "_") == 0)
        return load_error(loader, name->at,
                          "'_' matches any colour on an arc, and has no value; give it a name");
    if (!called && is_voice(loader, symbol))
        return load_error(loader, name->at,
                          "'%s' is a voice, not a value; name its pattern with let", symbol->name);
    if (!called && symbol->bound_by_arc && !loader->context.draft)
        return load_error(loader, name->at,
                          "'%s' is bound by an arc, so it is known only in that transition's "
                          "colours, guard, emit, @(…), w=(…) and delay=(…)",
                          symbol->name);
    const char *advice = called ? advice_on_foreign_name(symbol->name) : NULL;
    if (advice)
        return load_error(loader, name->at, "there is no function '%s' here: %s", symbol->name,
                          advice);
    Nearest nearest = nearest_name(loader, symbol->name, called);
    if (called)
        return load_error(loader, name->at, "there is no function '%s'%s", symbol->name,
                          suggest(&nearest, "; `petrichor functions` lists them").text);
    return load_error(loader, name->at, "nothing here is named '%s'%s", symbol->name,
                      suggest(&nearest, "; define it with let, or put text in quotes").text);
}

bool lower_reference(Loader *loader, const Syntax *name, Expr *result) {
    const Symbol *symbol = name->symbol;
    Definition *definition = find_definition(loader, symbol);
    // In `let rand = rand.slow(4)` the second is the built-in.
    if (definition && definition->stage == STAGE_WORKING && (symbol->built_in || symbol->net))
        definition = NULL;
    if (definition && is_function(definition))
        return lower_function_value(loader, definition, name->at, result);
    if (definition) {
        if (!definition_force(loader, definition, name->at))
            return false;
        *result = definition->value;
        result->at = span_in_piece(&loader->reporter, name->at);
        return true;
    }
    if (symbol->bound_by_arc && loader->context.draft && loader->context.sees_variables)
        return variable_use(loader, name, result);
    if (symbol->net) {
        bool built = section_build(loader, symbol->net, name->at);
        *result = expr_constant(loader, symbol->net->value, name->at);
        return built;
    }
    if (symbol->built_in)
        return fold(loader, (Expr){.kind = EXPR_CALL, .at = name->at, .function = symbol->built_in},
                    NULL, 0, result);
    if (ring_exists(loader, name))
        return ring_reference(loader, name, result);
    return unknown_name(loader, name, false);
}

static void check_lambda(Loader *loader, const Syntax *lambda) {
    Definition *around = loader->context.scope, *parameters = NEW(Definition, lambda->count);
    for (uint32_t i = 0; i + 1 < lambda->count; i++) {
        parameters[i] = definition_of_value(&lambda->items[i], ROLE_PARAMETER, (Expr){0},
                                            loader->context.scope);
        loader->context.scope = &parameters[i];
    }
    check_names(loader, &lambda->items[lambda->count - 1]);
    loader->context.scope = around;
    free(parameters);
}

static void check_name(Loader *loader, const Syntax *name, bool called) {
    const Symbol *symbol = name->symbol;
    bool known =
        symbol->built_in || find_definition(loader, symbol) ||
        (called ? strcmp(symbol->name, "tokens") == 0 : symbol->net || ring_exists(loader, name));
    if (!known)
        unknown_name(loader, name, called);
}

void check_names(Loader *loader, const Syntax *syntax) {
    if (syntax->kind == SYNTAX_NAME) {
        check_name(loader, syntax, false);
    } else if (syntax->kind == SYNTAX_LAMBDA) {
        check_lambda(loader, syntax);
    } else if (syntax_has_items(syntax) && load_spend(loader, syntax->at, 1)) {
        bool is_call = syntax->kind == SYNTAX_CALL || syntax->kind == SYNTAX_METHOD;
        if (is_call)
            check_name(loader, syntax->items, true);
        for (uint32_t i = is_call; i < syntax->count; i++)
            check_names(loader, &syntax->items[i]);
    }
}
