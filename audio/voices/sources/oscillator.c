// An oscillator: a phase that runs through a wave. A sine is worked out. Any other wave is read
// from the table that has as many harmonics as the pitch of the moment leaves room for.
#include "audio/voices/sources/unison.h"

typedef struct {
    UnisonSettings unison;
    ModEnvelope envelope; // of the position in a wavetable
    bool sweeps;          // an LFO moves that, or a pulse's width
} OscillatorSettings;

typedef struct {
    double lfo_phase;
    size_t zone;
    UnisonState unison;
} OscillatorState;

// What is the same for every copy.
typedef struct {
    const Kernels *kernels;
    const Wavetable *table;
    size_t zone, last_zone;
    const Row *shaping; // a wavetable's positions, a pulse's duty cycle, or NULL
} WaveRead;

static bool prepare(void *made, Note *note, const NoteOrder *order) {
    OscillatorSettings *settings = made;
    const ControlSet *controls = order->controls;
    if (!order->sample->wavetable)
        return false;
    unison_prepare(&settings->unison, note, order);
    settings->envelope =
        mod_envelope_read(order, CONTROL_WTENV, CONTROL_WTATTACK, (Adsr){0, 0.5, 0, 0.1});
    settings->sweeps =
        order->sample->wavetable->waveform == WAVEFORM_PULSE
            ? controls_have(controls, CONTROL_PWRATE) || controls_have(controls, CONTROL_PWSWEEP)
            : controls_have(controls, CONTROL_WTRATE) || controls_have(controls, CONTROL_WTDEPTH);
    return true;
}

static void draw_duty(ControlCurve *restrict curve, bool sweeps, double *phase,
                      const NoteBlock *block) {
    Ramp width = block_ramp(block, TONE_PW), sweep = block_ramp(block, TONE_PWSWEEP);
    ControlCurve lfo = {0};
    if (sweeps)
        lfo_draw(&lfo, phase, block->tone->of[TONE_PWRATE], 0, block);
    EACH_POINT(point) {
        float lopsided = ramp_point(width, point) + ramp_point(sweep, point) * lfo.at[point] / 2;
        lopsided = MIN_OF(lopsided, 0.99F);
        curve->at[point] = (1 - MAX_OF(lopsided, -0.99F)) / 2;
    }
}

static void draw_position(ControlCurve *restrict curve, const OscillatorSettings *settings,
                          double *phase, const NoteBlock *block) {
    Ramp position = block_ramp(block, TONE_WT);
    EACH_POINT(point) curve->at[point] = ramp_point(position, point);
    ControlCurve shape;
    if (settings->envelope.used) {
        Ramp amount = block_ramp(block, TONE_WTENV);
        mod_envelope_draw(&shape, &settings->envelope, block);
        EACH_POINT(point) curve->at[point] += ramp_point(amount, point) * shape.at[point];
    }
    if (settings->sweeps) {
        Ramp depth = block_ramp(block, TONE_WTDEPTH);
        lfo_draw(&shape, phase, block->tone->of[TONE_WTRATE], -0.25F, block);
        EACH_POINT(point) curve->at[point] += ramp_point(depth, point) * (1 + shape.at[point]) / 2;
    }
}

static void read_zone(Row *out, const Row *turns, const WaveRead *wave, size_t zone) {
    const Kernels *kernels = wave->kernels;
    Cycles cycles = wave->table->zones[zone];
    kernels->lookup(out, turns, cycles, wave->shaping);
    if (wave->table->waveform != WAVEFORM_PULSE)
        return;
    // A pulse is one saw less another, and this makes a square of them as loud as either.
    const float gain = 0.57735027F;
    Row ahead = *turns, other;
    kernels->add(&ahead, wave->shaping);
    kernels->lookup(&other, &ahead, cycles, NULL);
    kernels->scale(out, out, (Ramp){gain, 0});
    kernels->scale(&other, &other, (Ramp){-gain, 0});
    kernels->add(out, &other);
}

static void read_wave(Row *out, const Row *turns, const WaveRead *wave) {
    const Kernels *kernels = wave->kernels;
    if (wave->table->waveform == WAVEFORM_SINE) {
        kernels->sine(out->at, turns->at, BLOCK_FRAMES, wave->table->level * (float)M_SQRT2);
        return;
    }
    read_zone(out, turns, wave, wave->zone);
    if (wave->table->zones[wave->zone].frames == wave->table->zones[wave->last_zone].frames)
        return;
    // Harmonics that came or went at once would click.
    Row last;
    read_zone(&last, turns, wave, wave->last_zone);
    kernels->scale(out, out, ramp_between(0, 1));
    kernels->scale(&last, &last, ramp_between(1, 0));
    kernels->add(out, &last);
}

static void add_copies(NoteBlock *block, const UnisonSettings *unison, const Ramp *phases,
                       const Row *travel, const WaveRead *wave) {
    const Kernels *kernels = block->kernels;
    Ramp gains[2];
    unison_gains(gains, block);
    const Ramp sides[][2] = {{gains[0], gains[1]}, {gains[1], gains[0]}, {{1, 0}, {1, 0}}};
    memset(block->rows, 0, 2 * sizeof(Row));
    for (size_t i = 0; i < unison->count; i++) {
        Row turns, copy;
        kernels->affine(&turns, travel, phases[i]);
        read_wave(&copy, &turns, wave);
        kernels->mix(block->rows, &copy, 1,
                     sides[unison->stereo ? unison_side(unison, i) : UNISON_MIDDLE]);
    }
    EACH_ROW(row, block)
    kernels->scale(&block->rows[row], &block->rows[row], (Ramp){1 / sqrtf(unison->count), 0});
}

static size_t zone_for(const PitchMotion *motion, const UnisonSettings *unison,
                       const NoteBlock *block) {
    double semitones = block->note->pitch.semitones;
    if (motion->peak != 1)
        semitones += 12 * log2f(motion->peak);
    if (unison->count > 1)
        semitones += fabsf(block->tone->of[TONE_DETUNE]) / 2;
    return kit_zone_of(semitones);
}

static UnitResult run(NoteBlock *block, const void *made, void *kept) {
    const OscillatorSettings *settings = made;
    OscillatorState *state = kept;
    PitchMotion motion = pitch_advance(block);
    Ramp phases[UNISON_MAX];
    unison_advance(phases, &settings->unison, &state->unison, &motion, block);

    WaveRead wave = {block->kernels, block->note->sample->wavetable, .last_zone = state->zone};
    if (wave.table->waveform != WAVEFORM_SINE)
        wave.zone = state->zone = zone_for(&motion, &settings->unison, block);
    if (block_is_first(block))
        wave.last_zone = wave.zone;
    Row shaping, turns;
    if (wave.table->waveform == WAVEFORM_PULSE || wave.table->zones[0].count > 1) {
        ControlCurve curve;
        if (wave.table->waveform == WAVEFORM_PULSE)
            draw_duty(&curve, settings->sweeps, &state->lfo_phase, block);
        else
            draw_position(&curve, settings, &state->lfo_phase, block);
        block->kernels->draw(&shaping, &curve);
        wave.shaping = &shaping;
    }
    block->row_count = settings->unison.stereo ? 2 : 1;
    if (settings->unison.count > 1) {
        add_copies(block, &settings->unison, phases, motion.travel, &wave);
    } else {
        block->kernels->affine(&turns, motion.travel, phases[0]);
        read_wave(block->rows, &turns, &wave);
    }
    return UNIT_DONE;
}

const UnitType oscillator_unit = {sizeof(OscillatorSettings), sizeof(OscillatorState), prepare,
                                  run};
