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

static double ramp_at(Ramp ramp, double n) {
    return ramp.start + ramp.slope * n;
}

static double read_at(const float *frames, size_t channels, double position) {
    ptrdiff_t whole = (ptrdiff_t)position, stride = (ptrdiff_t)channels;
    const float *y = frames + whole * stride;
    return cubic(y[-stride], y[0], y[stride], y[2 * stride], position - (double)whole);
}

static void scalar_read(const SampleRead *reading, size_t channels, Row *rows, size_t first,
                        size_t count) {
    for (size_t n = 0; n < count; n++) {
        double position = reading->offset + (double)n * (reading->step + (double)n * reading->bend);
        for (size_t i = 0; i < channels; i++)
            rows[i].at[first + n] = (float)read_at(reading->frames + i, channels, position);
    }
}

static void scalar_gather(const float *frames, size_t channels, const int32_t *wholes,
                          const Row *fractions, Row *rows) {
    for (size_t i = 0; i < channels; i++)
        EACH_FRAME(n)
    rows[i].at[n] = (float)read_at(frames + i, channels, (double)wholes[n] + fractions->at[n]);
}

static void scalar_lookup(Row *out, const Row *turns, Cycles cycles, const Row *positions) {
    size_t stride = cycles.size + CYCLE_GUARD_FRAMES;
    EACH_FRAME(n) {
        double at = ((double)turns->at[n] - floorf(turns->at[n])) * cycles.size;
        double cycle = positions ? fmax(0, fmin(positions->at[n], 1)) * (cycles.count - 1) : 0;
        double below = read_at(cycles.frames + (size_t)cycle * stride, 1, at);
        double above = read_at(cycles.frames + (size_t)ceil(cycle) * stride, 1, at);
        out->at[n] = (float)(below + (above - below) * (cycle - floor(cycle)));
    }
}

static void scalar_sine(float *out, const float *turns, size_t count, float size) {
    for (size_t n = 0; n < count; n++)
        out[n] = (float)(size * sin(2 * M_PI * turns[n]));
}

static void scalar_exp2(float *out, const float *powers, size_t count) {
    for (size_t n = 0; n < count; n++)
        out[n] = exp2f(powers[n]);
}

static double between(double from, double to, int n) {
    return from + (to - from) * (n % STEP_FRAMES) / STEP_FRAMES;
}

static void scalar_draw(Row *out, const ControlCurve *curve) {
    EACH_FRAME(n)
    out->at[n] = (float)between(curve->at[n / STEP_FRAMES], curve->at[n / STEP_FRAMES + 1], n);
}

static void scalar_integrate(Row *out, const ControlCurve *curve) {
    double area = 0;
    EACH_FRAME(n) {
        double from = curve->at[n / STEP_FRAMES], to = curve->at[n / STEP_FRAMES + 1];
        out->at[n] = (float)area;
        area += between(from, to, n) + (to - from) / (2 * STEP_FRAMES);
    }
    out->at[BLOCK_FRAMES] = (float)area;
}

static void scalar_affine(Row *out, const Row *in, Ramp by) {
    EACH_FRAME(n) out->at[n] = (float)ramp_at(by, in->at[n]);
}

static void scalar_add_edges(float *differences, const float *times, size_t count, float height,
                             const EdgeTable *table) {
    for (size_t i = 0; i < count; i++) {
        double frame, row, late = modf(modf(times[i] + 0.5, &frame) * EDGE_PHASES, &row);
        const float *before = table->taps[(size_t)row], *after = table->taps[(size_t)row + 1];
        for (size_t k = 0; k < EDGE_TAPS; k++)
            differences[(size_t)frame + 1 + k] +=
                (float)(height * (before[k] + (after[k] - before[k]) * late));
    }
}

static void scalar_accumulate(Row *out, const float *differences, float level) {
    double sum = level;
    EACH_FRAME(n) out->at[n] = (float)(sum += differences[n]);
}

static void scalar_convolve(float *out, const float *in, const float taps[FIR_TAPS]) {
    EACH_FRAME(n) {
        double sum = 0;
        for (int k = 0; k < FIR_TAPS; k++)
            sum += (double)taps[k] * in[n + k];
        out[n] = (float)sum;
    }
}

static float filter_step(const double c[FILTER_COEFFICIENTS], double *band, double *low,
                         double in) {
    double error = in - *low;
    double out =
        c[FILTER_OUT_ERROR] * error + c[FILTER_OUT_BAND] * *band + c[FILTER_OUT_LOW] * *low;
    *low += c[FILTER_CROSS] * *band + c[FILTER_DRIVE] * error;
    *band = c[FILTER_KEEP] * *band + c[FILTER_CROSS] * error;
    return (float)out;
}

