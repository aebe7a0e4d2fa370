// Nodes that change what events carry and leave their times alone.
#include "engine/pattern/control_list.h"
#include "engine/pattern/harmony.h"
#include "engine/pattern/repeat/inference.h"

#include <math.h>
#include <stdio.h>

static bool succeeded(Scan *scan, const NodeVisit *visit, const char *name, const char *problem) {
    return !problem ||
           failure_set(&scan->budget->failure, visit->node->at, "`%s`: %s", name, problem);
}

// Banks such as 808 are written as numbers.
static bool text_from(Scan *scan, Value value, Value *text) {
    *text = value;
    if (!value_is_numeric(value))
        return value_is(value, VALUE_TEXT);
    char digits[32];
    int length = snprintf(digits, sizeof digits, "%.15g", value_double(value));
    *text = scan_object(scan, VALUE_TEXT, digits, (size_t)length);
    return true;
}

// Adds the parts of a value such as `800:0.2`, from the one at `first`, to `controls`.
static bool set_fields(Scan *scan, Event *event, ControlId id, const Controls *controls,
                       size_t first) {
    Value whole = event->value;
    bool is_tuple = value_is(whole, VALUE_TUPLE);
    size_t count = is_tuple ? whole.object->count : 1;
    ControlFields fields = count > first ? control_fields(id) : (ControlFields){0};
    if (id != CONTROL_S && (count == 0 || count > fields.count))
        return scan_refuse(scan, event, control_name(id),
                           fields.count ? "fewer colons" : "a number");
    for (size_t i = first; i < MIN_OF(count, fields.count); i++) {
        Value number;
        event->value = is_tuple ? whole.object->items[i] : whole;
        if (!number_from(event->value, &number))
            return scan_refuse(scan, event, control_name(id),
                               i ? "a number after the colon" : "a number");
        controls = controls_push(scan, controls, value_int(fields.ids[i]), number);
    }
    event->value = controls_value(controls);
    return true;
}

static bool name_sound(Scan *scan, Event *event) {
    if (value_is(event->value, VALUE_CONTROLS))
        return true;
    Value sound = event->value, name;
    if (value_is(sound, VALUE_TEXT)) { // nearly every event
        event->value = controls_value(controls_push(scan, NULL, value_int(CONTROL_S), sound));
        return true;
    }
    bool has_fields = value_is(sound, VALUE_TUPLE) && sound.object->count > 0;
    if (!text_from(scan, has_fields ? sound.object->items[0] : sound, &name))
        return scan_refuse(scan, event, "s", "a sound's name");
    const Controls *controls = controls_push(scan, NULL, value_int(CONTROL_S), name);
    return set_fields(scan, event, CONTROL_S, controls, 1);
}

// Unasked, only a net's signal or a knob is followed: the steps of a sequence, dice and waves give
// each note one value.
static const ControlSource *source_of(Scan *scan, const NodeVisit *visit, ControlId id) {
    Value pattern = visit->node->items[0];
    uint64_t traits = node_traits(pattern);
    if (!(traits & (TRAIT_LIVE | TRAIT_FOLLOWED)) || pattern.object->level > 0 ||
        id == CONTROL_CUSTOM)
        return NULL;
    bool asked = traits & TRAIT_FOLLOWED;
    if (!control_is(id, asked ? CONTROL_MOVES : CONTROL_FOLLOWS) ||
        (!asked && (traits & (TRAIT_SIGNAL | TRAIT_RANDOM)) != TRAIT_SIGNAL))
        return NULL;
    ControlSource *source = scan_take(scan, sizeof *source);
    *source =
        (ControlSource){pattern, visit->view->frame, scan->seed, 1, 0, asked, traits & TRAIT_LIVE};
    return source;
}

