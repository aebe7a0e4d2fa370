// Filters whose cutoffs follow a curve. The lanes are voices, and the coefficients are worked out
// for all of them at once, at every step.
#pragma once
#include "audio/kernels/vector_filter.h"

#include <math.h>

// LANES jobs side by side.
typedef struct {
    Vector half_angles[CURVE_POINTS + 3];
    struct {
        Vector resonance, resonance_slope, gain, gain_slope, dry, low, ceiling, unused;
    } given;
    Vector state[4];
    float *states[LANES], *rows[LANES];
} MovingGroup;

// Spare lanes repeat the last job, and so store just what it does.
INLINE void moving_load(MovingGroup *group, const MovingFilterJob *jobs, size_t count) {
    const float *motions[LANES];
    for (size_t i = 0; i < LANES; i++) {
        const MovingFilterJob *job = &jobs[i < count ? i : count - 1];
        group->states[i] = job->state;
        group->rows[i] = job->row->at;
        motions[i] = (const float *)job->motion;
    }
    for (ptrdiff_t point = 0; point < CURVE_POINTS; point += 4)
        load_columns(group->half_angles + point, motions, point);
    for (size_t point = 0; point < CURVE_POINTS; point++)
        group->half_angles[point] =
            (float)M_PI * power_of_two(clamped(group->half_angles[point], SPLAT(CUTOFF_OCTAVES_MIN),
                                               SPLAT(CUTOFF_OCTAVES_MAX)));
    load_columns((Vector *)&group->given, motions, CURVE_FLOATS);
    load_columns((Vector *)&group->given + 4, motions, CURVE_FLOATS + 4);
    load_columns(group->state, (const float *const *)group->states, 0);
}

// The tangent is `sine` over `cosine`, by a Padé approximant.
typedef struct {
    Vector sine, cosine;
} Tangent;

INLINE Tangent tangent_of(Vector x) {
    const float odd[] = {1, -105, 945}, even[] = {15, -420, 945};
    return (Tangent){x * polynomial(x * x, odd, 3), polynomial(x * x, even, 3)};
}

// As design() in voices/filter.c.
INLINE void moving_design(const MovingGroup *group, size_t point,
                          Vector terms[FILTER_COEFFICIENTS]) {
    Vector angle = group->half_angles[point], frame = SPLAT(point * STEP_FRAMES);
    Tangent whole = tangent_of(angle);
    Tangent width = tangent_of(
        angle * multiply_add(frame, group->given.resonance_slope, group->given.resonance));
    Vector g = whole.sine / whole.cosine, lift = multiply_add(g, g, SPLAT(1));
    Vector damping = width.sine * lift / (width.cosine * g);
    Vector a = 1 / multiply_add(g, damping, lift);
    Vector band = damping * multiply_add(frame, group->given.gain_slope, group->given.gain);
    terms[FILTER_KEEP] = 2 * a - 1;
    terms[FILTER_CROSS] = 2 * a * g;
    terms[FILTER_DRIVE] = terms[FILTER_CROSS] * g;
    terms[FILTER_OUT_BAND] = a * multiply_add(group->given.low, g, band);
    terms[FILTER_OUT_ERROR] = multiply_add(terms[FILTER_OUT_BAND], g, group->given.dry);
    terms[FILTER_OUT_LOW] = group->given.dry + group->given.low;
}

static void vector_moving_filter(const MovingFilterJob *jobs, size_t count) {
    for (size_t done = 0; done < count; done += LANES) {
        MovingGroup group;
        moving_load(&group, jobs + done, count - done);
        Vector terms[FILTER_COEFFICIENTS], slopes[FILTER_COEFFICIENTS];
        Vector band = group.state[0], low = group.state[1],
               designs[CURVE_POINTS][FILTER_COEFFICIENTS];
        for (size_t point = 0; point < CURVE_POINTS; point++)
            moving_design(&group, point, designs[point]);
        for (ptrdiff_t step = 0; step < BLOCK_STEPS; step++) {
            UNROLLED for (size_t c = 0; c < FILTER_COEFFICIENTS; c++) {
                terms[c] = designs[step][c];
                slopes[c] = (designs[step + 1][c] - terms[c]) / STEP_FRAMES;
            }
            for (ptrdiff_t n = step * STEP_FRAMES; n < (step + 1) * STEP_FRAMES; n += 4) {
                Vector frames[4];
                load_columns(frames, (const float *const *)group.rows, n);
                UNROLLED for (size_t k = 0; k < 4; k++) {
                    frames[k] = filter_frame(terms, &band, &low, frames[k], true);
                    UNROLLED for (size_t c = 0; c < FILTER_OUT_LOW; c++) terms[c] += slopes[c];
                }
                store_columns(frames, group.rows, n);
            }
        }
        group.state[0] = band;
        group.state[1] = low;
        store_columns(group.state, group.states, 0);
    }
}

