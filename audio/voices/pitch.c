#include "audio/voices/unit.h"

#include <math.h>

enum { BEND_OCTAVES_MAX = 10 };

static void prepare_envelope(PitchSettings *pitch, const NoteOrder *order) {
    const ControlSet *controls = order->controls;
    pitch->envelope =
        mod_envelope_read(order, CONTROL_PENV, CONTROL_PATTACK, (Adsr){0.2, 0.001, 1, 0});
    pitch->anchor = (float)control_or(controls, CONTROL_PANCHOR, pitch->envelope.sustain);
    // Unless it is asked to, the end of the event neither drops the pitch nor stops it.
    if (!controls_have(controls, CONTROL_PRELEASE))
        pitch->envelope.release = INFINITY;
    if (control_value(controls, CONTROL_PCURVE) > 0)
        mod_envelope_make_exponential(&pitch->envelope);
}

void pitch_prepare(PitchSettings *pitch, const Tone *tone, const NoteOrder *order) {
    const ControlSet *controls = order->controls;
    pitch->n_counts = !controls_have(controls, CONTROL_FREQ) &&
                      (order->sample->n_is_pitch || controls_are_bare_pitch(controls));
    pitch->semitones =
        controls_pitch(controls) + (pitch->n_counts ? control_value(controls, CONTROL_N) : 0);
    pitch->step = exp2(pitch->semitones / 12) * control_value(controls, CONTROL_SPEED) *
                  MIDDLE_C_HERTZ / order->rate;
    pitch->base = note_pitch(pitch, tone);
    pitch->ratio_max = 1 << BEND_OCTAVES_MAX;
    pitch->glide = (float)(control_value(controls, CONTROL_GLIDE) * order->rate);
    pitch->has_vibrato = order_asks_for(order, CONTROL_VIB);
    pitch->has_fm =
        order_asks_for(order, CONTROL_FM) && isfinite(pitch->step) && fabs(pitch->step) > 1e-9;
    prepare_envelope(pitch, order);
    pitch->fm_envelope = mod_envelope_read(order, CONTROL_CUSTOM, CONTROL_FMATTACK, (Adsr){0});
    if (*controls_text(controls, CONTROL_FMENV, "exp") == 'e')
        mod_envelope_make_exponential(&pitch->fm_envelope);
    pitch->moves = pitch->envelope.used || pitch->has_vibrato || pitch->has_fm ||
                   pitch->glide > 0 || order->onset->pitch_moves ||
                   order_asks_for(order, CONTROL_MONO);
}

double pitch_lowest_ratio(const PitchSettings *pitch, const Tone *tone, const NoteOrder *order) {
    double down = pitch->glide > 0 || order->onset->pitch_moves ? 24 : 0;
    if (pitch->envelope.used)
        down +=
            fmaxf(tone->of[TONE_PENV] * pitch->anchor, tone->of[TONE_PENV] * (pitch->anchor - 1));
    if (pitch->has_vibrato)
        down += fabsf(tone->of[TONE_VIBMOD]);
    return exp2(-fmin(down, 48) / 12);
}

float slide_at(Slide slide, double age) {
    float left = 1 - (float)(age - slide.age) / MAX_OF(slide.frames, 1);
    return slide.semitones * MAX_OF(0, MIN_OF(left, 1));
}

// False if it is the same all through the block, when only the first point need be right.
static bool draw_semitones(ControlCurve *restrict curve, const NoteBlock *block) {
    const PitchSettings *pitch = &block->note->pitch;
    ActiveNote *active = block->active;
    Ramp followed = ramp_between(note_pitch(pitch, block->tone) - pitch->base,
                                 note_pitch(pitch, block->next_tone) - pitch->base);
    bool slides = slide_at(active->slide, block->age) != 0;
    curve->at[0] = followed.start;
    if (followed.slope == 0 && !slides && !pitch->envelope.used && !pitch->has_vibrato &&
        pitch->speeding == 0)
        return false;
    for (int point = 0; point < CURVE_FLOATS; point++)
        curve->at[point] = ramp_point(followed, point);
    for (int point = 0; slides && point < CURVE_POINTS; point++)
        curve->at[point] += slide_at(active->slide, block->age + point * STEP_FRAMES);
    ControlCurve shape;
    if (pitch->envelope.used) {
        Ramp amount = block_ramp(block, TONE_PENV);
        mod_envelope_draw(&shape, &pitch->envelope, block);
        EACH_POINT(point)
        curve->at[point] += ramp_point(amount, point) * (shape.at[point] - pitch->anchor);
    }
    if (pitch->has_vibrato) {
        Ramp amount = block_ramp(block, TONE_VIBMOD);
        lfo_draw(&shape, &active->pitch.vibrato_phase, block->tone->of[TONE_VIB], 0, block);
        EACH_POINT(point) curve->at[point] += ramp_point(amount, point) * shape.at[point];
    }
    return true;
}

