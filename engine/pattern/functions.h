// The table of built-in functions, which the loader, messages, manual and editors all read.
#pragma once
#include "engine/value/store.h"

typedef struct Function Function;

// By name or alias; NULL if there is none.
const Function *function_find(const char *name);
// The name that a slip of the finger would explain, or NULL. `glide` is no misspelling of `slice`.
const char *function_nearest(const char *name);
size_t function_count(void);
const Function *function_at(size_t index);

const char *function_name(const Function *function);
// Aliases in turn, then NULL.
const char *function_alias(const Function *function, size_t index);
// As in "every(n, transform)".
void function_write_signature(Text *out, const Function *function);
// Whether it is used as `s` is: alone, after a dot, or with nothing in its brackets.
bool function_is_like_a_control(const Function *function);
// The heading that it is listed under; functions with the same one are next to each other.
const char *function_topic(const Function *function);
const char *function_help(const Function *function);
const char *function_example(const Function *function);

typedef struct {
    Store *store;
    const Function *function;
    const Value *subject; // what stood before the dot, or NULL
    const Value *arguments;
    size_t argument_count;
    SourceSpan at;
    const SourceSpan *argument_spans; // may be NULL
    Failure *failure;
} Call;

// Checks the arguments and makes the result. A function of a pattern called with no subject, as in
// `rev` or `fast(2)`, gives a transform, and so does any call whose subject is one.
bool function_call(const Call *call, Value *result);
// Checks what it can of a call whose subject or arguments may be UNBOUND, and not yet known.
bool function_could_take(const Call *call);

// For `spread(fast, [2, 3])`: the function that takes another's name as its first argument, when
// this one is called with so many; else NULL.
const Function *function_taking_a_name(const Function *function, size_t argument_count);

// Any value where a pattern is needed: a net is its `emits` and `unfold` together.
bool pattern_from(Store *store, Value value, SourceSpan at, Value *pattern, Failure *failure);

// A user's function becomes a transform by being applied to a stand-in for its argument. `id` tells
// nested stand-ins apart.
Value transform_stand_in(Store *store, unsigned id);
bool transform_from_body(Store *store, Value stand_in, Value body, SourceSpan at, Value *result,
                         Failure *failure);

// Whether it is a stand-in, or a call that waits for one.
bool waits_for_stand_in(Value value);

// Whether it is a transform, or a pattern of controls such as `speed(2).rev()`, which acts as one.
bool acts_as_transform(Value value);
bool transform_apply(Store *store, Value transform, Value subject, SourceSpan at, Value *result,
                     Failure *failure);

// `value`, with each pattern in it that equals `from` replaced by `to`.
bool pattern_substitute(Store *store, Value value, Value from, Value to, Value *result,
                        Failure *failure);

// A net as a value. It keeps the names and capacities that calls are checked against, so the net
// must be complete.
typedef struct Net Net;
Value net_value(Store *store, const Net *net, uint32_t index_in_piece);
