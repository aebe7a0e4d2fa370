#include "audio/voices/sources/unison.h"

#include "engine/base/hash.h"

void unison_prepare(UnisonSettings *unison, Note *note, const NoteOrder *order) {
    const ControlSet *controls = order->controls;
    bool super = order->sample->wavetable->waveform == WAVEFORM_SUPERSAW;
    unison->count = (uint8_t)control_or(controls, CONTROL_UNISON, super ? 5 : 1);
    unison->stereo = unison->count > 1 && (note->tone.of[TONE_SPREAD] > 0 || order->onset->id != 0);
    // The same note at the same time always sounds the same, whatever came before it.
    const double key[] = {order->onset->cycle, note->pitch.semitones};
    unison->seed = hash_bytes(key, sizeof key);

    PitchSettings *pitch = &note->pitch;
    double step = fabs(pitch->step), accelerate = control_value(controls, CONTROL_ACCELERATE);
    if (!(step > 1e-12 && step < 0.5) || fabs(accelerate) > 1e9) {
        note->length = 0;
        return;
    }
    pitch->ratio_max = (float)fmin(pitch->ratio_max, 0.5 / step);
    pitch->speeding = accelerate / fmax(note->length, 1);
    pitch->moves |= accelerate != 0;
}

static void detune(const UnisonSettings *unison, UnisonState *state, float semitones) {
    double apart = unison->count > 1 ? semitones / 12.0 / (unison->count - 1) : 0;
    double between = exp2(apart), ratio = exp2(apart * -0.5 * (unison->count - 1));
    for (size_t i = 0; i < unison->count; i++) {
        state->ratios[i] = (float)ratio;
        ratio *= between;
    }
    state->detune = semitones;
}

void unison_advance(Ramp phases[UNISON_MAX], const UnisonSettings *unison, UnisonState *state,
                    const PitchMotion *motion, const NoteBlock *block) {
    bool scattered = block_is_first(block) && unison->count > 1;
    if (block_is_first(block) || state->detune != block->tone->of[TONE_DETUNE])
        detune(unison, state, block->tone->of[TONE_DETUNE]);
    for (size_t i = 0; i < unison->count; i++) {
        double start = scattered ? (double)(hash_mix(unison->seed, i) >> 40) * 0x1p-24 : 0;
        phases[i] = phase_advance(&state->phases[i], start,
                                  block->note->pitch.step * state->ratios[i], motion, block);
    }
}

UnisonSide unison_side(const UnisonSettings *unison, size_t copy) {
    size_t mirrored = unison->count - 1 - copy;
    return copy == mirrored ? UNISON_MIDDLE
                            : (UnisonSide)(copy < mirrored ? copy % 2 : 1 - mirrored % 2);
}

void unison_gains(Ramp gains[2], const NoteBlock *block) {
    float now = block->tone->of[TONE_SPREAD], next = block->next_tone->of[TONE_SPREAD];
    gains[0] = ramp_between(sqrtf(1 + now), sqrtf(1 + next));
    gains[1] = ramp_between(sqrtf(fmaxf(1 - now, 0)), sqrtf(fmaxf(1 - next, 0)));
}
