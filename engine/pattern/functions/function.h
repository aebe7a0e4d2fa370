// An entry of the table of functions, and what the modules that call and build them share.
#pragma once
#include "engine/pattern/functions.h"
#include "engine/pattern/node.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/readings.h"

typedef enum {
    SUBJECT_PATTERN, // before the dot, or else the last argument; with neither, it is a transform
    SUBJECT_OPERAND, // the same, but plain values give a plain value
    SUBJECT_FIRST,   // as OPERAND, but it is the first argument, as in pow(2, 8)
    SUBJECT_CONTROL, // a pattern to set the control on, or none
    SUBJECT_NONE,    // what stands before a dot is just the first argument
    SUBJECT_NET,
} SubjectKind;

// The letters of Function.types.
enum {
    TYPE_NUMBERS = 'n', // a pattern of numbers, in which `e` is an eighth
    TYPE_PITCHES = 'm', // the same, in which it is a note
    TYPE_TRUTHS = 'b',  // a condition or a rhythm
    TYPE_PATTERN = 'p', // of anything
    TYPE_TRANSFORM = 'f',
    TYPE_TEXT = 't',    // plain text
    TYPE_VALUE = 'v',   // left as it is
    TYPE_MORE = '*',    // any number of the last
    TYPE_OPTIONAL = '?' // the rest may be left out
};

// A call whose arguments have been checked and converted as its function's types say.
typedef struct {
    Maker *maker;
    const Function *function;
    Value subject; // BLACK if there is none
    Value *arguments;
    const SourceSpan *spans; // may be NULL
    size_t count;
} Checked;

struct Function {
    const char *names[4]; // its own, then its aliases
    const char *parameters;
    const char *types;
    Value (*build)(const Checked *call);
    const char *help, *example;
    SubjectKind subject;
    NodeOp node; // for builders that serve several functions
    int variant;
};

typedef struct {
    const char *name;
    const Function *functions;
    size_t count;
} Topic;

#define TOPIC(id, name, functions) const Topic id##_topic = {name, functions, COUNT_OF(functions)}
extern const Topic joining_topic, time_topic, conditions_topic, layers_topic, chance_topic,
    signals_topic, samples_topic, notes_topic, chords_topic, steps_topic, sections_topic,
    spreads_topic, numbers_topic, nets_topic, controls_topic;

size_t function_index(const Function *function);

static inline SourceSpan argument_span(const Checked *call, size_t index) {
    return call->spans ? call->spans[index] : NOWHERE;
}

// A call as written, before any checks.
typedef struct {
    const Function *function;
    const Value *subject;
    const Value *arguments;
    const SourceSpan *spans; // may be NULL
    size_t count;
} Written;

Value call_make(Maker *maker, Written call);

static inline bool is_plain(Value value) {
    return value_kind(value) < VALUE_PATTERN;
}

// Any value as a pattern.
Value pattern_of(Maker *maker, Value value, SourceSpan at);
// These two fail unless what can be seen of the pattern's values is numbers.
Value numbers_of(Maker *maker, const Function *function, Value value, SourceSpan at);
void require_numbers(Maker *maker, const Function *function, Value pattern, SourceSpan at);

// Fails with "`name` needs WANTED, not VALUE", and the nearest name if that is not NULL.
Value refuse_value(Maker *maker, const Function *function, const char *wanted, Value value,
                   SourceSpan at, const char *nearest);

// A value written in the pattern that `accept` turns down, and where; BLACK if there is none.
Value misfit_of(Value names, bool (*accept)(Value), SourceSpan *at);

// The index of the text among `choices`, which end with NULL; or -1, after failing.
int choice_of(const Checked *call, size_t argument, const char *const *choices);

// The function's node, whose items are the subject if there is one, the arguments with transforms
// applied to the subject, and then the variant if the node has room for it.
Value build_node(const Checked *call);

// A control set to a value or pattern; `onto` may be BLACK.
Value with_control(Maker *maker, Value onto, ControlId id, Value value, Arithmetic op);
// Works on `left` with `right`; two plain numbers give a plain number.
Value combined(Maker *maker, Value left, Value right, Arithmetic op);
// The pattern that an argument, which is a transform, makes of `pattern`.
Value transformed(const Checked *call, size_t argument, Value pattern);
// A net's EMITS or UNFOLD with a Carry; silence if it is EMITS and nothing does.
Value net_sound(Maker *maker, Value net, NodeOp op, int carry);

// For a numeric argument that is needed both before and after a transform: what to use in its
// place, and the finished pattern with the argument's values put in.
Value variable_for(const Checked *call, size_t argument);
Value with_variable(const Checked *call, size_t argument, Value variable, Value body);

// The first of two ids for the start and length of an event, which no call within `inner` can have.
static inline int64_t span_variable_id(Value inner) {
    return -2 * (value_is_object(inner) ? (int64_t)inner.object->depth : 1);
}

// Fails if the pattern is a signal, which has no events to give.
Value rhythm_of(const Checked *call, Value pattern, SourceSpan at);
// `then` while the condition is true.
Value switched(Maker *maker, Value condition, Value otherwise, Value then);

// A signal of random whole numbers below `count`.
Value random_whole(Maker *maker, Value count);

// A function of a value, applied: `fast` or `n => fast(n)` with 2 gives the pattern twice as fast.
Value transformed_by(const Checked *call, Value function, Value value, Value pattern);

// The numbers of a pattern that repeats, for a function that needs them all before it plays. Those
// of cycle i run from starts[i] to starts[i + 1], in order. Free both with VEC_FREE.
typedef struct {
    VEC(Rat) numbers;
    VEC(size_t) starts;
} NumbersByCycle;
// Returns how many cycles there are; 0 after failing.
size_t numbers_by_cycle(const Checked *call, Value pattern, SourceSpan at, NumbersByCycle *all);

// Plays the choice that each of the selector's numbers picks; `mode` is a PickMode.
Value picking(Maker *maker, NodeOp op, Value selector, int mode, const Value *choices,
              size_t count);
// The patterns in turn, each for one of its cycles.
Value in_turn(Maker *maker, const Value *patterns, size_t count);

bool is_pair(Value value);
// The arguments, or the items of a lone tuple.
const Value *listed_arguments(const Checked *call, size_t *count);
// Takes pairs apart: their patterns replace the arguments. Returns how many have any weight.
size_t weighted_arguments(const Checked *call, size_t weight_field, Rat *weights);
