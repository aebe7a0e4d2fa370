// A CTL formula about a net, with its names resolved to indices. It never changes,
// and lives in the arena of whoever made it.
#pragma once
#include "engine/net/net.h"

// Far deeper than anyone writes or a contest generates, and safe for whatever walks the tree.
enum { FORMULA_DEPTH_MAX = 500 };

typedef enum {
    FORMULA_TRUE,
    FORMULA_FALSE,
    FORMULA_DEAD,
    FORMULA_FINAL,   // the net has a final marking, and this is it
    FORMULA_AT_MOST, // the sum of each term's factor times its place's tokens is at most `bound`
    FORMULA_HAS,     // one of the terms' places holds a token of `colour`
    FORMULA_ENABLED, // one of the terms' transitions is
    FORMULA_FIRING,
    FORMULA_SOUNDS, // one of the terms' voices has an onset at this instant
    FORMULA_ENDED,  // the piece's `!end` net has ended
    FORMULA_NOT,
    FORMULA_AND, // of any number of operands
    FORMULA_OR,
    // The rest are temporal.
    FORMULA_EX,
    FORMULA_AX,
    FORMULA_EF,
    FORMULA_AF,
    FORMULA_EG,
    FORMULA_AG,
    FORMULA_EU, // the first operand until the second
    FORMULA_AU,
} FormulaKind;

typedef struct {
    uint32_t index; // of a place, a transition or a voice
    int64_t factor;
} FormulaTerm;

typedef struct Formula Formula;
struct Formula {
    FormulaKind kind;
    uint32_t operand_count, term_count;
    const Formula *operands;
    const FormulaTerm *terms;
    int64_t bound;
    Value colour;
    // For EF, AF, EG and AG: how many cycles from now it looks, both ends included, as in `AF<=2`.
    // Invalid, which is all zeros, if it looks for ever.
    Rat within;
    const Net *const *term_nets; // NULL unless a term is another net's; see formula_term_net
};

// The net whose node that term is, or NULL for the formula's own.
static inline const Net *formula_term_net(const Formula *formula, size_t term) {
    return formula->term_nets ? formula->term_nets[term] : NULL;
}

// Beyond any piece, and small enough that sums of times cannot overflow.
enum { FORMULA_CYCLES_MAX = 1000000 };

// In a formula about takes, a sum counts the firings of transitions, and under this index the
// take's length. That may be a fraction, so the `bound` there is on the sum's floor plus its
// ceiling.
#define TAKE_LENGTH NO_INDEX

// Copies the operands into the arena.
Formula formula_over(Arena *arena, FormulaKind kind, const Formula *operands, size_t count);

static inline bool formula_names_places(const Formula *formula) {
    return formula->kind == FORMULA_AT_MOST || formula->kind == FORMULA_HAS;
}

// Whether it or any formula inside it is of a kind from `first` to `last`.
bool formula_contains(const Formula *formula, FormulaKind first, FormulaKind last);

static inline bool formula_is_temporal(const Formula *formula) {
    return formula_contains(formula, FORMULA_EX, FORMULA_AU);
}

// How many of its operators have a time bound.
size_t formula_count_bounds(const Formula *formula);

// Whether it names a node of a net other than its own.
bool formula_spans_nets(const Formula *formula);

// The net of the first place or transition that it names, or NULL.
const Net *formula_first_net(const Formula *formula, const Net *own);

// Whether the steps of its own net decide it: it has no time bound, and names nothing outside.
static inline bool formula_is_local(const Formula *formula) {
    return !formula_contains(formula, FORMULA_SOUNDS, FORMULA_ENDED) &&
           !formula_spans_nets(formula) && formula_count_bounds(formula) == 0;
}

// Sets the flag of each place and transition that a local formula names.
void formula_flag_nodes(const Formula *formula, bool *places, bool *transitions);
