#include "audio/voices/filter.h"

#define HERTZ_MIN 20.0
// Of the rate. At exactly a half the poles reach the unit circle.
#define HERTZ_SHARE_MAX 0.4995

FilterDesign filter_design(FilterResponse response, double rate) {
    double w = 2 * M_PI * fmax(HERTZ_MIN, fmin(response.hertz, HERTZ_SHARE_MAX * rate)) / rate;
    double gain = tan(w / 2), sine = 2 * gain / (1 + gain * gain);
    double damping = 2 * tan(w * response.width / 2) / sine;
    double a1 = 1 / (1 + gain * (gain + damping)), a2 = gain * a1, a3 = gain * a2;
    double band = response.band * damping;
    return (FilterDesign){{
        [FILTER_KEEP] = (float)(2 * a1 - 1),
        [FILTER_CROSS] = (float)(2 * a2),
        [FILTER_DRIVE] = (float)(2 * a3),
        [FILTER_OUT_ERROR] = (float)(response.dry + band * a2 + response.low * a3),
        [FILTER_OUT_BAND] = (float)(band * a1 + response.low * a2),
        [FILTER_OUT_LOW] = (float)(response.dry + response.low),
    }};
}

void filter_aim(FilterPair *pair, FilterDesign design) {
    for (StateVariableFilter *side = pair->sides; side < pair->sides + 2; side++) {
        memcpy(side->terms, pair->design.of, sizeof design.of);
        for (size_t i = 0; i < FILTER_COEFFICIENTS; i++)
            side->slopes[i] = (design.of[i] - pair->design.of[i]) / BLOCK_FRAMES;
    }
    pair->design = design;
}

FilterSlope filter_slope(const ControlSet *controls) {
    const char *name = controls_text(controls, CONTROL_FTYPE, NULL);
    const char *const *words = control_words(CONTROL_FTYPE);
    for (size_t i = 0; name && words[i]; i++)
        if (strcmp(words[i], name) == 0)
            return (FilterSlope)(i % (SLOPE_24 + 1));
    return SLOPE_12;
}

FilterEnvelope filter_envelope_read(const NoteOrder *order, ControlId amount, ControlId attack) {
    return (FilterEnvelope){mod_envelope_read(order, amount, attack, (Adsr){0.005, 0.14, 0, 0.1}),
                            (float)control_value(order->controls, CONTROL_FANCHOR),
                            log2f((float)(HERTZ_MIN / order->rate))};
}

static float octaves_at(const Tone *tone, TonePart hertz, const NoteBlock *block) {
    return log2f(MAX_OF(tone->of[hertz], 1) / (float)block->batch->rate);
}

// An amount below 0 turns the envelope upside down within the same range, as Strudel has it.
void filter_envelope_draw(ControlCurve *restrict octaves, const FilterEnvelope *envelope,
                          TonePart hertz, TonePart amount, const NoteBlock *block) {
    float now = octaves_at(block->tone, hertz, block), anchor = envelope->anchor;
    Ramp base = ramp_between(
        now, block->active->gliding ? octaves_at(block->next_tone, hertz, block) : now);
    Ramp range = envelope->shape.used ? block_ramp(block, amount) : (Ramp){0};
    mod_envelope_draw(octaves, &envelope->shape, block);
    float lowest = envelope->lowest;
    EACH_POINT(point) {
        float size = ramp_point(range, point), below = MIN_OF(size, 0);
        float at =
            ramp_point(base, point) + size * octaves->at[point] - below - fabsf(size) * anchor;
        octaves->at[point] = MAX_OF(at, lowest);
    }
}
