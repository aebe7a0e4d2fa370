// The two rules by which enabled transitions of a typed net shut out others. Time passes only until
// something can fire, and of what can fire then, only the highest priority does.
#pragma once
#include "engine/net/binding.h"

// As binding_each. The binder remembers its last marking, so asking about each transition in turn
// works the rules out once.
bool precedence_bindings_each(Binder *binder, uint32_t transition, const Marking *marking,
                              BindingVisitor visit, void *context);

void precedence_free(Precedence *precedence);
