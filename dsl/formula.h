// Parses a CTL formula, such as the `AG EF marked(verse)` of a `!check` line.
#pragma once
#include "engine/net/formula.h"

typedef struct {
    const Net *net; // only its names are read
    Arena *arena;   // receives the tree
    Store *store;   // receives the colours of `has`
    // Evaluates an expression of the notation: what stands between `{` and `}` in a name or for a
    // number, or a colour in parentheses. May be NULL; then only literals are understood.
    bool (*evaluate)(void *context, const char *text, size_t length, uint32_t offset, Value *result,
                     Failure *failure);
    void *context;
    // If not NULL, the formula may name its voices, and as `NET.NAME` the nodes of its other nets.
    const struct Piece *piece;
    bool *needs_net; // if not NULL, it is set if the formula leaves any net's name unsaid
    // It is about a whole take: it compares `length` and `fired(t)`, and may say `dead` or `final`.
    bool about_takes;
} FormulaScope;

// `text` lies at `offset` in its source, which is what a failure's span counts from. It has no
// `orders:` in front, and may hold line breaks and `//` comments. NULL on a failure.
const Formula *formula_parse(const FormulaScope *scope, const char *text, size_t length,
                             uint32_t offset, Failure *failure);
