// Turns syntax into expressions that the engine can evaluate. Whatever does not depend on a token,
// such as `60 + 7`, is worked out at once (constant folding), which is how most wrong types are
// refused while the piece loads.
#pragma once
#include "dsl/lower/loader.h"

// Keeps a function from being inlined, or its locals would stay on the stack at each level of a
// user's recursion.
#define OWN_FRAME __attribute__((noinline))

// The operands of the result belong to the piece; keep the result itself with expr_kept.
bool lower(Loader *loader, const Syntax *syntax, Expr *result);
const Expr *expr_kept(Loader *loader, Expr expr);
// With its wording, for a drawing to quote.
const Expr *expr_kept_as_written(Loader *loader, Expr expr, const Syntax *syntax);
Expr expr_constant(const Loader *loader, Value value, SourceSpan at);
// Gives `node` its operands, and works it out if they are all constant.
bool fold(Loader *loader, Expr node, const Expr *operands, size_t count, Expr *result);
// Whether two expressions are the same but for where they were written.
bool expr_same(const Expr *a, const Expr *b);

// These work outside any transition, and say that `what` must be of that kind.
bool lower_value(Loader *loader, const Syntax *syntax, Value *result);
bool lower_truth(Loader *loader, const Syntax *syntax, bool *result);
bool lower_positive(Loader *loader, const Syntax *syntax, const char *what, Rat *result);
bool lower_whole(Loader *loader, const Syntax *syntax, const char *what, int64_t least,
                 int64_t most, int64_t *result);
// A name with its `{…}` filled in, which is kept in `buffer` if need be; NULL after an error.
const char *lower_name(Loader *loader, const Syntax *syntax, Text *buffer);
// Fails with "WHAT must be WANTED, not VALUE".
bool wrong_value(Loader *loader, SourceSpan at, const char *what, const char *wanted, Value value);

// kinds.c
// Fails if the expression is sure to give something else; `kind` is VALUE_BOOL or VALUE_NUMBER.
bool require_kind(Loader *loader, const Expr *expr, SourceSpan at, const char *what,
                  ValueKind kind);
// Fails if a built-in would refuse this call whatever its unknown operands turn out to be.
bool try_call(Loader *loader, const Expr *call, SourceSpan at);

// foreign.c
// What to write for a name that Tidal, Strudel or SuperDirt has and we lack; or NULL.
const char *advice_on_foreign_name(const char *name);

// scope.c
Definition definition_of_let(const Statement *let, Definition *outer);
Definition definition_of_value(const Syntax *name, NameRole role, Expr value, Definition *outer);
Definition *find_definition(Loader *loader, const Symbol *symbol);
bool definition_force(Loader *loader, Definition *definition, SourceSpan used_at);
bool lower_reference(Loader *loader, const Syntax *name, Expr *result);
bool unknown_name(Loader *loader, const Syntax *name, bool called);
// Reports unknown names in code that may never run: a function nobody calls, a branch not taken.
void check_names(Loader *loader, const Syntax *syntax);

// calls.c
bool lower_call(Loader *loader, const Syntax *call, Expr *result);
bool lower_function_value(Loader *loader, Definition *function, SourceSpan at, Expr *result);
