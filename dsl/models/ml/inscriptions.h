// The tokens that an arc or an initial marking stands for. All of a transition's inscriptions are
// checked before any is lowered, since its variables must be counted first.
#pragma once
#include "dsl/models/ml/ml.h"

typedef enum { ON_MARKING, ON_INPUT, ON_OUTPUT } InscriptionUse;

// Parses and checks the text, for a place of that colour set.
Node *ml_read_inscription(Ml *ml, MlParser *parser, const Symbol *set, InscriptionUse use);
void ml_lower_inscription(Ml *ml, const Node *node, Terms *terms);

// Delays the terms from `first` on.
void ml_delay_terms(Ml *ml, Terms *terms, size_t first, Expr delay);
