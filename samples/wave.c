#include "samples/wave.h"

#include <complex.h>
#include <math.h>

// A layer is followed down by this many decays, to −90 dB.
static const double DECAYS_FOLLOWED = 1.5;
// About how long the ear sums a short sound's energy.
static const double LOUDNESS_SECONDS = 0.08;
static const double FADED_SHARE = 0.25;

// Partials are made this many frames at a time, so every wave is a multiple of it.
enum { STRIDE = 16, LANES = 4 };
typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

Wave wave_new(double seconds) {
    size_t count = ((size_t)(seconds * WAVE_RATE) / STRIDE + 1) * STRIDE;
    return (Wave){.frames = NEW(float, count), .count = count, .channels = 1, .rate = WAVE_RATE};
}

Wave wave_loop_new(size_t count, size_t channels, double rate) {
    return (Wave){NEW(float, count *channels), count, channels, rate, .loops = true};
}

static size_t frames_within(const Wave *wave, double seconds) {
    return MIN_OF(wave->count, (size_t)(seconds * wave->rate));
}

static double fall_per_frame(const Wave *wave, double decay) {
    return pow(1e-3, 1 / (decay * wave->rate));
}

void wave_add_partial(Wave *wave, double hertz, double level, double decay, double phase) {
    double complex turn = fall_per_frame(wave, decay) * cexp(I * 2 * M_PI * hertz / wave->rate);
    double complex point = level * cexp(I * phase), stride = 1;
    Lanes real[STRIDE / LANES], imaginary[STRIDE / LANES];
    for (size_t i = 0; i < STRIDE; i++) {
        real[i / LANES][i % LANES] = (float)creal(point * stride);
        imaginary[i / LANES][i % LANES] = (float)cimag(point * stride);
        stride *= turn;
    }
    float cosine = (float)creal(stride), sine = (float)cimag(stride);
    size_t end = frames_within(wave, DECAYS_FOLLOWED * decay);
    for (size_t frame = 0; frame < end; frame += STRIDE) {
        Lanes *out = (Lanes *)(wave->frames + frame);
#pragma GCC unroll 4
        for (size_t i = 0; i < STRIDE / LANES; i++) {
            out[i] += imaginary[i];
            Lanes turned = real[i] * cosine - imaginary[i] * sine;
            imaginary[i] = real[i] * sine + imaginary[i] * cosine;
            real[i] = turned;
        }
    }
}

// Two poles.
typedef struct {
    double outer, middle, back1, back2;
    double in1, in2, out1, out2;
} Filter;

typedef enum { LOW_PASS = 1, HIGH_PASS = -1 } Pass;

static Filter filter_new(const Wave *wave, Pass pass, double hertz, double q) {
    double angle = 2 * M_PI * hertz / wave->rate, width = sin(angle) / (2 * q);
    double outer = (1 - (double)pass * cos(angle)) / 2 / (1 + width);
    return (Filter){.outer = outer,
                    .middle = 2 * pass * outer,
                    .back1 = 2 * cos(angle) / (1 + width),
                    .back2 = (width - 1) / (1 + width)};
}

static inline double filter_next(Filter *filter, double in) {
    const double against_denormals = 1e-25;
    double out = filter->outer * (in + filter->in2) + filter->middle * filter->in1 +
                 against_denormals + filter->back2 * filter->out2 + filter->back1 * filter->out1;
    filter->in2 = filter->in1;
    filter->in1 = in;
    filter->out2 = filter->out1;
    filter->out1 = out;
    return out;
}

static void filter_wave(Wave *wave, Filter filter) {
    for (size_t i = 0; i < wave->count; i++)
        wave->frames[i] = (float)filter_next(&filter, wave->frames[i]);
}

void wave_high_pass(Wave *wave, double hertz, double q) {
    filter_wave(wave, filter_new(wave, HIGH_PASS, hertz, q));
}

void wave_low_pass(Wave *wave, double hertz, double q) {
    filter_wave(wave, filter_new(wave, LOW_PASS, hertz, q));
}

void wave_add_noise(Wave *wave, NoiseBurst burst, uint64_t *seed) {
    if (burst.level == 0)
        return;
    Filter low = filter_new(wave, HIGH_PASS, burst.low, 0.8);
    Filter high = filter_new(wave, LOW_PASS, burst.high, 0.8);
    // A narrow band is made as strong as a wide one.
    double level = burst.level * sqrt(wave->rate / 2 / (burst.high - burst.low));
    double fall = fall_per_frame(wave, burst.decay), risen = 0;
    double rise = 1 / (1 + burst.attack * wave->rate);
    size_t end = frames_within(wave, burst.start + DECAYS_FOLLOWED * burst.decay);
    for (size_t i = frames_within(wave, burst.start); i < end; i++) {
        risen = MIN_OF(risen + rise, 1);
        double noise = filter_next(&high, filter_next(&low, wave_random(seed)));
        wave->frames[i] += (float)(noise * level * risen);
        level *= fall;
    }
}

static float peak_of(const Wave *wave) {
    float peak = 0;
    for (size_t i = 0; i < wave->count * wave->channels; i++)
        peak = MAX_OF(peak, fabsf(wave->frames[i]));
    return peak;
}

void wave_saturate(Wave *wave, double drive) {
    float gain = (float)drive / peak_of(wave);
    for (size_t i = 0; i < wave->count; i++) {
        float driven = wave->frames[i] * gain;
        wave->frames[i] = driven / sqrtf(1 + driven * driven);
    }
}

// From 0 to 1, flat at both ends.
static float smooth_step(size_t done, size_t total) {
    float share = (float)done / (float)total;
    return share * share * (3 - 2 * share);
}

void wave_fade_in(Wave *wave, double seconds) {
    size_t count = frames_within(wave, seconds);
    for (size_t i = 0; i < count; i++)
        wave->frames[i] *= smooth_step(i, count);
}

static double loudest_rms(const Wave *wave) {
    size_t total = wave->count * wave->channels;
    size_t window = wave->loops ? total : (size_t)(LOUDNESS_SECONDS * wave->rate);
    double energy = 0, most = 0;
    for (size_t i = 0; i < total; i++) {
        double leaving = i >= window ? wave->frames[i - window] : 0;
        energy += (double)wave->frames[i] * wave->frames[i] - leaving * leaving;
        most = MAX_OF(most, energy);
    }
    return sqrt(most / (double)window);
}

static void round_off_ends(Wave *wave) {
    size_t rise = frames_within(wave, 0.0002), fall = frames_within(wave, 0.005);
    for (size_t i = 0; i < fall * wave->channels; i++) {
        size_t frame = i / wave->channels;
        wave->frames[i] *= smooth_step(MIN_OF(frame, rise), rise);
        wave->frames[wave->count * wave->channels - 1 - i] *= smooth_step(frame, fall);
    }
}

void wave_finish(Wave *wave, double decibels) {
    if (wave->timed) {
        round_off_ends(wave);
    } else if (!wave->loops) {
        wave_high_pass(wave, 16, 0.6);
        wave_fade_in(wave, 0.0002);
        size_t faded = (size_t)(FADED_SHARE * (double)wave->count);
        for (size_t i = 0; i < faded; i++)
            wave->frames[wave->count - 1 - i] *= smooth_step(i, faded);
    }
    float gain = (float)fmin(pow(10, decibels / 20) / loudest_rms(wave), 0.99 / peak_of(wave));
    for (size_t i = 0; i < wave->count * wave->channels; i++)
        wave->frames[i] *= gain;
}
