#include "audio/voices/note.h"

#include "audio/voices/unit.h"
#include "engine/base/hash.h"

#include <assert.h>

// A shorter voice would be only a click.
enum { LENGTH_MIN = 8 };
#define FADE_SHARE_MAX 0.19098
// For a sound that has no release of its own, when it is held like a key.
#define SHORT_RELEASE_SECONDS 0.01

SoundRequest note_sound(const ControlSet *controls) {
    double n = control_value(controls, CONTROL_N);
    double pitch = controls_pitch(controls);
    if (controls_are_bare_pitch(controls))
        return (SoundRequest){.name = DEFAULT_PITCHED_SOUND,
                              .note = pitch + (controls_have(controls, CONTROL_FREQ) ? 0 : n)};
    return (SoundRequest){controls_text(controls, CONTROL_S, NULL), n, .note = pitch};
}

int64_t note_frame(const Onset *onset, double rate) {
    const ControlSet *controls = onset->controls;
    double lag =
        control_value(controls, CONTROL_LAG) +
        control_value(controls, CONTROL_OFFSET) * fabs(control_value(controls, CONTROL_SPEED));
    return frame_time_after(onset->time, fmax(0, fmin(lag, ONSET_LATE_SECONDS_MAX)) * rate).frame;
}

Envelope envelope_gated(Adsr adsr, double gate, double curve) {
    double peak = adsr.attack > gate ? gate / adsr.attack : 1;
    double fallen = adsr.attack + adsr.decay > gate ? (gate - adsr.attack) / adsr.decay : 1;
    return (Envelope){fmin(adsr.attack, gate),
                      fmin(adsr.attack + adsr.decay, gate),
                      gate,
                      gate + adsr.release,
                      peak,
                      adsr.attack > gate ? peak : 1 - (1 - adsr.sustain) * fallen,
                      curve};
}

static bool has_either(const ControlSet *controls, ControlId one, ControlId other) {
    return controls_have(controls, one) || controls_have(controls, other);
}

static bool has_decay(const ControlSet *controls) {
    return has_either(controls, CONTROL_DECAY, CONTROL_SUSTAINLEVEL);
}

static bool is_gated(const ControlSet *controls, const Sample *sample) {
    return sample->release > 0 || sample->endless || sample_loops(sample) ||
           has_either(controls, CONTROL_LOOPBEGIN, CONTROL_LOOPEND) ||
           control_value(controls, CONTROL_MONO) > 0 ||
           (has_decay(controls) && (controls_have(controls, CONTROL_RELEASE) ||
                                    has_either(controls, CONTROL_LEGATO, CONTROL_SUSTAIN)));
}

// A key is let go when its event ends, unless `hold` says sooner. A sample that is played to its
// end has SuperDirt's envelope, which is counted from the onset.
static double gate_seconds(const NoteOrder *order, double attack) {
    const ControlSet *given = order->onset->controls;
    bool holds = has_either(given, CONTROL_ATTACK, CONTROL_RELEASE);
    double held = fmin(onset_held_seconds(order->onset), NOTE_SECONDS_MAX);
    if (order->gated)
        return holds ? fmin(held, attack + control_or(given, CONTROL_HOLD, NOTE_SECONDS_MAX))
                     : held;
    return attack + (holds ? control_value(order->controls, CONTROL_HOLD) : NOTE_SECONDS_MAX);
}

static void set_envelope(Note *note, const NoteOrder *order) {
    const ControlSet *controls = order->controls;
    double rate = order->rate, attack = control_or(controls, CONTROL_ATTACK, order->sample->attack);
    double curve = control_value(controls, CONTROL_CURVE);
    note->adsr = (Adsr){attack * rate,
                        control_or(controls, CONTROL_DECAY, has_decay(controls) ? 0.001 : 0) * rate,
                        control_or(controls, CONTROL_SUSTAINLEVEL, has_decay(controls) ? 0 : 1),
                        order->release * rate};
    note->gate = fmin(onset_held_seconds(order->onset), NOTE_SECONDS_MAX) * rate;
    note->envelope = envelope_gated(note->adsr, gate_seconds(order, attack) * rate,
                                    fabs(curve) < 1e-3 ? 0 : curve);
    note->length =
        fmin(order->gated ? note->envelope.release_end : INFINITY, NOTE_SECONDS_MAX * rate);
    // Once it has died away there is nothing to wait for, unless another note may be tied to it.
    if (note->envelope.level == 0 && !note->mono)
        note->envelope.release_end = note->envelope.decay_end;
}

