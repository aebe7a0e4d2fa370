// Sorts out a call's subject, checks its arguments, and hands it to its function's builder.
#include "engine/pattern/functions/transforms.h"

#include <assert.h>

typedef struct {
    size_t least, most;
} Arity;

static Arity arity_of(const Function *function) {
    const char *types = function->types;
    size_t length = strlen(types), required = strcspn(types, "?*");
    return (Arity){required, strchr(types, TYPE_MORE) ? SIZE_MAX : length - (required < length)};
}

static char type_of(const Function *function, size_t argument) {
    const char *type = function->types;
    for (type += *type == TYPE_OPTIONAL; argument > 0 && type[1] != TYPE_MORE; argument--)
        type += type[1] == TYPE_OPTIONAL ? 2 : 1;
    return *type;
}

static Value refuse_count(Maker *maker, const Function *function, size_t count) {
    Text signature = {0};
    function_write_signature(&signature, function);
    Value silence = maker_fail(maker, NOWHERE, "`%s` was given %zu argument%s; write %s, as in %s",
                               function_name(function), count, count == 1 ? "" : "s",
                               text_string(&signature), function->example);
    VEC_FREE(signature);
    return silence;
}

static Value converted(const Checked *call, size_t index) {
    Value value = call->arguments[index];
    SourceSpan at = argument_span(call, index);
    switch (type_of(call->function, index)) {
    case TYPE_NUMBERS:
        return numbers_of(call->maker, call->function, read_as_amounts(call->maker, value), at);
    case TYPE_PITCHES:
        return numbers_of(call->maker, call->function, value, at);
    case TYPE_TRUTHS:
        return read_as_truths(call->maker, pattern_of(call->maker, value, at));
    case TYPE_PATTERN:
        return pattern_of(call->maker, value, at);
    case TYPE_TRANSFORM:
        return acts_as_transform(value)
                   ? value
                   : refuse_value(call->maker, call->function, "a transform such as rev or fast(2)",
                                  value, at, NULL);
    case TYPE_TEXT:
        value = plain_of(value);
        return value_is(value, VALUE_TEXT) ? value
                                           : refuse_value(call->maker, call->function,
                                                          "text in single quotes", value, at, NULL);
    default:
        return value;
    }
}

static Value converted_subject(Maker *maker, const Function *function, Value subject) {
    if (function->subject == SUBJECT_NET)
        return value_is(subject, VALUE_NET)
                   ? subject
                   : refuse_value(maker, function, "a net before its dot", subject, NOWHERE, NULL);
    bool is_operand = function->subject == SUBJECT_OPERAND || function->subject == SUBJECT_FIRST;
    return is_operand ? subject : pattern_of(maker, subject, NOWHERE);
}

static Value build(Maker *maker, Written call) {
    Checked checked = {maker,      call.function, BLACK, NEW(Value, call.count + 1),
                       call.spans, call.count};
    if (call.subject)
        checked.subject = converted_subject(maker, call.function, *call.subject);
    for (size_t i = 0; i < call.count; i++) {
        checked.arguments[i] = call.arguments[i];
        checked.arguments[i] = converted(&checked, i);
    }
    Value result = maker->failed ? node_silence(maker) : call.function->build(&checked);
    free(checked.arguments);
    return result;
}

// `"bd sd".s()` is `s("bd sd")`, and `a.stack(b)` is `stack(a, b)`.
static Value call_with_subject_first(Maker *maker, Written call) {
    Value *arguments = NEW(Value, call.count + 1);
    SourceSpan *spans = NEW(SourceSpan, call.count + 1);
    arguments[0] = *call.subject;
    for (size_t i = 0; i < call.count; i++) {
        arguments[i + 1] = call.arguments[i];
        spans[i + 1] = call.spans ? call.spans[i] : NOWHERE;
    }
    Value result =
        call_make(maker, (Written){call.function, NULL, arguments, spans, call.count + 1});
    free(arguments);
    free(spans);
    return result;
}

// Finds a subject among the arguments of a call that has none before its dot.
static Written with_subject(Written call, Arity arity) {
    SubjectKind kind = call.function->subject;
    if (call.subject || kind == SUBJECT_NONE || call.count == 0)
        return call;
    bool has_spare = call.count > arity.most;
    bool is_first =
        kind == SUBJECT_NET || (kind == SUBJECT_FIRST && call.count > arity.least) ||
        (kind == SUBJECT_OPERAND && has_spare && is_plain(call.arguments[0]) &&
         is_plain(call.arguments[call.count - 1]) && *call.function->types == TYPE_VALUE);
    if (is_first)
        return (Written){call.function, call.arguments, call.arguments + 1,
                         call.spans ? call.spans + 1 : NULL, call.count - 1};
    if (call.count - 1 == arity.most)
        call.subject = &call.arguments[--call.count];
    return call;
}

