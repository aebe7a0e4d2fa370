#include "audio/desk/bus_filter.h"

#include <math.h>

float bus_filter_pitch(double hertz, double rate) {
    return (float)tan(M_PI * fmin(fmax(hertz, 20) / rate, 0.49));
}

BusFilterShape bus_low_pass(double hertz, double q, double wet, double rate) {
    return (BusFilterShape){bus_filter_pitch(hertz, rate), (float)(1 / q), (float)(1 - wet), 0,
                            (float)wet};
}

BusFilterShape bus_high_pass(double hertz, double q, double wet, double rate) {
    return (BusFilterShape){bus_filter_pitch(hertz, rate), (float)(1 / q), 1, (float)(-wet / q),
                            (float)-wet};
}

static bool is_dry(BusFilterShape shape) {
    return shape.dry == 1 && shape.band == 0 && shape.low == 0;
}

static bool are_equal(BusFilterShape a, BusFilterShape b) {
    return a.pitch == b.pitch && a.damping == b.damping && a.dry == b.dry && a.band == b.band &&
           a.low == b.low;
}

static inline void filter_frame(BusFilter *state, BusFilterShape shape, Row sides[2], size_t n) {
    float keep = 1 / (1 + shape.pitch * (shape.pitch + shape.damping));
    Lanes in = {sides[0].at[n], sides[1].at[n]};
    Lanes band = keep * state->band + shape.pitch * keep * (in - state->low);
    Lanes low = state->low + shape.pitch * band;
    state->low += 2 * shape.pitch * band;
    state->band = 2 * band - state->band;
    Lanes out = shape.dry * in + shape.band * band + shape.low * low;
    sides[0].at[n] = out[0];
    sides[1].at[n] = out[1];
}

void bus_filter_run(BusFilter *filters, size_t index, const EffectBlock *block, Row sides[2],
                    BusFilterShape (*shape)(size_t index, const float *controls, double rate)) {
    BusFilterShape oldest = shape(index, block->oldest, block->rate);
    BusFilterShape older = shape(index, block->older, block->rate);
    BusFilterShape newest = shape(index, block->newest, block->rate);
    BusFilter state = filters[index];
    if (is_dry(oldest) && is_dry(older) && is_dry(newest)) {
        state = (BusFilter){0};
    } else if (are_equal(oldest, older) && are_equal(older, newest)) {
        for (size_t n = 0; n < BLOCK_FRAMES; n++)
            filter_frame(&state, newest, sides, n);
    } else {
#define GLIDE(part) effect_glide(oldest.part, older.part, newest.part, n)
        for (size_t n = 0; n < BLOCK_FRAMES; n++)
            filter_frame(
                &state,
                (BusFilterShape){GLIDE(pitch), GLIDE(damping), GLIDE(dry), GLIDE(band), GLIDE(low)},
                sides, n);
#undef GLIDE
    }
    filters[index] = state;
}