static bool takes_word(Scan *scan, const Event *event, ControlId id, Value word) {
    const char *const *words = control_words(id);
    if (!words)
        return true;
    for (size_t i = 0; words[i]; i++)
        if (strcmp(words[i], value_string(word)) == 0)
            return true;
    char wanted[80] = "one of";
    for (size_t i = 0, at = strlen(wanted); words[i] && strlen(words[i]) > 1; i++)
        at += (size_t)snprintf(wanted + at, sizeof wanted - at, "%s '%s'", i ? "," : "", words[i]);
    return scan_refuse(scan, event, control_name(id), wanted);
}

// Turns the event's value into the control that `key` names.
static bool name_value(Scan *scan, const NodeVisit *visit, Event *event, Value key) {
    Value value = event->value;
    if (is_annotation_key(key)) {
        event->value = controls_value(controls_push(scan, NULL, key, value));
        return true;
    }
    ControlId id = value_is(key, VALUE_TEXT) ? CONTROL_CUSTOM : (ControlId)key.num;
    if (id == CONTROL_S)
        return name_sound(scan, event);
    Value semitones;
    if (id == CONTROL_N && !value_is_numeric(value) &&
        altered_degree_from(value, &value, &semitones)) {
        const Controls *accidental =
            controls_push(scan, NULL, annotation_key(ANNOTATION_ACCIDENTAL), semitones);
        event->value = controls_value(controls_push(scan, accidental, key, value));
        return true;
    }
    if (id == CONTROL_CUSTOM) {
        if (!value_is(value, VALUE_TEXT) && !number_from(value, &value))
            return scan_refuse(scan, event, value_string(key), "a number or a word");
    } else if (control_type(id) == CONTROL_TAKES_TEXT) {
        if (!text_from(scan, value, &value))
            return scan_refuse(scan, event, control_name(id), "a word");
        if (!takes_word(scan, event, id, value))
            return false;
    } else if (id == CONTROL_ADSR || !number_from(value, &value)) {
        return set_fields(scan, event, id, NULL, 0);
    } else if (control_type(id) == CONTROL_TAKES_INTEGER) {
        value = value_int(number_floor(value));
    }
    // Notes that `scale` made still know their scale.
    bool is_note = id == CONTROL_NOTE && value_is(event->value, VALUE_CONTROLS);
    Controls *cell = controls_push(scan, is_note ? event->value.controls : NULL, key, value);
    cell->source = source_of(scan, visit, id);
    event->value = controls_value(cell);
    return true;
}

// Items: the values, and a ControlId, a user's own name or an annotation's key.
static bool change_control(Scan *scan, const NodeVisit *visit, Event *event) {
    return name_value(scan, visit, event, visit->items[1]);
}
NODE_TYPE(CONTROL, "p", "sc", period_of_change, .change = change_control,
          .yields = YIELDS_CONTROLS);

// Items: the values, and a tuple with a ControlId for each of their fields.
static bool change_as(Scan *scan, const NodeVisit *visit, Event *event) {
    const Object *keys = visit->items[1].object;
    Value whole = event->value;
    bool is_tuple = value_is(whole, VALUE_TUPLE);
    size_t count = MIN_OF(is_tuple ? whole.object->count : 1, keys->count);
    event->value = BLACK;
    for (size_t i = 0; i < count; i++) {
        Event field = *event;
        field.value = is_tuple ? whole.object->items[i] : whole;
        if (!name_value(scan, visit, &field, keys->items[i]) ||
            !event_combine(scan, event, ARITHMETIC_SET, field.value.controls))
            return false;
    }
    return count > 0;
}
NODE_TYPE(AS, "as", "sc", period_of_change, .change = change_as, .yields = YIELDS_CONTROLS);

