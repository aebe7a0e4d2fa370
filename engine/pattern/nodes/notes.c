// Nodes about scales and transposing.
#include "engine/pattern/nodes/notes.h"

#include "engine/pattern/harmony.h"
#include "engine/pattern/repeat/inference.h"

enum { DEGREE_MAX = 1 << 20 }; // keeps the arithmetic safe

int word_index(const char *const *words, Value text) {
    for (int i = 0; value_is(text, VALUE_TEXT) && words[i]; i++)
        if (strcmp(words[i], value_string(text)) == 0)
            return i;
    return -1;
}

// The pitch, as a `note`, of a note's name or of controls. A bare number is taken to be one
// already.
static bool note_from(Value value, Value *note) {
    if (!value_is(value, VALUE_CONTROLS))
        return number_from(value, note);
    ControlId pitch = pitch_control(value.controls);
    const Controls *cell = controls_find(value.controls, value_int(pitch));
    return cell && !arithmetic_apply(ARITHMETIC_SUB, cell->value,
                                     value_int(pitch == CONTROL_MIDINOTE ? MIDI_HOME : 0), note);
}

Value event_anchor(Scan *scan, const Event *event) {
    Value anchor = event_annotation(event, ANNOTATION_ANCHOR),
          mode = event_annotation(event, ANNOTATION_MODE);
    if (value_is_black(anchor) && value_is(mode, VALUE_TUPLE) && mode.object->count > 1)
        anchor = mode.object->items[1];
    if (value_is_black(anchor) || note_from(anchor, &anchor))
        return anchor;
    scan_refuse(scan, &(Event){.value = anchor, .at = event->at}, "anchor", "a note");
    return BLACK;
}

static int64_t degree_from(Value number) {
    return MAX_OF(MIN_OF(number_floor(number), DEGREE_MAX), -DEGREE_MAX);
}

// The scale goes in first, so that a bare number's note stays the newest; see number_from.
static void set_scale_note(Scan *scan, Event *event, ControlId old, Value name, Value note) {
    const Controls *controls =
        value_is(event->value, VALUE_CONTROLS) ? event->value.controls : NULL;
    if (old != CONTROL_NOTE) // a degree is used up: as `n` it would also choose the sample
        controls = controls_without(scan, controls, old);
    controls = controls_push(scan, controls, annotation_key(ANNOTATION_SCALE), name);
    event->value = controls_value(controls_push(scan, controls, value_int(CONTROL_NOTE), note));
}

static bool apply_scale(Scan *scan, NodeVisit visit, const Tonality *tonality, Event *event) {
    bool is_bare = !value_is(event->value, VALUE_CONTROLS);
    ControlId pitch = is_bare ? CONTROL_NOTE : pitch_control(event->value.controls);
    Value number = is_bare ? event->value : event_control(event, pitch, value_int(0));
    bool is_midi = is_bare ? value_is_numeric(number) : pitch == CONTROL_MIDINOTE;
    Value semitones = pitch == CONTROL_N ? event_annotation(event, ANNOTATION_ACCIDENTAL) : BLACK;
    if (!number_from(number, &number) && !altered_degree_from(number, &number, &semitones))
        return scan_refuse(scan, event, node_types[visit.node->op]->name, "numbers");
    int64_t degree = degree_from(number);
    if (visit.node->op == NODE_IN_SCALE) {
        degree = tonality_degree(tonality, value_double(number) - (is_midi ? MIDI_HOME : 0), true);
    } else {
        Value anchor = event_anchor(scan, event);
        if (!value_is_black(anchor))
            degree += tonality_degree(tonality, value_double(anchor), false);
    }
    Value note = tonality_note(tonality, degree);
    if (!value_is_black(semitones))
        arithmetic_apply(ARITHMETIC_ADD, note, semitones, &note);
    set_scale_note(scan, event, pitch, visit.items[1], note);
    return true;
}

static void scan_scale(Scan *scan, NodeVisit visit) {
    Tonality tonality;
    if (!tonality_read(visit.items[1], &tonality, NULL)) {
        scan_refuse(scan, &(Event){.value = visit.items[1], .at = visit.node->at}, "scale",
                    "the name of a scale");
        return;
    }
    size_t kept = scan->count;
    scan_pattern(scan, visit.items[0], visit.view);
    budget_spend(scan->budget, (int64_t)(scan->count - kept));
    for (size_t i = kept; i < scan->count; i++)
        if (apply_scale(scan, visit, &tonality, &scan->events[i]))
            scan->events[kept++] = scan->events[i];
    scan->count = kept;
}
NODE_TYPE(SCALE, "scale", "sj", period_of_sources, .scan = scan_scale, .yields = YIELDS_WORKED);
NODE_TYPE(IN_SCALE, "inScale", "sj", period_of_sources, .scan = scan_scale,
          .yields = YIELDS_WORKED);

// A note between two of the scale's keeps its distance from the nearer.
static bool change_scale_transpose(Scan *scan, const NodeVisit *visit, Event *event) {
    Tonality tonality;
    Value note, beside;
    if (!tonality_read(event_annotation(event, ANNOTATION_SCALE), &tonality, NULL) ||
        !note_from(event->value, &note))
        return failure_set(
            &scan->budget->failure, visit->node->at,
            "`scaleTranspose` needs to know the scale: put `scale` or `inScale` before it");
    int64_t degree = tonality_degree(&tonality, value_double(note), true);
    if (arithmetic_apply(ARITHMETIC_SUB, note, tonality_note(&tonality, degree), &beside) ||
        arithmetic_apply(ARITHMETIC_ADD,
                         tonality_note(&tonality, degree + degree_from(visit->items[1])), beside,
                         &note))
        return scan_overflow(scan, visit->node);
    event_set(scan, event, CONTROL_NOTE, note);
    return true;
}
NODE_TYPE(SCALE_TRANSPOSE, "scaleTranspose", "sv", period_of_change,
          .change = change_scale_transpose, .yields = YIELDS_WORKED);

static bool change_transpose(Scan *scan, const NodeVisit *visit, Event *event) {
    if (value_is(event->value, VALUE_CONTROLS) || !number_from(event->value, &event->value)) {
        bool is_midi = pitch_control(controls_of(scan, event->value)) == CONTROL_MIDINOTE;
        return event_adjust(scan, event, is_midi ? CONTROL_MIDINOTE : CONTROL_NOTE, ARITHMETIC_ADD,
                            visit->items[1], value_int(0));
    }
    return !arithmetic_apply(ARITHMETIC_ADD, event->value, visit->items[1], &event->value);
}
NODE_TYPE(TRANSPOSE, "transpose", "sv", period_of_change, .change = change_transpose,
          .yields = YIELDS_WORKED);