// A transform's arguments are checked when it is written, by trying it on silence.
static Value chained(Maker *maker, Written call, bool waits) {
    if (!waits && call.function->subject != SUBJECT_NET) {
        Value silence = node_silence(maker);
        Written trial = call;
        trial.subject = &silence;
        call_make(maker, trial);
    }
    return transform_chained(maker, call);
}

Value call_make(Maker *maker, Written call) {
    const Function *function = call.function;
    enum { STEPS_PER_CALL = 2 };
    if (!maker_spend(maker, STEPS_PER_CALL))
        return node_silence(maker);
    Arity arity = arity_of(function);
    call = with_subject(call, arity);
    bool waits = call.subject && stand_ins_of(*call.subject);
    for (size_t i = 0; i < call.count; i++)
        waits |= stand_ins_of(call.arguments[i]) != 0;
    bool is_constructor = function->subject == SUBJECT_NONE ||
                          (function->subject == SUBJECT_CONTROL && call.count + 1 == arity.least);
    if (call.subject && value_is(*call.subject, VALUE_TRANSFORM))
        return chained(maker, call, waits);
    if (call.subject && is_constructor)
        return call_with_subject_first(maker, call);
    if (!call.subject && is_constructor && function->subject == SUBJECT_CONTROL && call.count == 0)
        return transform_chained(maker, call);
    if (call.count < arity.least || call.count > arity.most)
        return refuse_count(maker, function, call.count);
    if (!call.subject && function->subject == SUBJECT_NET)
        return maker_fail(maker, NOWHERE, "`%s` needs a net before its dot, as in %s",
                          function_name(function), function->example);
    if (!call.subject && function->subject < SUBJECT_CONTROL)
        return chained(maker, call, waits);
    return waits ? transform_deferred(maker, call) : build(maker, call);
}

bool function_call(const Call *call, Value *result) {
    Maker maker = {.store = call->store, .failure = call->failure, .at = call->at};
    *result = call_make(&maker, (Written){call->function, call->subject, call->arguments,
                                          call->argument_spans, call->argument_count});
    return !maker.failed;
}

bool function_could_take(const Call *call) {
    Maker maker = {.store = call->store, .failure = call->failure, .at = call->at};
    SubjectKind kind = call->function->subject;
    bool needs_pattern =
        kind == SUBJECT_PATTERN ||
        (kind == SUBJECT_CONTROL && call->argument_count >= arity_of(call->function).least);
    // Silence serves for an unknown pattern. Anything else is waited for, which only counts.
    Value unknown = transform_stand_in(call->store, 0);
    Value subject = call->subject ? *call->subject : BLACK;
    if (value_is(subject, VALUE_UNBOUND))
        subject = needs_pattern ? node_silence(&maker) : unknown;
    Value *arguments = NEW(Value, call->argument_count + 1);
    for (size_t i = 0; i < call->argument_count; i++)
        arguments[i] = value_is(call->arguments[i], VALUE_UNBOUND) ? unknown : call->arguments[i];
    call_make(&maker, (Written){call->function, call->subject ? &subject : NULL, arguments,
                                call->argument_spans, call->argument_count});
    free(arguments);
    return !maker.failed;
}

Value build_node(const Checked *call) {
    Value items[NODE_ARGUMENTS_MAX];
    size_t count = 0;
    assert(call->count < NODE_ARGUMENTS_MAX);
    if (!value_is_black(call->subject))
        items[count++] = call->subject;
    for (size_t i = 0; i < call->count; i++)
        items[count++] = type_of(call->function, i) == TYPE_TRANSFORM
                             ? transformed(call, i, call->subject)
                             : call->arguments[i];
    if (node_types[call->function->node]->roles[count])
        items[count++] = value_int(call->function->variant);
    return node_make(call->maker, call->function->node, items, count);
}

Value transformed(const Checked *call, size_t argument, Value pattern) {
    return pattern_of(call->maker,
                      transform_applied(call->maker, call->arguments[argument], pattern),
                      argument_span(call, argument));
}

Value with_control(Maker *maker, Value onto, ControlId id, Value value, Arithmetic op) {
    Value control = NODE(maker, CONTROL, value, value_int(id));
    return value_is_black(onto) ? control : combined(maker, onto, control, op);
}

Value combined(Maker *maker, Value left, Value right, Arithmetic op) {
    Value result;
    if (value_is_numeric(plain_of(left)) && value_is_numeric(plain_of(right)) &&
        !arithmetic_apply(op, plain_of(left), plain_of(right), &result))
        return result;
    return NODE(maker, COMBINE, left, right, value_int(op));
}
