#include "audio/voices/note.h"

#include "audio/voices/filter.h"

#include <math.h>

enum {
    // A shorter voice would be only a click.
    LENGTH_MIN = 8,
    // Sample frames to one output frame. Beyond it, a block's positions do not fit a float.
    STEP_MAX = 1 << 14,
};
// 60 dB over full scale: enough to bring up any recording, and far from overflowing.
#define LEVEL_MAX 1000.0
#define FADE_SHARE_MAX 0.19098

SoundRequest note_sound(const ControlSet *controls) {
    double n = control_value(controls, CONTROL_N);
    double pitch = controls_pitch(controls);
    if (controls_are_bare_pitch(controls))
        return (SoundRequest){.name = DEFAULT_PITCHED_SOUND, .note = pitch + n};
    return (SoundRequest){controls_text(controls, CONTROL_S, NULL), n, .note = pitch};
}

int64_t note_frame(const Onset *onset, double rate) {
    const ControlSet *controls = onset->controls;
    double lag =
        control_value(controls, CONTROL_LAG) +
        control_value(controls, CONTROL_OFFSET) * fabs(control_value(controls, CONTROL_SPEED));
    return frame_time_after(onset->time, fmax(0, fmin(lag, ONSET_LATE_SECONDS_MAX)) * rate).frame;
}

Tone note_tone(const ControlSet *controls) {
    double gain = control_value(controls, CONTROL_GAIN) + control_value(controls, CONTROL_OVERGAIN);
    double amp = control_value(controls, CONTROL_AMP);
    double pan =
        control_value(controls, CONTROL_PAN) + control_value(controls, CONTROL_CHANNEL) / 2;
    pan = fabs(remainder(pan, 2));
    double room =
        control_value(controls, CONTROL_ROOM) * (1 - control_value(controls, CONTROL_DRY));
    return (Tone){{
        [TONE_LEVEL] = (float)fmax(-LEVEL_MAX, fmin(amp * gain * gain * gain * gain, LEVEL_MAX)),
        [TONE_LEFT] = (float)sin((1 - pan) * M_PI / 2),
        [TONE_RIGHT] = (float)sin(pan * M_PI / 2),
        [TONE_DELAY] = (float)control_value(controls, CONTROL_DELAY),
        [TONE_ROOM] = (float)room,
        [TONE_HCUTOFF] = (float)control_value(controls, CONTROL_HCUTOFF),
        [TONE_HRESONANCE] = (float)control_value(controls, CONTROL_HRESONANCE),
        [TONE_BANDF] = (float)control_value(controls, CONTROL_BANDF),
        [TONE_BANDQ] = (float)control_value(controls, CONTROL_BANDQ),
        [TONE_CUTOFF] = (float)control_value(controls, CONTROL_CUTOFF),
        [TONE_RESONANCE] = (float)control_value(controls, CONTROL_RESONANCE),
    }};
}

// How a sample is played through, before anything shortens it.
typedef struct {
    double begin, end;              // fractions of the sample
    double first_speed, last_speed; // with the pitch in them
    double pass_seconds;
} Playback;

static Playback playback_of(const Onset *onset, const Sample *sample) {
    const ControlSet *controls = onset->controls;
    SoundRequest sound = note_sound(controls);
    char unit = *(sample->endless ? "r" : controls_text(controls, CONTROL_UNIT, "r"));
    double duration = sample->frame_count / sample->rate;
    double pitch = exp2((sound.note + (sample->n_is_pitch ? sound.n : 0)) / 12);
    double speed = control_value(controls, CONTROL_SPEED);
    speed *= unit == 'c' ? onset->cps * duration : pitch;
    Playback playback = {
        .end = 1,
        .first_speed = speed,
        .last_speed = speed * (1 + control_value(controls, CONTROL_ACCELERATE)),
        .pass_seconds = NOTE_SECONDS_MAX,
    };
    if (sample->endless)
        return playback;
    playback.begin = control_value(controls, CONTROL_BEGIN);
    playback.end = control_value(controls, CONTROL_END);
    double mean_speed = (fabs(playback.first_speed) + fabs(playback.last_speed)) / 2;
    playback.pass_seconds = unit == 's'
                                ? fabs(control_finite(controls, CONTROL_END, 1) -
                                       control_finite(controls, CONTROL_BEGIN, 0))
                                : duration * fabs(playback.end - playback.begin) / mean_speed;
    return playback;
}

// How long the event keeps its key down.
static double held_seconds(const Onset *onset) {
    double legato = control_value(onset->controls, CONTROL_LEGATO);
    return fmax(0, control_finite(onset->controls, CONTROL_SUSTAIN, onset->seconds * legato));
}

static double seconds_of(const ControlSet *controls, ControlId id, double otherwise) {
    return control_within(controls, id, otherwise, 0, NOTE_SECONDS_MAX);
}

static bool has_envelope(const ControlSet *controls) {
    return controls_have(controls, CONTROL_ATTACK) || controls_have(controls, CONTROL_RELEASE);
}

// In seconds. The release of a held sound comes after its event, unless `hold` says otherwise.
static Envelope held_envelope(const Onset *onset, const Sample *sample) {
    const ControlSet *controls = onset->controls;
    double attack = seconds_of(controls, CONTROL_ATTACK, sample->attack);
    double held = fmin(held_seconds(onset), NOTE_SECONDS_MAX);
    if (has_envelope(controls))
        held = fmin(held, attack + seconds_of(controls, CONTROL_HOLD, NOTE_SECONDS_MAX));
    return (Envelope){.attack_end = fmin(attack, held),
                      .hold_end = held,
                      .release_end = held + seconds_of(controls, CONTROL_RELEASE, sample->release),
                      .peak = attack > held ? held / attack : 1};
}

