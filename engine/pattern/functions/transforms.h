// Transforms (VALUE_TRANSFORM), and calls that wait for a user function's parameter. Both keep the
// calls as they were written and make them when the subject arrives, so that they mean just what
// the same calls would have meant on it.
#pragma once
#include "engine/pattern/functions/function.h"

typedef enum {
    TRANSFORM_CHAIN, // items: a kept call, whose subject is the transform before it or BLACK
    TRANSFORM_BODY,  // items: a stand-in, and a value that waits for it
} TransformOp;

// The items of a kept call, in a chain or a DEFERRED node.
enum { KEPT_FUNCTION, KEPT_HAS_SUBJECT, KEPT_SUBJECT, KEPT_ARGUMENTS };

// A bit for each stand-in that the value waits for.
uint64_t stand_ins_of(Value value);

Value transform_chained(Maker *maker, Written call);
Value transform_deferred(Maker *maker, Written call);

Value transform_applied(Maker *maker, Value transform, Value subject);
