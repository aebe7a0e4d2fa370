// Calls of built-in functions, of the user's own, and of transforms that a name holds.
#include "dsl/assemble/draft.h"
#include "dsl/lower/lower.h"
#include "engine/pattern/functions.h"

// A call's operands, with room for one more. A subject comes first.
typedef struct {
    Expr *items;
    size_t count;
    bool has_subject;
    SourceSpan at;
} Operands;

static size_t arity(const Definition *function) {
    return function->syntax->count - 1;
}

static bool is_constant_of(const Expr *expr, ValueKind kind) {
    return expr->kind == EXPR_CONSTANT && value_is(expr->constant, kind);
}

// Lowers the body with the parameters standing for these expressions.
static bool expand(Loader *loader, Definition *function, const Expr *arguments, Expr *result) {
    const Syntax *lambda = function->syntax;
    Context around = loader->context;
    Definition *parameters = NEW(Definition, lambda->count);
    if (function->symbol) {
        loader->context.scope = function->global ? NULL : function;
        loader->context.sees_variables = false;
    }
    for (size_t i = 0; i < arity(function); i++) {
        parameters[i] = definition_of_value(&lambda->items[i], ROLE_PARAMETER, arguments[i],
                                            loader->context.scope);
        loader->context.scope = &parameters[i];
    }
    function->calls_in_progress++;
    bool done = lower(loader, &lambda->items[arity(function)], result);
    function->calls_in_progress--;
    loader->context = around;
    free(parameters);
    return done;
}

// Makes the body run on any arguments, when the net fires.
static bool compile(Loader *loader, Definition *function) {
    if (function->compiled)
        return function->stage != STAGE_FAILED;
    Arena *arena = &loader->piece->arena;
    UserFunction *compiled = ARENA_NEW(arena, UserFunction, 1);
    Expr *body = ARENA_NEW(arena, Expr, 1), *slots = NEW(Expr, arity(function));
    compiled->body = body;
    function->compiled = compiled;
    for (uint32_t i = 0; i < arity(function); i++)
        slots[i] = (Expr){.kind = EXPR_SLOT, .slot = i};
    Draft *draft = loader->context.draft;
    loader->context.draft = NULL;
    if (!expand(loader, function, slots, body))
        function->stage = STAGE_FAILED;
    loader->context.draft = draft;
    free(slots);
    return function->stage != STAGE_FAILED;
}

OWN_FRAME static bool apply_compiled(Loader *loader, Definition *function, const Expr *arguments,
                                     SourceSpan at, Expr *result) {
    return compile(loader, function) &&
           fold(loader, (Expr){.kind = EXPR_APPLY, .at = at, .user_function = function->compiled},
                arguments, arity(function), result);
}

// Expanding in place lets the body use tokens('p') and computed names. It would never end for
// recursion on a colour, and would copy an argument that takes work.
static bool apply_function(Loader *loader, Definition *function, const Expr *arguments,
                           SourceSpan at, Expr *result) {
    bool in_place = true;
    for (size_t i = 0; i < arity(function); i++)
        in_place &= arguments[i].kind == EXPR_CONSTANT ||
                    (arguments[i].kind == EXPR_SLOT && function->calls_in_progress == 0);
    if (in_place || !function->symbol)
        return expand(loader, function, arguments, result);
    return apply_compiled(loader, function, arguments, at, result);
}

OWN_FRAME static bool apply_transform(Loader *loader, const Expr *transform, const Expr *subject,
                                      SourceSpan at, Expr *result) {
    Expr operands[] = {*subject, *transform};
    return fold(loader, (Expr){.kind = EXPR_TRANSFORM, .at = at}, operands, 2, result);
}

// `callee` is a function, or holds a transform. Its last argument is the pattern that it acts on.
static bool apply(Loader *loader, Definition *callee, const Operands *operands, Expr *result) {
    return is_function(callee)
               ? apply_function(loader, callee, operands->items, operands->at, result)
               : apply_transform(loader, &callee->value, operands->items, operands->at, result);
}

// The transform that applies the subject, if there is one, and then the callee. That subject is a
// transform, and comes last.
OWN_FRAME static bool abstract(Loader *loader, Definition *callee, Operands *operands,
                               Expr *result) {
    Value stand_in = transform_stand_in(loader->piece->store, loader->stand_ins++);
    Expr parts[2] = {expr_constant(loader, stand_in, NOWHERE)};
    Expr *subject = &operands->items[operands->count - operands->has_subject];
    if (!operands->has_subject)
        *subject = parts[0];
    loader->depth++; // it takes the stack of one more level
    bool done = (!operands->has_subject ||
                 apply_transform(loader, subject, parts, operands->at, subject)) &&
                apply(loader, callee, operands, &parts[1]) &&
                fold(loader, (Expr){.kind = EXPR_LAMBDA, .at = operands->at}, parts, 2, result);
    loader->depth--;
    loader->stand_ins--;
    return done;
}

OWN_FRAME static void put_subject_last(Operands *operands) {
    Expr subject = operands->items[0];
    memmove(operands->items, operands->items + 1, (operands->count - 1) * sizeof(Expr));
    operands->items[operands->count - 1] = subject;
}

static bool call_definition(Loader *loader, Definition *callee, Operands *operands, Expr *result) {
    size_t wanted = is_function(callee) ? arity(callee) : 1;
    if (!operands->has_subject && operands->count + 1 == wanted)
        return abstract(loader, callee, operands, result);
    if (operands->count != wanted)
        return load_error(loader, operands->at, "%s takes %zu argument%s, not %zu%s",
                          callee->symbol ? callee->symbol->name : "this function", wanted,
                          wanted == 1 ? "" : "s", operands->count,
                          operands->has_subject ? " (what stands before the dot is the last)" : "");
    if (operands->has_subject) {
        put_subject_last(operands);
        if (is_constant_of(&operands->items[wanted - 1], VALUE_TRANSFORM))
            return abstract(loader, callee, operands, result);
    }
    return apply(loader, callee, operands, result);
}

