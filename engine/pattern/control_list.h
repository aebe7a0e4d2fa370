// An event's controls while a query works on them: a list, newest first, whose tail is shared with
// other events, so that setting one costs the same however many there are.
#pragma once
#include "engine/pattern/annotations.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/scan.h"

struct Controls {
    const Controls *older;
    uint64_t present; // the bits of this cell and the older ones
    Value key;        // a ControlId, a user's own name, or an annotation's key
    Value value;
    const ControlSource *source; // may be NULL
};

// Each of the first controls has a bit of its own. The rest share the last, which says "look".
enum { CONTROL_SHARED_BIT = 63 };
static inline uint64_t control_bit(int64_t id) {
    return UINT64_C(1) << MIN_OF(id, CONTROL_SHARED_BIT);
}

static inline Value controls_value(const Controls *controls) {
    return (Value){.controls = controls, .tag = -VALUE_CONTROLS};
}

static inline Controls *controls_push(Scan *scan, const Controls *older, Value key, Value value) {
    Controls *cell = scan_take(scan, sizeof *cell);
    uint64_t bit = key.tag > 0 ? control_bit(key.num) : 0;
    *cell = (Controls){older, (older ? older->present : 0) | bit, key, value, NULL};
    return cell;
}

// The newest cell with that key, or NULL.
const Controls *controls_find(const Controls *controls, Value key);

// The list without a control, which must be one with a bit of its own.
const Controls *controls_without(Scan *scan, const Controls *controls, ControlId id);

// Bare values become controls as controls_read says. NULL is the empty list.
const Controls *controls_of(Scan *scan, Value event_value);

// A numeric control of an event whose value may still be bare.
Value event_control(const Event *event, ControlId id, Value otherwise);
Controls *event_set(Scan *scan, Event *event, ControlId id, Value value);
// BLACK if the event has none.
static inline Value event_annotation(const Event *event, Annotation annotation) {
    const Controls *cell = value_is(event->value, VALUE_CONTROLS) ? event->value.controls : NULL;
    while (cell && !(is_annotation_key(cell->key) && cell->key.num == annotation))
        cell = cell->older;
    return cell ? cell->value : BLACK;
}
// Works on one control with a number; one that is absent is taken to be `otherwise`.
bool event_adjust(Scan *scan, Event *event, ControlId id, Arithmetic op, Value amount,
                  Value otherwise);
// Works on an event's controls with others: those that only `right` has are copied.
bool event_combine(Scan *scan, Event *event, Arithmetic op, const Controls *right);

// Where a bare number acts on controls: `note`, else `midinote`, else `n`; `note` if it has none.
ControlId pitch_control(const Controls *controls);
