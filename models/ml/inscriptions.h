// The tokens that an arc or an initial marking stands for. All of a transition's inscriptions are
// checked before any is lowered, since its variables must be counted first.
#pragma once
#include "models/ml/ml.h"

typedef enum { ON_MARKING, ON_INPUT, ON_OUTPUT } InscriptionUse;

// Parses and checks the text, for a place of that colour set.
MlNode *ml_read_inscription(Ml *ml, MlParser *parser, const MlSymbol *set, InscriptionUse use);
void ml_lower_inscription(Ml *ml, const MlNode *node, ArcTerms *terms);

// Delays the terms from `first` on.
void ml_delay_terms(Ml *ml, ArcTerms *terms, size_t first, Expr delay);
