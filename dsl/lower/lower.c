#include "dsl/lower/lower.h"

const Expr *expr_kept(Loader *loader, Expr expr) {
    return arena_copy(&loader->piece->arena, &expr, 1, sizeof expr);
}

const Expr *expr_kept_as_written(Loader *loader, Expr expr, const Syntax *syntax) {
    // A call points at its own name, and a function's body at its definition.
    SourceSpan at = syntax->at;
    uint32_t bracket = syntax->kind == SYNTAX_GROUP;
    if (expr.kind != EXPR_CONSTANT && expr.kind != EXPR_SLOT && expr.kind != EXPR_TUPLE)
        expr.wording = arena_format(&loader->piece->arena, "%.*s", (int)(at.length - 2 * bracket),
                                    loader->reporter.text + at.offset + bracket);
    return expr_kept(loader, expr);
}

Expr expr_constant(const Loader *loader, Value value, SourceSpan at) {
    return (Expr){
        .kind = EXPR_CONSTANT, .at = span_in_piece(&loader->reporter, at), .constant = value};
}

static bool all_constant(const Expr *exprs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (exprs[i].kind != EXPR_CONSTANT)
            return false;
    return true;
}

// A net that lost a line to a syntax error may lack the very place that a call asks for.
static bool follows_from_broken_line(const Loader *loader, const Expr *call) {
    if (call->kind != EXPR_CALL || !call->has_subject ||
        !value_is(call->operands[0].constant, VALUE_NET))
        return false;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        Value name = call->operands[i].constant;
        if (value_is(name, VALUE_TEXT) &&
            may_be_in_broken_line(loader, value_string(name), name.object->count))
            return true;
    }
    return false;
}

bool fold(Loader *loader, Expr node, const Expr *operands, size_t count, Expr *result) {
    SourceSpan at = node.at;
    node.at = span_in_piece(&loader->reporter, at);
    node.operands = operands;
    node.operand_count = (uint32_t)count;
    if (!all_constant(operands, count)) {
        node.operands = arena_copy(&loader->piece->arena, operands, count, sizeof *operands);
        *result = node;
        return node.kind != EXPR_CALL || try_call(loader, &node, at);
    }
    Evaluator evaluator = {.store = loader->piece->store, .budget = &loader->budget};
    Value value;
    if (expr_eval(&evaluator, &node, NULL, &value)) {
        *result = expr_constant(loader, value, at);
        return true;
    }
    if (load_spend(loader, at, 0) && !follows_from_broken_line(loader, &node))
        load_failure(loader, &loader->budget.failure, at);
    loader->budget.failure.failed = false;
    return false;
}

static bool same_head(const Expr *a, const Expr *b) {
    switch (a->kind) {
    case EXPR_CONSTANT:
        return value_equal(a->constant, b->constant);
    case EXPR_SLOT:
        return a->slot == b->slot;
    case EXPR_OPERATOR:
        return a->op == b->op;
    case EXPR_CALL:
        return a->function == b->function && a->has_subject == b->has_subject;
    case EXPR_APPLY:
        return a->user_function == b->user_function;
    default:
        return true;
    }
}

bool expr_same(const Expr *a, const Expr *b) {
    if (a->kind != b->kind || a->operand_count != b->operand_count || !same_head(a, b))
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!expr_same(&a->operands[i], &b->operands[i]))
            return false;
    return true;
}

OWN_FRAME static bool lower_strict(Loader *loader, const Syntax *syntax, ExprKind kind,
                                   Expr *result) {
    Expr few[3], node = {.kind = kind, .at = syntax->at};
    if (kind == EXPR_OPERATOR)
        node.op = syntax->op;
    Expr *operands = syntax->count <= COUNT_OF(few) ? few : NEW(Expr, syntax->count);
    bool done = true;
    for (uint32_t i = 0; i < syntax->count; i++)
        done &= lower(loader, &syntax->items[i], &operands[i]);
    done = done && fold(loader, node, operands, syntax->count, result);
    if (operands != few)
        free(operands);
    return done;
}

