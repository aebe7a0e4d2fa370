// A function for each control.
#include "engine/pattern/functions/function.h"
#include "engine/pattern/harmony.h"

// 'bd:3' means what "bd:3" does.
static Value sound_of(Maker *maker, Value pattern) {
    Value name = plain_of(pattern);
    const char *colon = value_is(name, VALUE_TEXT) ? strchr(value_string(name), ':') : NULL;
    Rat number = colon ? rat_parse(colon + 1, strlen(colon + 1)) : RAT_INVALID;
    if (!rat_valid(number))
        return pattern;
    Value bank = store_text(maker->store, value_string(name), (size_t)(colon - value_string(name)));
    return store_tuple(maker->store, (Value[]){bank, value_number(number)}, 2);
}

static bool reads_as_fields(Value value) {
    bool fits = value_is(value, VALUE_TUPLE);
    for (size_t i = 0; fits && i < value.object->count; i++)
        fits = reads_as_number(value.object->items[i]);
    return fits || reads_as_number(value);
}

static bool has_fields(ControlId id, Value values) {
    return control_fields(id).count > 0 && !(node_traits(values) & TRAIT_CONTROLS) &&
           !node_find_misfit(values, reads_as_fields);
}

static bool is_degree(Value value) {
    return reads_as_number(value) || altered_degree_from(value, &(Value){0}, &(Value){0});
}

static void require_degrees(const Checked *call, Value values, SourceSpan at) {
    Value misfit = misfit_of(values, is_degree, &at);
    if (!value_is_black(misfit))
        refuse_value(call->maker, call->function, "a number", misfit, at, NULL);
}

static Value set_control(const Checked *call, ControlId id, size_t argument) {
    Value values = call->arguments[argument];
    if (node_traits(values) & TRAIT_FOLLOWED && !control_is(id, CONTROL_MOVES))
        maker_fail(call->maker, argument_span(call, argument),
                   "`%s` is fixed when a note starts, so it cannot `follow`", control_name(id));
    bool is_pitch = id == CONTROL_N || id == CONTROL_NOTE || id == CONTROL_MIDINOTE;
    if (control_type(id) != CONTROL_TAKES_TEXT && !is_pitch)
        values = read_as_amounts(call->maker, values);
    if (id == CONTROL_S)
        values = sound_of(call->maker, values);
    else if (id == CONTROL_N && !(node_traits(values) & TRAIT_CONTROLS) && !has_fields(id, values))
        require_degrees(call, values, argument_span(call, argument));
    else if (control_type(id) != CONTROL_TAKES_TEXT && !has_fields(id, values))
        require_numbers(call->maker, call->function, values, argument_span(call, argument));
    else if (node_traits(values) & TRAIT_CONTROLS)
        maker_fail(call->maker, argument_span(call, argument), "`%s` needs words, not controls",
                   control_name(id));
    return with_control(call->maker, call->subject, id, values, ARITHMETIC_SET);
}

static Value build_control(const Checked *call) {
    return set_control(call, (ControlId)call->function->variant, 0);
}

static Value build_custom(const Checked *call) {
    const Function *known = function_find(value_string(call->arguments[0]));
    // A name that only the built-in sound knows is the user's own here, so that it is sent on.
    if (known && known->build == build_control &&
        (control_is((ControlId)known->variant, CONTROL_FOR_DIRT) ||
         !control_is((ControlId)known->variant, CONTROL_FOR_SAMPLER)))
        return set_control(call, (ControlId)known->variant, 1);
    Value control = NODE(call->maker, CONTROL, call->arguments[1], call->arguments[0]);
    return value_is_black(call->subject)
               ? control
               : combined(call->maker, call->subject, control, ARITHMETIC_SET);
}

static Value build_as(const Checked *call) {
    Value names = plain_of(call->arguments[0]);
    size_t count;
    const Value *listed = listed_arguments(&(Checked){.arguments = &names, .count = 1}, &count);
    Value *keys = NEW(Value, count);
    for (size_t i = 0; i < count; i++) {
        Value name = plain_of(listed[i]);
        const Function *known =
            value_is(name, VALUE_TEXT) ? function_find(value_string(name)) : NULL;
        if (known && known->build == build_control)
            keys[i] = value_int(known->variant);
        else
            refuse_value(call->maker, call->function, "the names of controls, as in \"note:gain\"",
                         name, argument_span(call, 0), NULL);
    }
    Value fields =
        NODE(call->maker, AS, call->subject, store_tuple(call->maker->store, keys, count));
    free(keys);
    return fields;
}

static Value build_piano(const Checked *call) {
    Maker *maker = call->maker;
    return with_control(maker, call->subject, CONTROL_S, store_string(maker->store, "piano"),
                        ARITHMETIC_SET);
}

// clang-format off
#define NAMES(...) {__VA_ARGS__}
#define CONTROL(id, names, type, usual, least, most, traits, help, example) \
    {NAMES names, "value", "p", build_control, help, example, SUBJECT_CONTROL, .variant = CONTROL_##id},

static const Function functions[] = {
#include "engine/pattern/control_table.h"
    {{"p"}, "name, value", "tp", build_custom,
     "A control of your own, for SuperDirt or OSC.",
     "s(\"bd sd\").p('waveloss', \"2 4\")", .subject = SUBJECT_CONTROL},
    {{"as"}, "names", "v", build_as,
     "Makes the fields of each value into these controls.",
     "\"c:0.8 e:1 g\".as(\"note:gain\")", .subject = SUBJECT_PATTERN},
    {{"piano"}, "", "", build_piano,
     "The same as s('piano').",
     "note(\"c e g\").piano()", .subject = SUBJECT_PATTERN},
};
// clang-format on

TOPIC(controls, "Controls", functions);
