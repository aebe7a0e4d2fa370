// What the readers of coloured formats build with: expressions that fold as they are made, sums of
// tokens, and the arcs and markings that those become.
#pragma once
#include "engine/value/colour_set.h"
#include "models/loader.h"

// Sets are a product or two deep in practice; this keeps a long chain of them off the stack.
enum { SET_DEPTH_MAX = 100 };

// `weight` tokens of one colour; or, if `is_multiset`, a token for each item of a list, which has
// `weight` items where that is known and not zero.
typedef struct {
    Expr expr;
    int64_t weight;
    bool is_multiset;
} ArcTerm;

typedef VEC(ArcTerm) ArcTerms;
typedef VEC(Expr) Exprs;

Expr make_constant(Value value, SourceSpan at);
Expr make_slot(uint32_t slot, SourceSpan at);
// These copy their operands, and give a constant where the operands decide the value.
Expr make_node(ModelLoader *loader, Expr node, const Expr *operands, size_t count);
Expr make_primitive(ModelLoader *loader, const Primitive *primitive, SourceSpan at,
                    const Expr *operands, size_t count);
// EXPR_AND or EXPR_OR over any number of operands.
Expr make_junction(ModelLoader *loader, ExprKind kind, SourceSpan at, const Expr *operands,
                   size_t count);

// An evaluator at time zero with a fresh budget, which is the loader's.
Evaluator model_evaluator(ModelLoader *loader);

// The whole sum as one list.
Expr terms_as_list(ModelLoader *loader, const ArcTerms *terms, SourceSpan at);
void terms_add_list(ArcTerms *terms, Expr list);
// Multiplies those from `first` on.
void terms_scale(ModelLoader *loader, ArcTerms *terms, size_t first, Expr factor);

// A set in the piece's arena with no bounds, whose parts are copied.
ColourSet *make_colour_set(ModelLoader *loader, ColourSetKind kind, const char *name,
                           const ColourSet *const *parts, size_t count);

// The terms must need no variables.
void add_initial_terms(ModelLoader *loader, NetBuilder *builder, uint32_t place,
                       const ArcTerms *terms);
void add_arc_terms(ModelLoader *loader, NetBuilder *builder, uint32_t transition, Arc arc,
                   const ArcTerms *terms, const char *wording);

// A transition's variables, numbered as they are met.
typedef struct {
    VEC(const void *) declarations;
    VEC(const char *) names;
    VEC(const ColourSet *) sets;
} Variables;

uint32_t variables_slot(Variables *variables, const void *declaration, const char *name,
                        const ColourSet *set);
// Hands them, and a guard made of these clauses, to the transition, and empties both lists.
void finish_transition(ModelLoader *loader, NetBuilder *builder, uint32_t transition,
                       Variables *variables, Exprs *clauses, const char *wording);

// Finishes the builder, and adds its net to the piece.
void finish_net(ModelLoader *loader, NetBuilder *builder);
