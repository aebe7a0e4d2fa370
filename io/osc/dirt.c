#include "io/osc/dirt.h"

#include <math.h>

#define HANDSHAKE_SECONDS 1.0

static void add_float(lo_message message, const char *name, double number) {
    if (!isfinite((float)number))
        return;
    lo_message_add_string(message, name);
    lo_message_add_float(message, (float)number);
}

static void add_text(lo_message message, const char *name, const char *text) {
    lo_message_add_string(message, name);
    lo_message_add_string(message, text);
}

static void add_value(lo_message message, const char *name, Value value) {
    if (value_is_numeric(value))
        add_float(message, name, value_double(value));
    else if (value_is(value, VALUE_TEXT))
        add_text(message, name, value_string(value));
    else if (value_is(value, VALUE_BOOL))
        add_float(message, name, (double)value.num);
}

static lo_message message_of(const Onset *onset, const ControlSet *controls) {
    lo_message message = lo_message_new();
    add_text(message, "_id_", onset->voice_name);
    add_float(message, "cps", onset->cps);
    add_float(message, "cycle", onset->cycle);
    add_float(message, "delta", onset->seconds);
    for (ControlId id = 0; id < CONTROL_COUNT; id++) {
        // The timetag has `nudge` in it, and the address has `osc`.
        if (!controls_have(controls, id) || id == CONTROL_NUDGE || id == CONTROL_OSC)
            continue;
        if (control_type(id) == CONTROL_TAKES_INTEGER) {
            lo_message_add_string(message, control_name(id));
            lo_message_add_int32(message,
                                 (int32_t)control_within(controls, id, 0, INT32_MIN, INT32_MAX));
        } else {
            add_value(message, control_name(id), controls->values[id]);
        }
    }
    for (size_t i = 0; i < controls->custom_count; i++)
        add_value(message, controls->custom[i].name, controls->custom[i].value);
    return message;
}

// SuperDirt transposes samples by `note`, and its synths understand that too.
static void midinote_to_note(ControlSet *controls) {
    if (!controls_have(controls, CONTROL_MIDINOTE))
        return;
    controls_put(controls, CONTROL_NOTE, controls_pitch(controls));
    controls_remove(controls, CONTROL_MIDINOTE);
    controls_remove(controls, CONTROL_OCTAVE);
}

lo_message dirt_message(const Onset *onset) {
    ControlSet controls = *onset->controls;
    bool bare_pitch = controls_are_bare_pitch(&controls);
    // A speed of 0 would click.
    if ((!bare_pitch && !controls_have(&controls, CONTROL_S)) ||
        control_finite(&controls, CONTROL_SPEED, 1) == 0)
        return NULL;
    midinote_to_note(&controls);
    controls_add_companions(&controls, onset->cps);
    lo_message message = message_of(onset, &controls);
    if (bare_pitch)
        add_text(message, "s", DIRT_PITCHED_SOUND);
    return message;
}

lo_message plain_message(const Onset *onset) {
    return message_of(onset, onset->controls);
}

HandshakeNews dirt_handshake(OscLink *link, Handshake *handshake, double now) {
    if (handshake->answered)
        return HANDSHAKE_NO_NEWS;
    handshake->answered = handshake->asked > 0 && osc_link_heard(link, "/dirt/handshake/reply");
    if (handshake->answered)
        return handshake->asked > 1 ? HANDSHAKE_ANSWERED_LATE : HANDSHAKE_NO_NEWS;
    if (handshake->asked > 0 && now - handshake->asked_at < HANDSHAKE_SECONDS)
        return HANDSHAKE_NO_NEWS;
    osc_link_send(link, "/dirt/handshake", lo_message_new());
    handshake->asked_at = now;
    return ++handshake->asked == 2 ? HANDSHAKE_UNANSWERED : HANDSHAKE_NO_NEWS;
}
