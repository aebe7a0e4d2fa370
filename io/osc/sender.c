#include "io/osc/sender.h"

#include "system/clock.h"

#include <math.h>

// After a stall, what was waiting would otherwise sound all at once.
#define LATE_SECONDS_MAX 0.2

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

lo_message osc_message_of(const Onset *onset, const ControlSet *controls) {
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

void osc_sender_hold(OscSender *sender, const char *path, lo_message message, const Onset *onset,
                     double shift) {
    sender->handed_until = MAX_OF(sender->handed_until, onset->origin + 1);
    bool replaces_one_sent =
        MIN_OF(onset->origin, onset->time.frame) < sender->sent_when_retracted &&
        onset->origin < sender->handed_when_retracted;
    bool nudged_too_far = !replaces_one_sent && onset->time.frame < onset->origin &&
                          onset->time.frame < outputs_now(sender->output.outputs);
    if (nudged_too_far)
        outputs_warn_once(
            sender->output.outputs, onset->at,
            "`nudge` brought a note forward to a time that had passed, so it was not sent");
    if (replaces_one_sent || nudged_too_far)
        lo_message_free(message);
    else
        VEC_PUSH(
            sender->held,
            (HeldMessage){strdup(path), message, onset->time, onset->origin, shift,
                          controls_have(onset->controls, CONTROL_OSC) ? OFFSET_OSC : OFFSET_DIRT});
}

bool osc_sender_play(Output *output, const Onset *onset) {
    const char *path = controls_text(onset->controls, CONTROL_OSC, NULL);
    if (path && path[0] == '/')
        osc_sender_hold((OscSender *)output, path, osc_message_of(onset, onset->controls), onset,
                        0);
    else if (path)
        outputs_warn_once(output->outputs, NOWHERE,
                          "an `osc` address starts with a slash, as in osc('/lights')");
    return path != NULL;
}

int64_t osc_sender_earliest(const Output *output) {
    const OscSender *sender = (const OscSender *)output;
    int64_t dirt = outputs_advance(output->outputs, OFFSET_DIRT),
            osc = outputs_advance(output->outputs, OFFSET_OSC);
    int64_t horizon = outputs_now(output->outputs) + MAX_OF(dirt, osc) +
                      (int64_t)(sender->lead * (double)outputs_rate(output->outputs));
    return MAX_OF(horizon, sender->sent_until);
}

void osc_sender_commit(Output *output) {
    OscSender *sender = (OscSender *)output;
    sender->sent_until = osc_sender_earliest(output);
    size_t kept = 0;
    VEC_EACH (held, sender->held) {
        if (MIN_OF(held->origin, held->time.frame) >= sender->sent_until) {
            sender->held.items[kept++] = *held;
            continue;
        }
        double when = outputs_time_of(output->outputs, held->offset, held->time);
        if (when > monotonic_seconds() - LATE_SECONDS_MAX)
            osc_link_send_at(sender->link, held->path, held->message, when + held->shift);
        else
            lo_message_free(held->message);
        free(held->path);
    }
    sender->held.count = kept;
    if (osc_link_error(sender->link) != 0)
        outputs_warn_once(output->outputs, NOWHERE, "cannot send to %s: %s",
                          osc_link_name(sender->link), strerror(osc_link_error(sender->link)));
}

// Forgets the messages whose origin is at or after `frame`.
static void forget(OscSender *sender, int64_t frame) {
    size_t kept = 0;
    VEC_EACH (held, sender->held) {
        if (held->origin < frame) {
            sender->held.items[kept++] = *held;
        } else {
            lo_message_free(held->message);
            free(held->path);
        }
    }
    sender->held.count = kept;
}

void osc_sender_stop(Output *output, const Cue *cue) {
    forget((OscSender *)output, cue->frame);
}

void osc_sender_retract(Output *output, int64_t frame, Rat cycle) {
    (void)cycle;
    OscSender *sender = (OscSender *)output;
    forget(sender, frame);
    sender->sent_when_retracted = sender->sent_until;
    sender->handed_when_retracted = sender->handed_until;
}

void osc_sender_close(Output *output) {
    OscSender *sender = (OscSender *)output;
    forget(sender, INT64_MIN);
    VEC_FREE(sender->held);
    osc_link_close(sender->link);
}
