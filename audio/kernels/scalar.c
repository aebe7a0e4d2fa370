// The kernels as their definitions say, a frame at a time and in double precision.
#include "audio/kernels/kernel_sets.h"

#include <math.h>

#define EACH_FRAME(n) for (int n = 0; n < BLOCK_FRAMES; n++)

static double cubic(double a, double b, double c, double d, double x) {
    double linear = (c - a) / 2;
    double square = a - 2.5 * b + 2 * c - d / 2;
    double cube = (d - a) / 2 + 1.5 * (b - c);
    return ((cube * x + square) * x + linear) * x + b;
}

static void scalar_read(const SampleRead *reading, size_t channels, Row *rows, size_t first,
                        size_t count) {
    ptrdiff_t stride = (ptrdiff_t)channels;
    for (size_t n = 0; n < count; n++) {
        double position = reading->offset + (double)n * (reading->step + (double)n * reading->bend);
        ptrdiff_t whole = (ptrdiff_t)position;
        for (ptrdiff_t channel = 0; channel < stride; channel++) {
            const float *y = reading->frames + whole * stride + channel;
            rows[channel].at[first + n] =
                (float)cubic(y[-stride], y[0], y[stride], y[2 * stride], position - (double)whole);
        }
    }
}

static void filter_row(const FilterJob *job, bool sweeping) {
    StateVariableFilter *filter = job->filter;
    double band = filter->terms[FILTER_BAND], low = filter->terms[FILTER_LOW];
    EACH_FRAME(n) {
        double c[FILTER_COEFFICIENTS];
        for (size_t i = 0; i < FILTER_COEFFICIENTS; i++)
            c[i] = filter->terms[i] + (sweeping ? (double)filter->slopes[i] * n : 0);
        double error = job->row->at[n] - low;
        job->row->at[n] = (float)(c[FILTER_OUT_ERROR] * error + c[FILTER_OUT_BAND] * band +
                                  c[FILTER_OUT_LOW] * low);
        low += c[FILTER_CROSS] * band + c[FILTER_DRIVE] * error;
        band = c[FILTER_KEEP] * band + c[FILTER_CROSS] * error;
    }
    filter->terms[FILTER_BAND] = (float)band;
    filter->terms[FILTER_LOW] = (float)low;
}

static void scalar_filter(const FilterJob *jobs, size_t count) {
    for (size_t i = 0; i < count; i++)
        filter_row(&jobs[i], false);
}

static void scalar_sweep(const FilterJob *jobs, size_t count) {
    for (size_t i = 0; i < count; i++)
        filter_row(&jobs[i], true);
}

static void scalar_shape(Row *row, float k) {
    EACH_FRAME(n) {
        double x = row->at[n];
        row->at[n] = (float)((1.0 + k) * x / (1 + k * fabs(x)));
    }
}

static void scalar_crush(Row *row, float step) {
    EACH_FRAME(n) row->at[n] = (float)(nearbyint((double)row->at[n] / step) * step);
}

static double ramp_at(Ramp ramp, int n) {
    return ramp.start + (double)ramp.slope * n;
}

static void scalar_scale(Row *out, const Row *in, Ramp gain) {
    EACH_FRAME(n) out->at[n] = (float)(in->at[n] * ramp_at(gain, n));
}

static void scalar_multiply(Row *row, const Row *by) {
    EACH_FRAME(n) row->at[n] *= by->at[n];
}

static void scalar_modulate(Row *row, Sinusoid by) {
    EACH_FRAME(n) row->at[n] *= (float)(by.offset + by.size * cos(by.phase + n * by.step));
}

static void scalar_add(Row *sum, const Row *row) {
    EACH_FRAME(n) sum->at[n] += row->at[n];
}

static void scalar_mix(Row bus[2], const Row *rows, size_t row_count, const Ramp gains[2]) {
    EACH_FRAME(n) {
        bus[0].at[n] += (float)(rows[0].at[n] * ramp_at(gains[0], n));
        bus[1].at[n] += (float)(rows[row_count - 1].at[n] * ramp_at(gains[1], n));
    }
}

static void scalar_mix_two(Row bus[2], const Row *const rows[2], const Ramp gains[4]) {
    scalar_mix(bus, rows[0], 1, gains);
    scalar_mix(bus, rows[1], 1, gains + 2);
}

const Kernels scalar_kernels = {
    .name = "scalar",
    .read = scalar_read,
    .filter = scalar_filter,
    .sweep = scalar_sweep,
    .shape = scalar_shape,
    .crush = scalar_crush,
    .scale = scalar_scale,
    .multiply = scalar_multiply,
    .modulate = scalar_modulate,
    .add = scalar_add,
    .mix = scalar_mix,
    .mix_two = scalar_mix_two,
};