static void filter_row(const FilterJob *job, bool sweeping) {
    StateVariableFilter *filter = job->filter;
    double band = filter->terms[FILTER_BAND], low = filter->terms[FILTER_LOW];
    EACH_FRAME(n) {
        double c[FILTER_COEFFICIENTS];
        for (size_t i = 0; i < FILTER_COEFFICIENTS; i++)
            c[i] = filter->terms[i] + (sweeping ? (double)filter->slopes[i] * n : 0);
        job->row->at[n] = filter_step(c, &band, &low, job->row->at[n]);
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

static double half_angle_at(const FilterMotion *motion, int point) {
    return M_PI * exp2((double)fmaxf(CUTOFF_OCTAVES_MIN,
                                     fminf(motion->octaves.at[point], CUTOFF_OCTAVES_MAX)));
}

static void moving_design(const FilterMotion *motion, int point, double c[FILTER_COEFFICIENTS]) {
    double angle = half_angle_at(motion, point), g = tan(angle);
    double damping =
        2 * tan(angle * ramp_at(motion->resonance, point * STEP_FRAMES)) / sin(2 * angle);
    double a = 1 / (1 + g * (g + damping));
    double band = damping * ramp_at(motion->gain, point * STEP_FRAMES);
    c[FILTER_KEEP] = 2 * a - 1;
    c[FILTER_CROSS] = 2 * a * g;
    c[FILTER_DRIVE] = 2 * a * g * g;
    c[FILTER_OUT_ERROR] = motion->dry + a * g * (band + motion->low * g);
    c[FILTER_OUT_BAND] = a * (band + motion->low * g);
    c[FILTER_OUT_LOW] = motion->dry + motion->low;
}

static void scalar_moving_filter(const MovingFilterJob *jobs, size_t count) {
    for (const MovingFilterJob *job = jobs; job < jobs + count; job++) {
        double state[2] = {job->state[0], job->state[1]};
        double from[FILTER_COEFFICIENTS], to[FILTER_COEFFICIENTS], c[FILTER_COEFFICIENTS];
        EACH_FRAME(n) {
            if (n % STEP_FRAMES == 0) {
                moving_design(job->motion, n / STEP_FRAMES, from);
                moving_design(job->motion, n / STEP_FRAMES + 1, to);
            }
            for (size_t i = 0; i < FILTER_COEFFICIENTS; i++)
                c[i] = between(from[i], to[i], n);
            job->row->at[n] = filter_step(c, &state[0], &state[1], job->row->at[n]);
        }
        job->state[0] = (float)state[0];
        job->state[1] = (float)state[1];
    }
}

static double pole_gain_at(const FilterMotion *motion, int point) {
    double g = tan(half_angle_at(motion, point));
    return g / (1 + g);
}

// Four one-pole low-passes in a loop that is solved with no delay in it.
static void ladder_step(const MovingFilterJob *job, int step, double poles[LADDER_POLES]) {
    const FilterMotion *motion = job->motion;
    double from = pole_gain_at(motion, step), to = pole_gain_at(motion, step + 1);
    double middle = (from + to) / 2, frame = (step + 0.5) * STEP_FRAMES;
    double feedback = ramp_at(motion->resonance, frame), knee = 1.5 * motion->ceiling;
    for (int n = step * STEP_FRAMES; n < (step + 1) * STEP_FRAMES; n++) {
        double g = between(from, to, n), stored = 0;
        for (size_t i = 0; i < LADDER_POLES; i++)
            stored = stored * g + poles[i];
        double x =
            (ramp_at(motion->gain, frame) * job->row->at[n] - feedback * (1 - middle) * stored) /
            (1 + feedback * pow(middle, LADDER_POLES));
        x = fmax(-knee, fmin(x, knee));
        x -= x * x * x / (3 * knee * knee);
        for (size_t i = 0; i < LADDER_POLES; i++) {
            x = poles[i] + g * (x - poles[i]);
            poles[i] = 2 * x - poles[i];
        }
        job->row->at[n] = (float)x;
    }
}

static void scalar_ladder(const MovingFilterJob *jobs, size_t count) {
    for (const MovingFilterJob *job = jobs; job < jobs + count; job++) {
        double poles[LADDER_POLES];
        for (size_t i = 0; i < LADDER_POLES; i++)
            poles[i] = job->state[i];
        for (int step = 0; step < BLOCK_STEPS; step++)
            ladder_step(job, step, poles);
        for (size_t i = 0; i < LADDER_POLES; i++)
            job->state[i] = (float)poles[i];
    }
}

static void scalar_shape(Row *row, Ramp amount) {
    EACH_FRAME(n) {
        double x = row->at[n], k = ramp_at(amount, n);
        row->at[n] = (float)((1.0 + k) * x / (1 + k * fabs(x)));
    }
}

static void scalar_crush(Row *row, float step) {
    EACH_FRAME(n) row->at[n] = (float)(nearbyint((double)row->at[n] / step) * step);
}

static void scalar_scale(Row *out, const Row *in, Ramp gain) {
    EACH_FRAME(n) out->at[n] = (float)(in->at[n] * ramp_at(gain, n));
}

static void scalar_multiply(Row *row, const Row *by) {
    EACH_FRAME(n) row->at[n] *= by->at[n];
}

static void scalar_multiply_add(Row *out, const Row *a, const Row *b, const Row *c) {
    EACH_FRAME(n) out->at[n] = (float)((double)a->at[n] * b->at[n] + c->at[n]);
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
    .gather = scalar_gather,
    .lookup = scalar_lookup,
    .sine = scalar_sine,
    .exp2 = scalar_exp2,
    .draw = scalar_draw,
    .integrate = scalar_integrate,
    .affine = scalar_affine,
    .add_edges = scalar_add_edges,
    .accumulate = scalar_accumulate,
    .convolve = scalar_convolve,
    .moving_filter = scalar_moving_filter,
    .ladder = scalar_ladder,
    .filter = scalar_filter,
    .sweep = scalar_sweep,
    .shape = scalar_shape,
    .crush = scalar_crush,
    .scale = scalar_scale,
    .multiply = scalar_multiply,
    .multiply_add = scalar_multiply_add,
    .modulate = scalar_modulate,
    .add = scalar_add,
    .mix = scalar_mix,
    .mix_two = scalar_mix_two,
};
