// The terms of a symmetric net, as expressions. Each function refuses a term of the wrong sort.
#pragma once
#include "models/pnml/sorts.h"

typedef struct {
    Sorts *sorts;
    Variables *variables; // NULL where there may be none
} TermReader;

// Reads a term that stands for one colour. `sort` is what it must be, or NULL; it is set to what it
// is.
bool read_colour(TermReader *reader, const Xml *term, const ColourSet **sort, Expr *colour);

// The operands of a term, in the loader's scratch arena. Refuses a count outside the range.
typedef struct {
    const Xml **items;
    size_t count;
} Subterms;
bool read_subterms(TermReader *reader, const Xml *term, size_t least, size_t most, Subterms *out);
