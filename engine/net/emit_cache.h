// Remembers what emits came to. Building a pattern costs far more than a firing does, and a net
// mostly fires with the same few numbers again and again.
#pragma once
#include "engine/net/binding.h"

// Freed with free().
typedef struct EmitCache EmitCache;

// Evaluates the emit of the binder's binding. `*cache` is made when it is first of use, and serves
// that one binder.
bool emit_evaluate(EmitCache **cache, Binder *binder, Value *emit);
