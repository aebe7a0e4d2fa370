// Rings and sections: statements that are short for many places and transitions.
#pragma once
#include "dsl/lower/lower.h"

// rings.c
// Whether some net has a ring of this name. It builds the nets that it must to find out.
bool ring_exists(Loader *loader, const Syntax *name);
// The ring's net, with only the ring heard.
bool ring_reference(Loader *loader, const Syntax *name, Expr *result);

// sections.c
void run_sections(Loader *loader, Draft *draft, const Statement *statement);
// Gives a net the timing and the ending that its sections imply, if it has any.
void sections_finish(Loader *loader, Draft *draft);
