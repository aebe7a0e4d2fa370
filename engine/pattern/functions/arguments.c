// Converting and checking what is passed to a function.
#include "engine/pattern/functions/transforms.h"
#include "engine/pattern/nodes/nets.h"

Value refuse_value(Maker *maker, const Function *function, const char *wanted, Value value,
                   SourceSpan at, const char *nearest) {
    Text given = {0};
    if (value_is(value, VALUE_TEXT) || value_is(value, VALUE_TUPLE) || value_is_numeric(value))
        value_write(&given, value);
    else
        text_add(&given, value_kind_name(value));
    text_add(&given, did_you_mean(nearest, '\'', "").text);
    Value silence = maker_fail(maker, at, "`%s` needs %s, not %s", function_name(function), wanted,
                               text_string(&given));
    VEC_FREE(given);
    return silence;
}

int choice_of(const Checked *call, size_t argument, const char *const *choices) {
    Value given = plain_of(call->arguments[argument]);
    Text wanted = {0};
    int index = 0;
    for (; choices[index]; index++) {
        if (value_is(given, VALUE_TEXT) && strcmp(value_string(given), choices[index]) == 0)
            break;
        text_format(&wanted, "%s'%s'",
                    index == 0           ? ""
                    : choices[index + 1] ? ", "
                                         : " or ",
                    choices[index]);
    }
    if (!choices[index])
        refuse_value(call->maker, call->function, text_string(&wanted), given,
                     argument_span(call, argument), NULL);
    VEC_FREE(wanted);
    return choices[index] ? index : -1;
}

// As `bd:3` is.
static bool names_a_sound(const Object *tuple) {
    return (tuple->count == 2 || tuple->count == 3) && value_is(tuple->items[0], VALUE_TEXT) &&
           !reads_as_number(tuple->items[0]) && value_is_numeric(tuple->items[1]) &&
           value_is_numeric(tuple->items[tuple->count - 1]);
}

static Value sequence_of(Maker *maker, const Object *tuple, SourceSpan at) {
    Value *steps = NEW(Value, tuple->count + 1);
    for (uint32_t i = 0; i < tuple->count; i++)
        steps[i] = maker->failed ? BLACK : pattern_of(maker, tuple->items[i], at);
    Value sequence = node_sequence(maker, steps, NULL, tuple->count);
    free(steps);
    return sequence;
}

Value net_sound(Maker *maker, Value net, NodeOp op, int carry) {
    bool is_silent = op == NODE_EMITS && !net_fact(net, NET_EMITS).num;
    return is_silent ? node_silence(maker)
                     : node_make(maker, op, (Value[]){net, value_int(carry)}, 2);
}

Value pattern_of(Maker *maker, Value value, SourceSpan at) {
    switch (value_kind(value)) {
    case VALUE_PATTERN:
        return value;
    case VALUE_BLACK:
        return node_silence(maker);
    case VALUE_NET:
        return NODE(maker, STACK, net_sound(maker, value, NODE_EMITS, CARRY_FIT),
                    net_sound(maker, value, NODE_UNFOLD, CARRY_FREE));
    case VALUE_TRANSFORM:
    case VALUE_FUNCTION:
    case VALUE_UNBOUND:
        return maker_fail(maker, at,
                          "expected a pattern, but this is %s: put a pattern and a dot before it",
                          value_kind_name(value));
    default:
        if (value_is(value, VALUE_TUPLE) && !names_a_sound(value.object))
            return sequence_of(maker, value.object, at);
        SourceSpan outer = maker->at;
        maker->at = at.length > 0 ? at : outer;
        Value pure = NODE(maker, PURE, value);
        maker->at = outer;
        return pure;
    }
}

bool pattern_from(Store *store, Value value, SourceSpan at, Value *pattern, Failure *failure) {
    Maker maker = {.store = store, .failure = failure, .at = at};
    *pattern = pattern_of(&maker, value, at);
    return !maker.failed;
}

void require_numbers(Maker *maker, const Function *function, Value pattern, SourceSpan at) {
    const Object *misfit = node_find_misfit(pattern, reads_as_number);
    if (misfit)
        refuse_value(maker, function, "a number", misfit->items[0],
                     misfit->at.length > 0 ? misfit->at : at, NULL);
    else if (node_traits(pattern) & TRAIT_CONTROLS)
        maker_fail(maker, at, "`%s` needs numbers, not controls", function_name(function));
}

