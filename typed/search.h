// Bindings in a typed net, found by following each transition's plan.
#pragma once
#include "engine/net/binding.h"

// As binding_each, but blind to priorities and to tokens that are not yet ready. The marking's
// places are sorted.
bool typed_bindings_each(Binder *binder, uint32_t transition, const Marking *marking,
                         BindingVisitor visit, void *context);