// Items: left, right, an Arithmetic.
static bool change_combine(Scan *scan, const NodeVisit *visit, Event *event) {
    Value right = visit->items[1];
    Arithmetic op = (Arithmetic)(visit->items[2].num & ~ARITHMETIC_SWAPPED);
    if (visit->items[2].num & ARITHMETIC_SWAPPED) {
        right = event->value;
        event->value = visit->items[1];
    }
    if (value_is(right, VALUE_CONTROLS) && op < ARITHMETIC_AT)
        return event_combine(scan, event, op, right.controls);
    if (value_is(event->value, VALUE_CONTROLS) && op == ARITHMETIC_SET)
        return event_combine(scan, event, op, controls_of(scan, right));
    if (value_is(event->value, VALUE_CONTROLS) && op < ARITHMETIC_AT)
        return event_adjust(scan, event, pitch_control(event->value.controls), op, right,
                            value_int(0));
    return succeeded(scan, visit, arithmetic_name(op),
                     arithmetic_apply(op, event->value, right, &event->value));
}
NODE_TYPE(COMBINE, "set", "sac", period_of_change, .change = change_combine,
          .yields = YIELDS_WORKED);

// Items: source, a Unary.
static bool change_map(Scan *scan, const NodeVisit *visit, Event *event) {
    Unary op = (Unary)visit->items[1].num;
    bool on_pitch = value_is(event->value, VALUE_CONTROLS) && op != UNARY_NOT;
    ControlId pitch = on_pitch ? pitch_control(event->value.controls) : CONTROL_NOTE;
    Value value = on_pitch ? event_control(event, pitch, value_int(0)) : event->value;
    if (!succeeded(scan, visit, unary_name(op), unary_apply(op, value, &value)))
        return false;
    if (on_pitch)
        event_set(scan, event, pitch, value);
    else
        event->value = value;
    return true;
}
NODE_TYPE(MAP, "map", "sc", period_of_change, .change = change_map, .yields = YIELDS_OTHER);

// Items: source, low, high, and whether the scale is exponential.
static bool change_range(Scan *scan, const NodeVisit *visit, Event *event) {
    Value low = visit->items[1], high = visit->items[2], share;
    bool exponential = visit->items[3].num;
    if (!number_from(event->value, &share))
        return scan_refuse(scan, event, exponential ? "rangex" : "range", "numbers");
    if (!exponential && share.tag > 0 && low.tag > 0 && high.tag > 0) {
        Rat width = rat_sub(value_rat(high), value_rat(low));
        Rat exact = rat_add(value_rat(low), rat_mul(value_rat(share), width));
        if (rat_valid(exact)) {
            event->value = value_number(exact);
            return true;
        }
    }
    double from = value_double(low), to = value_double(high), along = value_double(share);
    event->value =
        value_real(exponential ? from * pow(to / from, along) : from + along * (to - from));
    if (exponential && !(to / from > 0 && from != 0))
        return succeeded(scan, visit, "rangex", "both ends must be above zero");
    return succeeded(scan, visit, "range",
                     isfinite(event->value.real) ? NULL : "the result is too large");
}
NODE_TYPE(RANGE, "range", "svvc", period_of_change, .change = change_range, .yields = YIELDS_OTHER);

// The colon of mini-notation: adds a field to each value.
static bool change_pair(Scan *scan, const NodeVisit *visit, Event *event) {
    enum { FIELDS_MAX = 8 }; // no function reads more than four
    Value fields[FIELDS_MAX] = {event->value};
    size_t count = 1;
    if (value_is(event->value, VALUE_TUPLE)) {
        count = MIN_OF(event->value.object->count, FIELDS_MAX - 1U);
        memcpy(fields, event->value.object->items, count * sizeof *fields);
    }
    fields[count++] = visit->items[1];
    event->value = scan_object(scan, VALUE_TUPLE, fields, count);
    return true;
}
NODE_TYPE(PAIR, "pair", "sa", period_of_change, .change = change_pair, .yields = YIELDS_OTHER);

static bool change_shift_pan(Scan *scan, const NodeVisit *visit, Event *event) {
    return event_adjust(scan, event, CONTROL_PAN, ARITHMETIC_ADD, visit->items[1],
                        value_number((Rat){1, 2}));
}
NODE_TYPE(SHIFT_PAN, "panBy", "sv", period_of_change, .change = change_shift_pan,
          .yields = YIELDS_CONTROLS);
