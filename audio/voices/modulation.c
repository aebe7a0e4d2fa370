#include "audio/voices/unit.h"

// 60 dB, in octaves of amplitude.
#define EXPONENTIAL_RANGE 9.965784F

ModEnvelope mod_envelope_read(const NoteOrder *order, ControlId amount, ControlId attack,
                              Adsr usual) {
    const ControlSet *controls = order->controls;
    ControlId decay = attack + 1, sustain = attack + 2, release = attack + 3;
    bool shaped = controls_next(controls, attack) <= release;
    if (!shaped && (amount == CONTROL_CUSTOM || !controls_have(controls, amount)))
        return (ModEnvelope){0};
    Adsr adsr = usual;
    if (shaped)
        adsr = (Adsr){0.001, 0.001, controls_have(controls, decay) ? 0 : 1, 0.01};
    // Left to itself, it lasts as long as the note's own tail.
    adsr.release = fmax(adsr.release, order->release);
    // Nothing takes no time, so that the slopes are finite.
    const double instant = 1e-3;
    return (ModEnvelope){
        (float)fmax(control_or(controls, attack, adsr.attack) * order->rate, instant),
        (float)fmax(control_or(controls, decay, adsr.decay) * order->rate, instant),
        (float)control_or(controls, sustain, adsr.sustain),
        (float)fmax(control_or(controls, release, adsr.release) * order->rate, instant),
        .used = true};
}

void mod_envelope_make_exponential(ModEnvelope *envelope) {
    envelope->exponential = true;
    envelope->sustain = fmaxf(0, 1 + log2f(fmaxf(envelope->sustain, 1e-4F)) / EXPONENTIAL_RANGE);
}

void mod_envelope_draw(ControlCurve *restrict curve, const ModEnvelope *envelope,
                       const NoteBlock *block) {
    memset(curve->at + CURVE_POINTS + 3, 0, (CURVE_FLOATS - CURVE_POINTS - 3) * sizeof(float));
    if (!envelope->used) {
        EACH_POINT(point) curve->at[point] = 1;
        return;
    }
    double gate = isinf(envelope->release) ? 1e18 : block->note->gate;
    float age = (float)block->age, held = (float)gate, released = (float)(block->age - gate);
    float attack = envelope->attack, sustain = envelope->sustain;
    float rise = 1 / attack, fall = (1 - sustain) / envelope->decay, fade = 1 / envelope->release;
    EACH_POINT(point) {
        float frame = (float)(point * STEP_FRAMES), time = age + frame, late = released + frame;
        time = MIN_OF(time, held);
        time = MAX_OF(time, 1e-3F);
        float rising = time * rise, falling = 1 - (time - attack) * fall, left = 1 - late * fade;
        falling = MAX_OF(falling, sustain);
        left = MIN_OF(left, 1);
        left = MAX_OF(left, 0);
        curve->at[point] = MIN_OF(rising, falling) * left;
    }
    if (!envelope->exponential)
        return;
    EACH_POINT(point) curve->at[point] = (curve->at[point] - 1) * EXPONENTIAL_RANGE;
    block->kernels->exp2(curve->at, curve->at, CURVE_POINTS);
    EACH_POINT(point) curve->at[point] = (curve->at[point] - 0.001F) * (1 / 0.999F);
}

float lfo_advance(double *phase, double step, const NoteBlock *block) {
    double start = block_is_first(block) ? step * block->age : *phase;
    start -= floor(start);
    *phase = start + step * BLOCK_FRAMES;
    return (float)start;
}

void lfo_draw(ControlCurve *curve, double *phase, double hertz, float shift,
              const NoteBlock *block) {
    double step = hertz / block->batch->rate;
    Ramp turns = {lfo_advance(phase, step, block) + shift, (float)step};
    for (int point = 0; point < CURVE_FLOATS; point++)
        curve->at[point] = ramp_point(turns, point);
    block->kernels->sine(curve->at, curve->at, CURVE_POINTS, 1);
}

void lfo_draw_row(Row *row, double *phase, double hertz, float shift, const NoteBlock *block) {
    double step = fmax(-0.5, fmin(hertz / block->batch->rate, 0.5));
    Ramp turns = {lfo_advance(phase, step, block) + shift, (float)step};
    block->kernels->affine(row, &block->batch->frame_numbers, turns);
    block->kernels->sine(row->at, row->at, BLOCK_FRAMES, 1);
}