// What a ladder holds still for one step: all but the poles' gain, which moves by `slope`.
typedef struct {
    Vector gain, slope, in, back;
} LadderStep;

typedef struct {
    LadderStep steps[BLOCK_STEPS];
    Vector knee, negative_knee, cube;
} LadderPlan;

INLINE Vector pole_gain(Vector half_angle) {
    Tangent tangent = tangent_of(half_angle);
    return tangent.sine / (tangent.sine + tangent.cosine);
}

INLINE void ladder_plan(LadderPlan *plan, const MovingGroup *group) {
    Vector from = pole_gain(group->half_angles[0]);
    for (size_t step = 0; step < BLOCK_STEPS; step++) {
        Vector to = pole_gain(group->half_angles[step + 1]), middle = (from + to) / 2;
        Vector frame = SPLAT(((float)step + 0.5F) * STEP_FRAMES), square = middle * middle;
        Vector feedback = multiply_add(frame, group->given.resonance_slope, group->given.resonance);
        Vector solved = 1 / multiply_add(feedback, square * square, SPLAT(1));
        plan->steps[step] =
            (LadderStep){from, (to - from) / STEP_FRAMES,
                         solved * multiply_add(frame, group->given.gain_slope, group->given.gain),
                         solved * feedback * (middle - 1)};
        from = to;
    }
    plan->knee = 1.5F * group->given.ceiling;
    plan->negative_knee = -plan->knee;
    plan->cube = -1 / (3 * plan->knee * plan->knee);
}

INLINE Vector ladder_frame(const LadderPlan *plan, const LadderStep *step, Vector gain,
                           Vector poles[LADDER_POLES], Vector in) {
    Vector stored = poles[0], keep = 1 - gain;
    UNROLLED for (size_t i = 1; i < LADDER_POLES; i++) stored =
        multiply_add(stored, gain, poles[i]);
    Vector x =
        clamped(multiply_add(step->back, stored, step->in * in), plan->negative_knee, plan->knee);
    x = multiply_add(x * x, x * plan->cube, x);
    UNROLLED for (size_t i = 0; i < LADDER_POLES; i++) {
        x = multiply_add(gain, x, keep * poles[i]);
        poles[i] = multiply_add(SPLAT(2), x, -poles[i]);
    }
    return x;
}

INLINE void ladder_groups(const MovingFilterJob *jobs, size_t count, size_t group_count) {
    MovingGroup groups[2];
    LadderPlan plans[2];
    Vector poles[2][LADDER_POLES], gain[2], frames[2][4];
    UNROLLED for (size_t g = 0; g < group_count; g++) {
        moving_load(&groups[g], jobs + g * LANES, count - g * LANES);
        ladder_plan(&plans[g], &groups[g]);
        UNROLLED for (size_t i = 0; i < LADDER_POLES; i++) poles[g][i] = groups[g].state[i];
    }
    for (ptrdiff_t step = 0; step < BLOCK_STEPS; step++) {
        UNROLLED for (size_t g = 0; g < group_count; g++) gain[g] = plans[g].steps[step].gain;
        for (ptrdiff_t n = step * STEP_FRAMES; n < (step + 1) * STEP_FRAMES; n += 4) {
            UNROLLED for (size_t g = 0; g < group_count; g++)
                load_columns(frames[g], (const float *const *)groups[g].rows, n);
            UNROLLED for (size_t k = 0; k < 4; k++) {
                UNROLLED for (size_t g = 0; g < group_count; g++) {
                    const LadderStep *now = &plans[g].steps[step];
                    frames[g][k] = ladder_frame(&plans[g], now, gain[g], poles[g], frames[g][k]);
                    gain[g] += now->slope;
                }
            }
            UNROLLED for (size_t g = 0; g < group_count; g++)
                store_columns(frames[g], groups[g].rows, n);
        }
    }
    UNROLLED for (size_t g = 0; g < group_count; g++) store_columns(poles[g], groups[g].states, 0);
}

// Two groups at a time, so that one works while the other waits for its last frame.
static void vector_ladder(const MovingFilterJob *jobs, size_t count) {
    size_t done = 0;
    for (; done + LANES < count; done += 2 * LANES)
        ladder_groups(jobs + done, count - done, 2);
    if (done < count)
        ladder_groups(jobs + done, count - done, 1);
}
