// What can be told at load of an expression that waits for a token.
#include "dsl/lower/lower.h"
#include "engine/pattern/functions.h"

static bool may_be(const Expr *expr, ValueKind kind) {
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return value_is(expr->constant, kind) ||
               (kind == VALUE_NUMBER && value_is_numeric(expr->constant));
    case EXPR_TUPLE:
        return kind == VALUE_TUPLE;
    case EXPR_OPERATOR:
        return expr->op == OP_INDEX || kind == VALUE_PATTERN ||
               kind == (expr->op <= OP_NEGATE ? VALUE_NUMBER : VALUE_BOOL);
    case EXPR_AND:
    case EXPR_OR:
        return kind == VALUE_BOOL;
    case EXPR_IF: // each branch is there to be taken
        return may_be(&expr->operands[1], kind) && may_be(&expr->operands[2], kind);
    default:
        return true;
    }
}

bool require_kind(Loader *loader, const Expr *expr, SourceSpan at, const char *what,
                  ValueKind kind) {
    const char *wanted = kind == VALUE_BOOL ? "true or false, as x > 0 is" : "a number";
    if (may_be(expr, kind))
        return true;
    if (expr->kind == EXPR_CONSTANT)
        return wrong_value(loader, at, what, wanted, expr->constant);
    return load_error(loader, at, "%s must be %s, and %s", what, wanted,
                      expr->kind == EXPR_IF ? "one of these branches is not" : "this never is");
}

bool try_call(Loader *loader, const Expr *call, SourceSpan at) {
    Store *store = loader->piece->store;
    Value *operands = NEW(Value, call->operand_count);
    SourceSpan *spans = NEW(SourceSpan, call->operand_count);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Expr *operand = &call->operands[i];
        operands[i] = operand->kind == EXPR_CONSTANT ? operand->constant : UNBOUND;
        spans[i] = operand->at;
    }
    Failure failure = {0};
    size_t first = call->has_subject;
    bool suits = function_could_take(&(Call){store, call->function, first ? operands : NULL,
                                             operands + first, call->operand_count - first,
                                             call->at, spans + first, &failure});
    if (!suits)
        load_failure(loader, &failure, at);
    free(operands);
    free(spans);
    return suits;
}
