// For the statements that make transitions.
#pragma once
#include "dsl/lower/loader.h"

// Makes it the transition in the loader's context, until `context.draft` is cleared.
static inline void enter_transition(Loader *loader, Draft *draft, uint32_t transition) {
    loader->context.draft = draft;
    loader->context.transition = transition;
    loader->context.sees_variables = true;
}