static float octaves_of(float semitones) {
    float octaves = semitones * (1.0F / 12);
    octaves = MIN_OF(octaves, BEND_OCTAVES_MAX);
    return MAX_OF(octaves, -BEND_OCTAVES_MAX);
}

static PitchMotion bend(const NoteBlock *block) {
    const PitchSettings *pitch = &block->note->pitch;
    NoteBatch *batch = block->batch;
    ControlCurve curve = {0};
    if (!pitch->moves || !draw_semitones(&curve, block)) {
        float ratio =
            curve.at[0] == 0 ? 1 : fminf(exp2f(octaves_of(curve.at[0])), pitch->ratio_max);
        return (PitchMotion){&batch->frame_numbers,        ratio, ratio * (double)block->first,
                             (double)ratio * BLOCK_FRAMES, ratio, .steady = true};
    }
    EACH_POINT(point) curve.at[point] = octaves_of(curve.at[point]);
    block->kernels->exp2(curve.at, curve.at, CURVE_POINTS);
    float peak = 0, most = pitch->ratio_max;
    for (int point = 0; point < CURVE_POINTS; point++)
        peak = MAX_OF(peak, curve.at[point]);
    Ramp speed = {(float)(1 + pitch->speeding * block->age), (float)pitch->speeding};
    EACH_POINT(point) {
        float ratio = curve.at[point] * ramp_point(speed, point);
        ratio = MIN_OF(ratio, most);
        curve.at[point] = MAX_OF(ratio, -most);
    }
    block->kernels->integrate(&batch->travel, &curve);
    return (PitchMotion){
        &batch->travel, 1, batch->travel.at[block->first], batch->travel.at[BLOCK_FRAMES], peak,
        .steady = false};
}

// The modulator keeps its ratio to the note as that bends, and shifts the note's phase.
static void add_fm(PitchMotion *motion, const NoteBlock *block) {
    const PitchSettings *pitch = &block->note->pitch;
    const Kernels *kernels = block->kernels;
    ControlCurve depth;
    mod_envelope_draw(&depth, &pitch->fm_envelope, block);
    Ramp index = block_ramp(block, TONE_FM);
    float harmonic = block->tone->of[TONE_FMH];
    float strength = fabsf(index.start) * MAX_OF(depth.at[0], depth.at[BLOCK_STEPS]);
    motion->peak *= 1 + strength * fabsf(harmonic);
    float frames_a_radian = (float)(1 / (2 * M_PI * pitch->step * motion->ratio));
    EACH_POINT(point) depth.at[point] *= ramp_point(index, point) * frames_a_radian;

    double step = pitch->step * harmonic, *phase = &block->active->pitch.fm_phase;
    step = MAX_OF(-pitch->ratio_max * 0.5, MIN_OF(step, pitch->ratio_max * 0.5));
    if (fabs(step * motion->advance) > BLOCK_FRAMES * 4.0)
        step = BLOCK_FRAMES * 4.0 / motion->advance;
    Row wave, depths, *travel = &block->batch->travel;
    kernels->affine(&wave, motion->travel, phase_advance(phase, 0, step, motion, block));
    kernels->sine(wave.at, wave.at, BLOCK_FRAMES, 1);
    kernels->draw(&depths, &depth);
    kernels->multiply_add(travel, &wave, &depths, motion->travel);
    motion->travel = travel;
    motion->steady = false;
}

PitchMotion pitch_advance(const NoteBlock *block) {
    PitchMotion motion = bend(block);
    if (block->note->pitch.has_fm)
        add_fm(&motion, block);
    return motion;
}
