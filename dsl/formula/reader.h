// What the files of the formula parser share: a position in the text, and functions that read
// names, numbers and colours.
#pragma once
#include "dsl/formula.h"

typedef struct {
    const FormulaScope *scope;
    const char *text;
    size_t length, at;
    uint32_t offset;
    unsigned depth;
    Failure *failure;
    // In a scope with a piece: as formula_term_net, for the places or transitions of one atom.
    VEC(const Net *) term_nets;
} FormulaReader;

// The next byte that is neither space nor comment, or zero at the end.
char formula_peek(FormulaReader *reader);
// Takes the symbol or the whole word, if it is next.
bool formula_accept(FormulaReader *reader, const char *wanted);
bool formula_expect(FormulaReader *reader, const char *wanted);
// The length of the word that is next; zero if something else is.
size_t formula_word_length(FormulaReader *reader);
// Fails at whatever is next.
bool formula_refuse(FormulaReader *reader, const char *expected);
// Counts one more level of nesting, which the caller takes off `depth` again.
bool formula_descend(FormulaReader *reader);

typedef VEC(FormulaTerm) FormulaTerms;

// Adds a term for each place, or each transition, that the next name or glob stands for.
bool formula_read_nodes(FormulaReader *reader, bool places, int64_t factor, FormulaTerms *terms);
// The same for the piece's voices.
bool formula_read_voices(FormulaReader *reader, FormulaTerms *terms);
// Notes that the formula is about the scope's own net, without naming that.
void formula_needs_net(const FormulaReader *reader);
bool formula_read_integer(FormulaReader *reader, int64_t *result);
bool formula_read_cycles(FormulaReader *reader, Rat *result);
bool formula_read_colour(FormulaReader *reader, Value *colour);
