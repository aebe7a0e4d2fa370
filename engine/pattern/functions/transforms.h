// A transform is a call with no pattern yet, such as `fast(2).rev()` or `x => x.fast(2)`. It keeps
// its calls as they were written and makes them when a pattern arrives, so they mean just what they
// would have meant on that pattern. Until then, a placeholder (a "stand-in") takes the place of x.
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