bool lower_function_value(Loader *loader, Definition *function, SourceSpan at, Expr *result) {
    if (arity(function) > 1)
        return load_error(loader, at,
                          "a transform takes one pattern, but this function takes %zu arguments; "
                          "give it all but the last",
                          arity(function));
    Expr room[1];
    return call_definition(loader, function, &(Operands){.items = room, .at = at}, result);
}

// `let n = 5` must not take n("0 1") away, so a value gives way to a built-in of its name.
static bool hides_built_in(const Definition *definition, const Syntax *call) {
    return is_function(definition) || (definition->stage == STAGE_READY && call->count == 2 &&
                                       is_constant_of(&definition->value, VALUE_TRANSFORM));
}

static bool is_callable(Loader *loader, Definition *definition, const Syntax *name) {
    if (is_function(definition))
        return true;
    if (!definition_force(loader, definition, name->at))
        return false;
    const Expr *value = &definition->value;
    return value->kind != EXPR_CONSTANT || value_is(value->constant, VALUE_TRANSFORM) ||
           load_error(loader, name->at, "'%s' is %s, not a function; leave out the brackets",
                      name->symbol->name, value_kind_name(value->constant));
}

OWN_FRAME static bool call_built_in(Loader *loader, const Syntax *call, const Function *function,
                                    const Operands *operands, Expr *result) {
    // A method's span starts at its name, or a fault in a long chain would point at its beginning.
    SourceSpan at = {call->items->at.offset,
                     call->at.offset + call->at.length - call->items->at.offset};
    Expr node = {
        .kind = EXPR_CALL, .has_subject = operands->has_subject, .at = at, .function = function};
    return fold(loader, node, operands->items, operands->count, result);
}

static bool call_by_name(Loader *loader, const Syntax *call, const Function *spreader,
                         Operands *operands, bool lowered, Expr *result) {
    const Syntax *name = call->items;
    const Symbol *symbol = name->symbol;
    Definition *definition = find_definition(loader, symbol);
    // `x.spin()` means the user's own `spin` if that turns out to be a transform.
    if (definition && symbol->built_in && !function_is_like_a_control(symbol->built_in) &&
        call->kind == SYNTAX_METHOD && call->count == 2 && !is_function(definition) &&
        definition->stage == STAGE_UNSEEN && !definition_force(loader, definition, name->at))
        return false;
    if (definition && (!symbol->built_in || hides_built_in(definition, call)))
        return is_callable(loader, definition, name) && lowered &&
               call_definition(loader, definition, operands, result);
    if (!symbol->built_in)
        return unknown_name(loader, name, true);
    return lowered &&
           call_built_in(loader, call, spreader ? spreader : symbol->built_in, operands, result);
}

// The built-in function that a bare name means, or NULL.
static const Function *built_in_named(Loader *loader, const Syntax *name) {
    bool is_free = name->kind == SYNTAX_NAME && !find_definition(loader, name->symbol) &&
                   !name->symbol->bound_by_arc;
    return is_free ? name->symbol->built_in : NULL;
}

// `spread(fast, [2, 3])` is Tidal's function, and `spread(0.5, PATTERN)` the control.
static const Function *spreader_of(Loader *loader, const Syntax *call, size_t first) {
    const Function *called = built_in_named(loader, call->items);
    if (!called || first >= call->count)
        return NULL;
    const Function *spreader = function_taking_a_name(called, call->count - first);
    bool may_be_control = first == 1 && call->count == 3 && call->items[2].kind != SYNTAX_TUPLE &&
                          !built_in_named(loader, &call->items[1]) &&
                          call->items[1].kind != SYNTAX_LAMBDA;
    return spreader == called || !may_be_control ? spreader : NULL;
}

OWN_FRAME static bool lower_operands(Loader *loader, const Syntax *call, const Function *spreader,
                                     Expr *operands) {
    size_t first = 1 + (size_t)(call->kind == SYNTAX_METHOD);
    bool lowered = true;
    for (size_t i = 1; i < call->count; i++) {
        const Syntax *operand = &call->items[i];
        if (spreader && i == first && built_in_named(loader, operand))
            operands[i - 1] = expr_constant(
                loader, store_string(loader->piece->store, operand->symbol->name), operand->at);
        else
            lowered &= lower(loader, operand, &operands[i - 1]);
    }
    return lowered;
}

bool lower_call(Loader *loader, const Syntax *call, Expr *result) {
    const Symbol *symbol = call->items[0].symbol;
    if (call->kind == SYNTAX_CALL && strcmp(symbol->name, "tokens") == 0 && !symbol->global)
        return variable_count(loader, call, result);
    if (call->kind == SYNTAX_CALL && strcmp(symbol->name, "cc") == 0 && call->count == 2 &&
        loader->context.draft && loader->context.reads_knobs && !find_definition(loader, symbol))
        return variable_knob(loader, call, result);
    Operands operands = {NEW(Expr, call->count), call->count - 1, call->kind == SYNTAX_METHOD,
                         call->at};
    const Function *spreader = spreader_of(loader, call, 1 + (size_t)operands.has_subject);
    bool lowered = lower_operands(loader, call, spreader, operands.items);
    bool done = call_by_name(loader, call, spreader, &operands, lowered, result);
    free(operands.items);
    return done;
}
