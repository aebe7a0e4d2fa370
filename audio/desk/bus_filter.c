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

void bus_filter_run(BusFilter *filters, size_t index, const EffectBlock *block, Row sides[2],
                    BusFilterShape (*shape)(size_t index, const float *controls, double rate)) {
    BusFilterShape oldest = shape(index, block->oldest, block->rate);
    BusFilterShape older = shape(index, block->older, block->rate);
    BusFilterShape newest = shape(index, block->newest, block->rate);
    BusFilter *filter = &filters[index];
    if (is_dry(oldest) && is_dry(older) && is_dry(newest)) {
        *filter = (BusFilter){0};
        return;
    }
    BusFilter state = *filter;
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        float pitch = effect_glide(oldest.pitch, older.pitch, newest.pitch, n);
        float damping = effect_glide(oldest.damping, older.damping, newest.damping, n);
        float dry = effect_glide(oldest.dry, older.dry, newest.dry, n);
        float band_share = effect_glide(oldest.band, older.band, newest.band, n);
        float low_share = effect_glide(oldest.low, older.low, newest.low, n);
        float keep = 1 / (1 + pitch * (pitch + damping)), cross = pitch * keep;
        for (size_t side = 0; side < 2; side++) {
            float in = sides[side].at[n];
            float band = keep * state.band[side] + cross * (in - state.low[side]);
            float low = state.low[side] + pitch * band;
            state.band[side] = 2 * band - state.band[side];
            state.low[side] = 2 * low - state.low[side];
            sides[side].at[n] = dry * in + band_share * band + low_share * low;
        }
    }
    *filter = state;
}