static Envelope sample_envelope(const ControlSet *controls) {
    double attack = control_value(controls, CONTROL_ATTACK);
    double hold = has_envelope(controls) ? control_value(controls, CONTROL_HOLD) : NOTE_SECONDS_MAX;
    double release = control_value(controls, CONTROL_RELEASE);
    return (Envelope){attack, attack + hold, attack + hold + release, .peak = 1};
}

static void set_lengths(Note *note, const Onset *onset, const ControlSet *completed,
                        double pass_seconds, double rate) {
    const ControlSet *controls = onset->controls;
    bool held = note->sample->release > 0 || note->sample->endless;
    Envelope envelope = held ? held_envelope(onset, note->sample) : sample_envelope(completed);
    double seconds = pass_seconds * fabs(control_value(controls, CONTROL_LOOP));
    if (held)
        seconds = fmin(envelope.release_end, seconds);
    else if (controls_have(controls, CONTROL_SUSTAIN) || controls_have(controls, CONTROL_LEGATO))
        seconds = fmin(held_seconds(onset), pass_seconds);
    note->length = isnan(seconds) ? 0 : fmin(seconds, NOTE_SECONDS_MAX) * rate;
    note->fade_out =
        fmin(control_value(controls, CONTROL_FADETIME) * rate, FADE_SHARE_MAX * note->length);
    double curve = control_value(controls, CONTROL_CURVE);
    note->envelope =
        (Envelope){envelope.attack_end * rate, envelope.hold_end * rate,
                   envelope.release_end * rate, envelope.peak, fabs(curve) < 1e-3 ? 0 : curve};
}

static bool set_path(Note *note, Playback playback, double rate) {
    double frames = note->sample->frame_count;
    double scale = (playback.begin > playback.end ? -1 : 1) * note->sample->rate / rate;
    double first = playback.first_speed * scale, last = playback.last_speed * scale;
    Path *path = &note->path;
    path->region_begin = fmin(playback.begin, playback.end) * frames;
    path->region_end = fmax(playback.begin, playback.end) * frames;
    path->start = first < 0 ? path->region_end : path->region_begin;
    path->step = first;
    path->bend = (last - first) / note->length / 2;
    note->fade_in = path->start > 0 ? note->fade_out : 0;
    return first != 0 && fabs(first) <= STEP_MAX && fabs(last) <= STEP_MAX &&
           path->region_end - path->region_begin >= 1;
}

static Oscillation oscillation(const ControlSet *controls, ControlId hertz, ControlId depth,
                               double rate) {
    return (Oscillation){2 * M_PI * control_within(controls, hertz, 0, -rate / 2, rate / 2) / rate,
                         (float)control_value(controls, depth)};
}

static void set_stages(Note *note, const ControlSet *controls, double rate) {
    double shape = control_value(controls, CONTROL_SHAPE);
    note->shape = (float)(2 * shape / (1 - shape));
    note->crush_step = (float)exp2(1 - control_value(controls, CONTROL_CRUSH));
    note->coarse = (float)control_within(controls, CONTROL_COARSE, 1, 1, rate);
    note->vowel = vowel_named(controls_text(controls, CONTROL_VOWEL, ""));
    note->tremolo = oscillation(controls, CONTROL_TREMOLORATE, CONTROL_TREMOLODEPTH, rate);
    note->phaser = oscillation(controls, CONTROL_PHASERRATE, CONTROL_PHASERDEPTH, rate);
    const bool used[STAGES] = {
        [STAGE_VOWEL] = note->vowel >= 0,
        [STAGE_SHAPE] = note->shape > 0,
        [STAGE_HIGH_PASS] = controls_have(controls, CONTROL_HCUTOFF),
        [STAGE_BAND_PASS] = controls_have(controls, CONTROL_BANDF),
        [STAGE_CRUSH] = controls_have(controls, CONTROL_CRUSH),
        [STAGE_COARSE] = note->coarse > 1,
        [STAGE_LOW_PASS] = controls_have(controls, CONTROL_CUTOFF),
        [STAGE_PHASER_LOW] = note->phaser.depth > 0,
        [STAGE_PHASER_HIGH] = note->phaser.depth > 0,
    };
    for (unsigned stage = 0; stage < STAGES; stage++)
        note->stages |= (unsigned)used[stage] << stage;
}

static int integer_of(const ControlSet *controls, ControlId id) {
    return (int)control_value(controls, id);
}

static int orbit_of(const ControlSet *controls, ControlId id) {
    return (integer_of(controls, id) % ORBITS + ORBITS) % ORBITS;
}

static void set_routing(Note *note, const ControlSet *controls, double cps, bool glides,
                        double rate) {
    note->orbit = orbit_of(controls, CONTROL_ORBIT);
    note->cut = integer_of(controls, CONTROL_CUT);
    // A send that starts at nothing may yet glide up.
    note->sets_delay =
        note->tone.of[TONE_DELAY] > 0 || (glides && controls_have(controls, CONTROL_DELAY));
    note->sets_room =
        note->tone.of[TONE_ROOM] > 0 || (glides && controls_have(controls, CONTROL_ROOM));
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
    *note = (Note){.sample = sample, .tone = note_tone(&completed)};
    Playback playback = playback_of(onset, sample);
    set_lengths(note, onset, &completed, playback.pass_seconds, rate);
    set_stages(note, &completed, rate);
    set_routing(note, &completed, onset->cps, onset->id != 0, rate);
    return note->length >= LENGTH_MIN && set_path(note, playback, rate);
}