static bool lower_condition(Loader *loader, const Syntax *syntax, Expr *result) {
    return lower(loader, syntax, result) &&
           require_kind(loader, result, syntax->at, "a condition", VALUE_BOOL);
}

// A branch that cannot be taken is never lowered, which is what lets a function call itself.
OWN_FRAME static bool lower_choice(Loader *loader, const Syntax *syntax, ExprKind kind,
                                   Expr *result) {
    Expr operands[3];
    if (!lower_condition(loader, &syntax->items[0], &operands[0]))
        return false;
    if (operands[0].kind == EXPR_CONSTANT) {
        bool truth = operands[0].constant.num;
        *result = operands[0];
        if (kind == EXPR_IF)
            return lower(loader, &syntax->items[truth ? 1 : 2], result);
        return truth != (kind == EXPR_AND) || lower_condition(loader, &syntax->items[1], result);
    }
    bool done = true;
    for (uint32_t i = 1; i < syntax->count; i++)
        done &=
            (kind == EXPR_IF ? lower : lower_condition)(loader, &syntax->items[i], &operands[i]);
    return done &&
           fold(loader, (Expr){.kind = kind, .at = syntax->at}, operands, syntax->count, result);
}

OWN_FRAME static bool lower_text(Loader *loader, const Syntax *syntax, Expr *result) {
    Text buffer = {0};
    const char *text = lower_name(loader, syntax, &buffer);
    if (text)
        *result = expr_constant(loader, store_string(loader->piece->store, text), syntax->at);
    VEC_FREE(buffer);
    return text != NULL;
}

OWN_FRAME static bool lower_lambda(Loader *loader, const Syntax *syntax, Expr *result) {
    Definition lambda = {.at = syntax->at, .syntax = syntax, .outer = loader->context.scope};
    return lower_function_value(loader, &lambda, syntax->at, result);
}

static bool lower_compound(Loader *loader, const Syntax *syntax, Expr *result) {
    switch (syntax->kind) {
    case SYNTAX_NAME:
        return lower_reference(loader, syntax, result);
    case SYNTAX_WORD:
    case SYNTAX_TEMPLATE:
        return lower_text(loader, syntax, result);
    case SYNTAX_GROUP:
        return lower(loader, syntax->items, result);
    case SYNTAX_TUPLE:
        return lower_strict(loader, syntax, EXPR_TUPLE, result);
    case SYNTAX_OPERATOR:
        return lower_strict(loader, syntax, EXPR_OPERATOR, result);
    case SYNTAX_AND:
        return lower_choice(loader, syntax, EXPR_AND, result);
    case SYNTAX_OR:
        return lower_choice(loader, syntax, EXPR_OR, result);
    case SYNTAX_IF:
        return lower_choice(loader, syntax, EXPR_IF, result);
    case SYNTAX_CALL:
    case SYNTAX_METHOD:
        return lower_call(loader, syntax, result);
    case SYNTAX_LAMBDA:
        return lower_lambda(loader, syntax, result);
    default:
        return false;
    }
}

OWN_FRAME static bool lower_constant(Loader *loader, const Syntax *syntax, Expr *result) {
    *result = expr_constant(loader, syntax->constant, syntax->at);
    return budget_spend(&loader->budget, 1) || load_spend(loader, syntax->at, 0);
}

bool lower(Loader *loader, const Syntax *syntax, Expr *result) {
    if (syntax->kind == SYNTAX_CONSTANT)
        return lower_constant(loader, syntax, result);
    if (!load_spend(loader, syntax->at, 1))
        return false;
    if (loader->depth >= LOAD_DEPTH_MAX) {
        loader->unwinding = true;
        return load_error(loader, syntax->at,
                          "calls are nested more than %d deep, which is the limit; does a function "
                          "call itself for ever?",
                          LOAD_DEPTH_MAX);
    }
    loader->depth++;
    bool done = lower_compound(loader, syntax, result);
    loader->depth--;
    return done;
}

