#include "audio/midi/event.h"

#include "audio/schedule/onset.h"
#include "samples/kit.h"

#include <math.h>

// Leaves room above a plain note for accents.
static const double PLAIN_VELOCITY = 100;
static const double PLAIN_AMP = 0.4;
// An hour: any shift or length beyond it is a mistake.
static const double SECONDS_MAX = 3600;

typedef struct {
    const char *sound;
    int number;
} Mapping;

// clang-format off
static const Mapping DRUM_KEYS[] = {
    {"bd", 36}, {"rim", 37}, {"rs", 37}, {"sd", 38}, {"cp", 39}, {"sn", 40}, {"hh", 42},
    {"hc", 42}, {"lt", 45}, {"oh", 46}, {"ho", 46}, {"mt", 47}, {"cr", 49}, {"ht", 50},
    {"rd", 51}, {"cb", 56}, {"sh", 70},
};
static const Mapping PROGRAMS[] = {
    {"piano", 0}, {"keys", 4}, {"vibes", 11}, {"marimba", 12}, {"bell", 14}, {"guitar", 24},
    {"fingerbass", 33}, {"bass", 38}, {"synthbass", 38}, {"sub", 39}, {"pluck", 46}, {"harp", 46},
    {"strings", 50}, {"choir", 52}, {"sine", 79}, {"tri", 79}, {"triangle", 79}, {"square", 80},
    {"saw", 81}, {"sawtooth", 81}, {"pad", 89}, {"warm", 89},
};
// clang-format on

static int mapped(const Mapping *table, size_t count, const char *sound) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].sound, sound) == 0)
            return table[i].number;
    return MIDI_NONE;
}

// NaN gives `least`.
static double within(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static int data_byte(double value) {
    return (int)lround(within(value, 0, 127));
}

// `n` is a pitch for a synth. For a bank played with no pitch it picks a key, as on a drum rack.
static int pitched_key(const ControlSet *controls, const char *sound) {
    const KitSound *kit = kit_find(sound);
    bool synth = *sound == '\0' || strcmp(sound, "midi") == 0;
    bool n_counts = kit ? kit->family == KIT_OSCILLATOR : synth || !controls_have_pitch(controls);
    n_counts &= !controls_have(controls, CONTROL_FREQ);
    double key = round(60 + controls_pitch(controls) +
                       (n_counts ? control_finite(controls, CONTROL_N, 0) : 0));
    return key >= 0 && key < MIDI_KEYS ? (int)key : MIDI_NONE;
}

// A General MIDI synth's level goes with the square of velocity, and ours with gain to the fourth.
static int velocity_of(const ControlSet *controls) {
    double gain = fmin(controls_number(controls, CONTROL_GAIN, 1), 2) +
                  controls_number(controls, CONTROL_OVERGAIN, 0);
    double amp = fabs(controls_number(controls, CONTROL_AMP, PLAIN_AMP)) / PLAIN_AMP;
    double plain = 127 * controls_number(controls, CONTROL_VELOCITY, PLAIN_VELOCITY / 127);
    return data_byte(plain * gain * gain * sqrt(amp));
}

static unsigned messages_of(const ControlSet *controls) {
    return (controls_have(controls, CONTROL_PROGNUM) ? SENDS_PROGRAM : 0U) |
           (controls_have(controls, CONTROL_MIDIBEND) ? SENDS_BEND : 0U) |
           (controls_have(controls, CONTROL_MIDITOUCH) ? SENDS_CHANNEL_PRESSURE : 0U) |
           (controls_have(controls, CONTROL_POLYTOUCH) ? SENDS_KEY_PRESSURE : 0U);
}

static void add_messages(MidiEvent *event, const ControlSet *controls) {
    double bend = control_value(controls, CONTROL_MIDIBEND);
    event->sends = messages_of(controls);
    event->program_change = data_byte(control_value(controls, CONTROL_PROGNUM));
    event->bend = MIDI_BEND_CENTRE + (int)lround(bend * (MIDI_BEND_CENTRE - (bend > 0)));
    event->channel_pressure = data_byte(127 * control_value(controls, CONTROL_MIDITOUCH));
    event->key_pressure = data_byte(127 * control_value(controls, CONTROL_POLYTOUCH));
    if (event->sends & SENDS_PROGRAM)
        event->program = MIDI_NONE;
}

bool midi_is_addressed(const ControlSet *controls) {
    return controls_have(controls, CONTROL_MIDICHAN) || controls_have(controls, CONTROL_CCN) ||
           controls_have(controls, CONTROL_MIDIPORT) || messages_of(controls) != 0 ||
           strcmp(controls_text(controls, CONTROL_S, ""), "midi") == 0;
}

MidiEvent midi_event_from(const ControlSet *controls, double seconds, int channel) {
    const char *sound = controls_text(controls, CONTROL_S, "");
    int drum = controls_have(controls, CONTROL_DRUMKEY)
                   ? data_byte(controls_number(controls, CONTROL_DRUMKEY, 0))
                   : mapped(DRUM_KEYS, COUNT_OF(DRUM_KEYS), sound);
    int usual_channel = drum == MIDI_NONE ? channel : MIDI_DRUM_CHANNEL;
    double length = controls_number(controls, CONTROL_SUSTAIN,
                                    seconds * controls_number(controls, CONTROL_LEGATO, 1));
    double shift =
        controls_number(controls, CONTROL_NUDGE, 0) + controls_number(controls, CONTROL_LAG, 0);
    MidiEvent event = {
        .channel = (int)within(controls_number(controls, CONTROL_MIDICHAN, usual_channel), 0,
                               MIDI_CHANNELS - 1),
        .key = drum == MIDI_NONE ? pitched_key(controls, sound) : drum,
        .velocity = velocity_of(controls),
        .controller = MIDI_NONE,
        .program = mapped(PROGRAMS, COUNT_OF(PROGRAMS), sound),
        .shift = isnan(shift) ? 0 : within(shift, -SECONDS_MAX, SECONDS_MAX),
        .length = within(length, 0, SECONDS_MAX),
    };
    if (controls_have(controls, CONTROL_CCN) && controls_have(controls, CONTROL_CCV)) {
        event.controller = data_byte(controls_number(controls, CONTROL_CCN, 0));
        event.value = data_byte(controls_number(controls, CONTROL_CCV, 0));
    }
    add_messages(&event, controls);
    bool sends_other =
        controls_have(controls, CONTROL_CCN) || event.sends & ~(unsigned)SENDS_KEY_PRESSURE;
    bool only_moves_controller = sends_other && drum == MIDI_NONE &&
                                 !controls_have_pitch(controls) &&
                                 !controls_have(controls, CONTROL_N);
    if (only_moves_controller || event.velocity == 0 || event.length == 0)
        event.key = MIDI_NONE;
    return event;
}
