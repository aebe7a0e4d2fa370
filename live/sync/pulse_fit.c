#include "live/sync/pulse_fit.h"

#include <math.h>
#include <string.h>

enum { PULSES_LEAST = 4, JITTER_PULSES = 96 };
// What is assumed until it has been measured, and the least that is ever assumed.
#define JITTER_USUAL 0.001
#define JITTER_LEAST 0.0001
// Standard errors beyond which a difference is not chance.
#define SIGNIFICANT 5.0

bool pulse_fit_is_ready(const PulseFit *fit) {
    return fit->count >= PULSES_LEAST;
}

static double jitter_of(const PulseFit *fit) {
    const double usual_weight = 2;
    return fmax(JITTER_LEAST, sqrt((fit->jitter_sum + usual_weight * JITTER_USUAL * JITTER_USUAL) /
                                   (fit->jitter_count + usual_weight)));
}

// By second differences, which no steady tempo affects. One wild pulse counts for little.
static void measure_jitter(PulseFit *fit) {
    const double *last = fit->times + fit->count - 1;
    double bend = fmin(fabs(last[0] - 2 * last[-1] + last[-2]) / sqrt(6), 3 * jitter_of(fit));
    double kept = 1 - 1.0 / JITTER_PULSES;
    fit->jitter_sum = kept * fit->jitter_sum + bend * bend;
    fit->jitter_count = kept * fit->jitter_count + 1;
}

static PulseLine line_through_latest(const PulseFit *fit, size_t count) {
    const double *times = fit->times + fit->count - count;
    double n = (double)count, middle = (n - 1) / 2, spread = n * (n * n - 1) / 12;
    double sum = 0, moment = 0, jitter = jitter_of(fit);
    for (size_t i = 0; i < count; i++) {
        sum += times[i] - times[0];
        moment += ((double)i - middle) * (times[i] - times[0]);
    }
    return (PulseLine){times[0] + sum / n + middle * moment / spread, moment / spread,
                       jitter * sqrt(1 / n + middle * middle / spread), jitter / sqrt(spread)};
}

static void keep_latest(PulseFit *fit, size_t count) {
    memmove(fit->times, fit->times + fit->count - count, count * sizeof *fit->times);
    fit->count = count;
}

// If the latest pulses alone tell another story, the tempo has moved, and the older ones go.
static void refit(PulseFit *fit) {
    if (fit->count > PULSES_FITTED_MAX)
        keep_latest(fit, PULSES_FITTED_MAX);
    fit->line = line_through_latest(fit, fit->count);
    for (size_t count = 8; count < fit->count; count *= 2) {
        PulseLine recent = line_through_latest(fit, count);
        if (fabs(recent.time - fit->line.time) > SIGNIFICANT * recent.time_error) {
            keep_latest(fit, count / 2);
            fit->line = line_through_latest(fit, fit->count);
        }
    }
}

// After a stall, the pulses that were held up come all at once.
static bool doubted_are_evenly_spaced(const PulseFit *fit) {
    const double *times = fit->times + fit->count - fit->doubted;
    double mean = (times[fit->doubted - 1] - times[0]) / (double)(fit->doubted - 1);
    for (size_t i = 1; i < fit->doubted; i++)
        if (fabs(times[i] - times[i - 1] - mean) > mean / 2)
            return false;
    return mean > fit->line.period / 8;
}

// Puts the oldest of the doubted pulses where the line says that it was.
static void overrule_one(PulseFit *fit) {
    fit->doubted--;
    fit->times[fit->count - 1 - fit->doubted] =
        fit->line.time - (double)fit->doubted * fit->line.period;
}

void pulse_fit_add(PulseFit *fit, double time) {
    bool had_line = pulse_fit_is_ready(fit);
    if (fit->count == sizeof fit->times / sizeof *fit->times)
        keep_latest(fit, fit->count - 1);
    fit->times[fit->count++] = time;
    if (fit->count >= 3)
        measure_jitter(fit);
    fit->line.time += fit->line.period;
    double error = hypot(jitter_of(fit), fit->line.time_error +
                                             (double)(fit->doubted + 1) * fit->line.period_error);
    if (had_line && fabs(time - fit->line.time) > (SIGNIFICANT - 1) * error) {
        if (++fit->doubted < PULSES_DOUBTED_MAX)
            return;
        if (!doubted_are_evenly_spaced(fit)) {
            overrule_one(fit);
            return;
        }
        keep_latest(fit, fit->doubted);
        fit->doubted = 0;
    } else if (fit->doubted > 0) {
        for (fit->doubted++; fit->doubted > 1;)
            overrule_one(fit);
        fit->doubted = 0;
    }
    if (pulse_fit_is_ready(fit))
        refit(fit);
}
