#include "audio/voices/tone.h"

#include <math.h>

// 60 dB over full scale: enough to bring up any recording, and far from overflowing.
#define LEVEL_MAX 1000.0

static float held_within(double value, double most) {
    return (float)MAX_OF(-most, MIN_OF(value, most));
}

Tone note_tone(const ControlSet *controls) {
    static const struct {
        uint8_t part, next;
    } places[CONTROL_COUNT] = {
#define CONTROL(id, ...) {TONE_##id, TONE_AFTER_##id + 1},
#include "engine/pattern/control_table.h"
    };
    Tone tone;
    // A control that cannot move has the next one's place, and is overwritten by it.
    float parts[TONE_PARTS + 1] = {0};
#undef CONTROL
#define CONTROL(id, names, type, usual, ...) parts[TONE_##id] = (float)(usual);
#include "engine/pattern/control_table.h"
    memcpy(tone.of, parts, sizeof tone.of);
    EACH_CONTROL (id, controls)
        if (places[id].next > places[id].part)
            tone.of[places[id].part] = held_within(control_value(controls, id), 1e9);

    double gain = control_value(controls, CONTROL_GAIN) + control_value(controls, CONTROL_OVERGAIN);
    double amp =
        control_value(controls, CONTROL_AMP) * tone.of[TONE_VELOCITY] * tone.of[TONE_POSTGAIN];
    double pan =
        control_value(controls, CONTROL_PAN) + control_value(controls, CONTROL_CHANNEL) / 2;
    pan = fabs(remainder(pan, 2));
    double speed = fmax(fabs(control_value(controls, CONTROL_SPEED)), 1e-9);
    tone.of[TONE_LEVEL] = held_within(amp * gain * gain * gain * gain, LEVEL_MAX);
    tone.of[TONE_LEFT] = (float)sin((1 - pan) * M_PI / 2);
    tone.of[TONE_RIGHT] = (float)sin(pan * M_PI / 2);
    tone.of[TONE_ROOM_SEND] =
        (float)(control_value(controls, CONTROL_ROOM) * (1 - control_value(controls, CONTROL_DRY)));
    tone.of[TONE_PITCH] = held_within(controls_pitch(controls) + 12 * log2(speed), 1e4);
    return tone;
}