static double release_seconds(const NoteOrder *order, bool mono) {
    if (!order->gated)
        return control_value(order->controls, CONTROL_RELEASE);
    double own = order->sample->release > 0 || order->sample->endless ? order->sample->release
                                                                      : SHORT_RELEASE_SECONDS;
    double release = control_or(order->onset->controls, CONTROL_RELEASE, own);
    // A note that the next is to be tied to must not have begun its last fade.
    return mono ? fmax(release, SHORT_RELEASE_SECONDS / 2) : release;
}

static size_t aligned(size_t size) {
    return (size + 7) / 8 * 8;
}

__attribute__((unused)) static bool all_units_fit(void) {
    size_t settings = 0, state = 0;
    for (size_t type = 0; type < UNIT_TYPES; type++) {
        size_t own_settings = aligned(unit_types[type]->settings_size),
               own_state = aligned(unit_types[type]->state_size);
        settings = type < SOURCE_COUNT ? MAX_OF(settings, own_settings) : settings + own_settings;
        state = type < SOURCE_COUNT ? MAX_OF(state, own_state) : state + own_state;
    }
    return settings <= UNIT_SETTINGS_BYTES && state <= UNIT_STATE_BYTES;
}

static void set_units(Note *note, const NoteOrder *order) {
    assert(all_units_fit());
    size_t settings_size = 0;
    for (size_t type = 0; type < UNIT_TYPES; type++) {
        const UnitType *unit = unit_types[type];
        if (type < SOURCE_COUNT && note->unit_count > 0)
            continue;
        if (!unit->prepare(note->settings + settings_size, note, order)) {
            memset(note->settings + settings_size, 0, unit->settings_size);
            continue;
        }
        note->units[note->unit_count++] =
            (NoteUnit){(uint8_t)type, (uint8_t)settings_size, note->state_size};
        settings_size += aligned(unit->settings_size);
        note->state_size += (uint16_t)aligned(unit->state_size);
    }
}

static int integer_of(const ControlSet *controls, ControlId id) {
    return (int)control_value(controls, id);
}

static int orbit_of(const ControlSet *controls, ControlId id) {
    return (integer_of(controls, id) % ORBITS + ORBITS) % ORBITS;
}

static void set_routing(Note *note, const ControlSet *controls, double cps, bool glides,
                        double rate) {
    note->bus = note->orbit = orbit_of(controls, CONTROL_ORBIT);
    note->cut = integer_of(controls, CONTROL_CUT);
    // A send that starts at nothing may yet glide up.
    note->sets_delay =
        note->tone.of[TONE_DELAY] > 0 || (glides && controls_have(controls, CONTROL_DELAY));
    note->sets_room =
        note->tone.of[TONE_ROOM_SEND] > 0 || (glides && controls_have(controls, CONTROL_ROOM));
    bool locked = control_value(controls, CONTROL_LOCK) != 0;
    note->delay_seconds = (float)(control_value(controls, CONTROL_DELAYTIME) / (locked ? cps : 1));
    note->delay_feedback = (float)control_value(controls, CONTROL_DELAYFEEDBACK);
    note->room_size = (float)control_value(controls, CONTROL_SIZE);
    if (controls_have(controls, CONTROL_DUCK))
        note->duck = (Duck){orbit_of(controls, CONTROL_DUCK),
                            (float)control_value(controls, CONTROL_DUCKDEPTH),
                            control_value(controls, CONTROL_DUCKTIME) * rate};
}

bool note_make(Note *note, const Onset *onset, const Sample *sample, double rate) {
    ControlSet completed;
    controls_copy(&completed, onset->controls);
    controls_add_companions(&completed, onset->cps);
    const char *sound = controls_text(&completed, CONTROL_S, "");
    *note = (Note){.sample = sample,
                   .tone = note_tone(&completed),
                   .mono = control_value(&completed, CONTROL_MONO) > 0};
    if (note->mono)
        note->sound =
            hash_mix(hash_string(sound), sample->wavetable ? (uintptr_t)sample : sample->channels);
    NoteOrder order = {onset, &completed, sample, rate, .gated = is_gated(onset->controls, sample)};
    order.release = release_seconds(&order, note->mono);
    set_envelope(note, &order);
    pitch_prepare(&note->pitch, &note->tone, &order);
    set_units(note, &order);
    note->fade_out =
        fmin(control_value(&completed, CONTROL_FADETIME) * rate, FADE_SHARE_MAX * note->length);
    note->fade_in = fmin(note->fade_in, note->fade_out);
    set_routing(note, &completed, onset->cps, onset->id != 0, rate);
    return note->length >= LENGTH_MIN;
}