bool wrong_value(Loader *loader, SourceSpan at, const char *what, const char *wanted, Value value) {
    if (!report_is_wanted(&loader->reporter, SEVERITY_ERROR, at))
        return false;
    Text written = {0};
    if (value_is_object(value) && !value_is(value, VALUE_TEXT))
        text_add(&written, value_kind_name(value));
    else
        value_write(&written, value);
    load_error(loader, at, "%s must be %s, not %s", what, wanted, written.items);
    VEC_FREE(written);
    return false;
}

bool lower_value(Loader *loader, const Syntax *syntax, Value *result) {
    Draft *draft = loader->context.draft;
    loader->context.draft = NULL;
    Expr expr;
    bool done = lower(loader, syntax, &expr);
    loader->context.draft = draft;
    if (done && expr.kind != EXPR_CONSTANT)
        return load_error(loader, syntax->at,
                          "this must be known when the piece loads, so it cannot depend on a "
                          "token's colour");
    *result = done ? expr.constant : BLACK;
    return done;
}

bool lower_truth(Loader *loader, const Syntax *syntax, bool *result) {
    Expr expr;
    bool done = lower_condition(loader, syntax, &expr);
    *result = done && expr.constant.num;
    return done;
}

bool lower_positive(Loader *loader, const Syntax *syntax, const char *what, Rat *result) {
    Value value;
    if (!lower_value(loader, syntax, &value))
        return false;
    if (!value_is(value, VALUE_NUMBER) || value.num <= 0)
        return wrong_value(loader, syntax->at, what, "a number above 0", value);
    *result = value_rat(value);
    return true;
}

bool lower_whole(Loader *loader, const Syntax *syntax, const char *what, int64_t least,
                 int64_t most, int64_t *result) {
    Value value;
    if (!lower_value(loader, syntax, &value))
        return false;
    if (!value_is(value, VALUE_NUMBER) || value_rat(value).den != 1)
        return wrong_value(loader, syntax->at, what, "a whole number", value);
    if (value.num < least || value.num > most)
        return load_error(loader, syntax->at, "%s must be at %s %s, not %s", what,
                          value.num < least ? "least" : "most",
                          rat_text(rat_int(value.num < least ? least : most)).text,
                          rat_text(value_rat(value)).text);
    *result = value.num;
    return true;
}

static bool append_piece(Loader *loader, const Syntax *piece, Text *name) {
    Value value;
    if (piece->kind == SYNTAX_WORD)
        text_add(name, piece->word);
    else if (!lower_value(loader, piece, &value))
        return false;
    else if (value_is(value, VALUE_TEXT))
        text_add(name, value_string(value));
    else if (value_is(value, VALUE_NUMBER) && value_rat(value).den == 1)
        text_add(name, rat_text(value_rat(value)).text);
    else
        return wrong_value(loader, piece->at, "what goes into a name", "a whole number or text",
                           value);
    return true;
}

const char *lower_name(Loader *loader, const Syntax *syntax, Text *buffer) {
    enum { BYTES_PER_STEP = 8 }; // so that long names cannot fill the memory
    bool done = syntax->kind == SYNTAX_WORD || syntax->kind == SYNTAX_TEMPLATE;
    buffer->count = 0;
    for (uint32_t i = 0; i < syntax->count && buffer->count <= NAME_LENGTH_MAX; i++)
        done &= append_piece(loader, &syntax->items[i], buffer);
    const char *name = syntax->kind == SYNTAX_WORD ? syntax->word : text_string(buffer);
    size_t length = strlen(name);
    if (done && (length == 0 || length > NAME_LENGTH_MAX))
        done = load_error(loader, syntax->at, "a name must be from 1 to %d bytes long",
                          NAME_LENGTH_MAX);
    return done && load_spend(loader, syntax->at, (int64_t)length / BYTES_PER_STEP) ? name : NULL;
}