Value numbers_of(Maker *maker, const Function *function, Value value, SourceSpan at) {
    if (value_is_numeric(value))
        return value;
    if (value_is(value, VALUE_TRANSFORM))
        return refuse_value(maker, function, "a number", value, at, NULL);
    Value pattern = pattern_of(maker, value, at);
    require_numbers(maker, function, pattern, at);
    return pattern;
}

Value variable_for(const Checked *call, size_t argument) {
    Value value = plain_of(call->arguments[argument]);
    // A call within the transform has a deeper subject, and so another id.
    return value_is(value, VALUE_PATTERN)
               ? NODE(call->maker, VARIABLE, value_int(call->subject.object->depth))
               : value;
}

Value with_variable(const Checked *call, size_t argument, Value variable, Value body) {
    if (!node_is(variable, NODE_VARIABLE))
        return body;
    return NODE(call->maker, BIND, body, call->arguments[argument], variable.object->items[0]);
}

Value rhythm_of(const Checked *call, Value pattern, SourceSpan at) {
    if (!(node_traits(pattern) & TRAIT_SIGNAL))
        return pattern;
    return maker_fail(call->maker, at,
                      "`%s` needs events, and a signal has none: add .segment(n) to it",
                      function_name(call->function));
}

Value misfit_of(Value names, bool (*accept)(Value), SourceSpan *at) {
    const Object *misfit = node_is(names, NODE_PURE) && !accept(plain_of(names))
                               ? names.object
                               : node_find_misfit(names, accept);
    if (misfit && misfit->at.length > 0)
        *at = misfit->at;
    return misfit ? misfit->items[0] : BLACK;
}

Value transformed_by(const Checked *call, Value function, Value value, Value pattern) {
    Maker *maker = call->maker;
    const Function *named =
        value_is(function, VALUE_TEXT) ? function_find(value_string(function)) : NULL;
    if (!named && !value_is(function, VALUE_TRANSFORM))
        return refuse_value(maker, call->function,
                            "a function of a value, such as fast or n => off(n, rev)", function,
                            NOWHERE, NULL);
    Value result =
        named ? call_make(maker, (Written){named, &pattern, &value, NULL, 1})
              : transform_applied(maker, transform_applied(maker, function, value), pattern);
    return pattern_of(maker, result, NOWHERE);
}

static int by_onset(const void *left, const void *right) {
    return rat_compare(((const Event *)left)->whole.begin, ((const Event *)right)->whole.begin);
}

size_t numbers_by_cycle(const Checked *call, Value pattern, SourceSpan at, NumbersByCycle *all) {
    enum { CYCLES_MAX = 256 };
    Arena arena = {0};
    Budget budget = {.steps_left = MAKING_STEPS_MAX};
    Query query = {.arena = &arena, .budget = &budget};
    pattern = node_steady(call->maker, pattern_of(call->maker, pattern, at));
    Repeat repeat = node_traits(pattern) & (TRAIT_NET | TRAIT_LIVE)
                        ? (Repeat){.kind = REPEAT_UNKNOWN}
                        : pattern_repeat(&query, pattern);
    bool fits =
        repeat.kind == REPEAT_LOOPS && repeat.lead_in.num == 0 && repeat.period.num <= CYCLES_MAX;
    VEC_PUSH(all->starts, 0);
    for (int64_t cycle = 0; fits && cycle < repeat.period.num; cycle++) {
        Span span = {rat_int(cycle), rat_int(cycle + 1)};
        EventList events = pattern_onsets(&query, pattern, span);
        if (events.count == 0) // a number that began in an earlier cycle may still hold
            events = pattern_onsets(&query, NODE(call->maker, STRUCT, value_int(1), pattern), span);
        VEC_SORT(events, by_onset);
        VEC_EACH (event, events)
            if (number_from(event->value, &event->value) && number_make_exact(&event->value))
                VEC_PUSH(all->numbers, value_rat(event->value));
        VEC_PUSH(all->starts, all->numbers.count);
    }
    arena_free(&arena);
    maker_spend(call->maker, (MAKING_STEPS_MAX - budget.steps_left) / 16);
    if (!fits || budget.failure.failed)
        maker_fail(call->maker, at,
                   "`%s` needs numbers that repeat within the limit of %d cycles, with no chance, "
                   "knob or net in them",
                   function_name(call->function), CYCLES_MAX);
    return call->maker->failed ? 0 : all->starts.count - 1;
}
