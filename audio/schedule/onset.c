#include "audio/schedule/onset.h"

#include "audio/effects/reverb.h"
#include "audio/midi/event.h"

#include <math.h>

double control_finite(const ControlSet *controls, ControlId id, double otherwise) {
    double number = controls_number(controls, id, otherwise);
    return isfinite(number) ? number : otherwise;
}

double control_within(const ControlSet *controls, ControlId id, double otherwise, double least,
                      double most) {
    double number = control_finite(controls, id, otherwise);
    return MAX_OF(least, MIN_OF(number, most));
}

static double from_usual(const ControlSet *controls, ControlId id) {
    return control_value(controls, id) - control_table[id].usual;
}

double onset_held_seconds(const Onset *onset) {
    double legato = control_value(onset->controls, CONTROL_LEGATO);
    return fmax(0, control_or(onset->controls, CONTROL_SUSTAIN, onset->seconds * legato));
}

double controls_pitch(const ControlSet *controls) {
    double pitch = control_value(controls, CONTROL_NOTE) + from_usual(controls, CONTROL_MIDINOTE);
    if (controls_have(controls, CONTROL_FREQ))
        pitch =
            12 * log2(control_value(controls, CONTROL_FREQ) / control_table[CONTROL_FREQ].usual);
    return pitch + 12 * from_usual(controls, CONTROL_OCTAVE);
}

bool controls_have_pitch(const ControlSet *controls) {
    return controls_have(controls, CONTROL_NOTE) || controls_have(controls, CONTROL_MIDINOTE) ||
           controls_have(controls, CONTROL_FREQ);
}

bool controls_are_bare_pitch(const ControlSet *controls) {
    return !controls_have(controls, CONTROL_S) &&
           (controls_have_pitch(controls) || controls_have(controls, CONTROL_N));
}

bool controls_go_elsewhere(const ControlSet *controls) {
    return controls_have(controls, CONTROL_OSC) || midi_is_addressed(controls);
}

void controls_put(ControlSet *controls, ControlId id, double number) {
    controls_set(controls, id, value_real(number));
}

static void accompany(ControlSet *controls, ControlId leader, ControlId companion, double number) {
    if (controls_have(controls, leader) && !controls_have(controls, companion))
        controls_put(controls, companion, number);
}

void controls_add_companions(ControlSet *controls, double cps) {
    const double longer_than_any_sound = 3600, dotted_eighth = 3.0 / 16;
    if (!controls_have(controls, CONTROL_RELEASE))
        accompany(controls, CONTROL_ATTACK, CONTROL_HOLD, longer_than_any_sound);
    accompany(controls, CONTROL_ATTACK, CONTROL_RELEASE, 0.05);
    accompany(controls, CONTROL_BANDF, CONTROL_BANDQ, 1);
    accompany(controls, CONTROL_TREMOLORATE, CONTROL_TREMOLODEPTH, 0.5);
    accompany(controls, CONTROL_TREMOLODEPTH, CONTROL_TREMOLORATE, 5);
    accompany(controls, CONTROL_PHASERRATE, CONTROL_PHASERDEPTH, 0.5);
    accompany(controls, CONTROL_PHASERDEPTH, CONTROL_PHASERRATE, 1);
    bool locked = control_finite(controls, CONTROL_LOCK, 0) != 0;
    accompany(controls, CONTROL_DELAY, CONTROL_DELAYTIME, dotted_eighth / (locked ? 1 : cps));
    accompany(controls, CONTROL_DELAY, CONTROL_DELAYFEEDBACK, 0.5);
    accompany(controls, CONTROL_ROOM, CONTROL_SIZE, REVERB_DEFAULT_SIZE);
}
