#include "io/render/mastering.h"

#include "audio/effects/limiter.h"
#include "audio/effects/true_peak.h"
#include "engine/base/memory.h"

#include <errno.h>
#include <math.h>

enum { STRETCH_FRAMES = 1 << 13, TRIALS_MAX = 16 };
#define LUFS_TOLERANCE 0.02
// Under the ceiling, for dither and for the peaks that a moving gain adds.
#define MARGIN_DECIBELS 0.05
// More limiting than this leaves nothing of the music.
#define LIMITING_DECIBELS_MAX 30.0

typedef struct {
    double gain, ceiling; // in decibels
} MasterTrial;

// Any stretch of time: outside the mix there is silence, or more of it if it loops.
static bool read_mix(const Mastering *mastering, int64_t first, float (*frames)[2], size_t count) {
    for (int64_t left = (int64_t)count, length = mastering->frames, taken; left > 0;
         left -= taken, first += taken, frames += taken) {
        int64_t at = mastering->loops ? (first % length + length) % length : first;
        taken = MIN_OF(left, at < 0 ? -at : at < length ? length - at : left);
        if (at < 0 || at >= length)
            memset(frames, 0, (size_t)taken * sizeof *frames);
        else if (fseeko(mastering->mix, at * (off_t)sizeof *frames, SEEK_SET) != 0 ||
                 fread(frames, sizeof *frames, (size_t)taken, mastering->mix) != (size_t)taken)
            return false;
    }
    return true;
}

typedef struct {
    Limiter *limiter;
    TruePeakFilter filter;
    float ahead[STRETCH_FRAMES + 2 * TRUE_PEAK_REACH][2], frames[STRETCH_FRAMES][2];
    float levels[STRETCH_FRAMES], gains[STRETCH_FRAMES];
} MasterPass;

// The limiter is given the true peaks as one side and a steady level as the other, and so what it
// does to that level is the gain that the mix needs.
static bool limit_stretch(const Mastering *mastering, MasterPass *pass, MasterTrial trial,
                          int64_t first) {
    const float steady = 0.5F;
    int64_t ahead = first + (int64_t)limiter_latency(pass->limiter) - TRUE_PEAK_REACH;
    if (!read_mix(mastering, ahead, pass->ahead, COUNT_OF(pass->ahead)) ||
        !read_mix(mastering, first, pass->frames, STRETCH_FRAMES))
        return false;
    true_peak_levels(&pass->filter, pass->ahead[TRUE_PEAK_REACH], STRETCH_FRAMES, pass->levels);
    float scale = LIMITER_CEILING * (float)pow(10, (trial.gain - trial.ceiling) / 20);
    for (size_t n = 0; n < STRETCH_FRAMES; n++) {
        pass->levels[n] *= scale;
        pass->gains[n] = steady;
    }
    limiter_process(pass->limiter, (float *[]){pass->levels, pass->gains}, STRETCH_FRAMES);
    float gain = (float)pow(10, trial.gain / 20) / steady;
    for (size_t n = 0; n < STRETCH_FRAMES; n++) {
        pass->frames[n][0] *= gain * pass->gains[n];
        pass->frames[n][1] *= gain * pass->gains[n];
    }
    return true;
}

static bool run_trial(const Mastering *mastering, MasterTrial trial, bool writes, Loudness *result,
                      Failure *failure) {
    LoudnessMeter *meter = loudness_meter_new(mastering->rate, failure);
    if (!meter)
        return false;
    MasterPass *pass = NEW(MasterPass, 1);
    pass->limiter = limiter_create((double)mastering->rate);
    pass->filter = true_peak_filter();
    bool fine = true;
    // It starts a second early, so that the limiter is where it would be had it always run.
    for (int64_t first = -(mastering->rate / STRETCH_FRAMES + 1) * STRETCH_FRAMES;
         fine && first < mastering->frames; first += STRETCH_FRAMES) {
        fine = limit_stretch(mastering, pass, trial, first) ||
               failure_set(failure, NOWHERE, "cannot read the mix back: %s", strerror(errno));
        size_t count = first < 0 ? 0 : (size_t)MIN_OF(mastering->frames - first, STRETCH_FRAMES);
        loudness_meter_add(meter, pass->frames[0], count);
        fine = fine && mastering->write(mastering->context, pass->frames[0], writes ? count : 0);
    }
    limiter_free(pass->limiter);
    free(pass);
    *result = loudness_meter_finish(meter);
    return fine;
}

bool master_mix(const Mastering *mastering, Loudness *result, Failure *failure) {
    if (!isfinite(result->lufs))
        return failure_set(failure, NOWHERE,
                           "the mix has no loudness to set: it is silent, or shorter than 0.4 s");
    MasterTrial trial = {mastering->lufs - result->lufs, mastering->ceiling - MARGIN_DECIBELS};
    double first_peak = result->true_peak;
    double gain_max = trial.gain + LIMITING_DECIBELS_MAX, last_gain = NAN, last_lufs = NAN;
    for (int trials = 0; trials < TRIALS_MAX; trials++) {
        if (!run_trial(mastering, trial, false, result, failure))
            return false;
        double short_by = mastering->lufs - result->lufs;
        double over = result->true_peak - (mastering->ceiling - MARGIN_DECIBELS / 2);
        if (fabs(short_by) <= LUFS_TOLERANCE && over <= 0) {
            bool written = run_trial(mastering, trial, true, result, failure);
            result->limited = fmax(first_peak + trial.gain - trial.ceiling, 0);
            return written;
        }
        if (!isfinite(short_by) || (trial.gain == gain_max && short_by > LUFS_TOLERANCE))
            break;
        // The harder it is limited, the less loudness each decibel buys.
        double slope = (result->lufs - last_lufs) / (trial.gain - last_gain);
        last_gain = trial.gain;
        last_lufs = result->lufs;
        trial.gain = fmin(trial.gain + short_by / fmax(fmin(slope, 1), 0.05), gain_max);
        trial.ceiling -= over > 0 ? over + MARGIN_DECIBELS / 2 : 0;
    }
    return failure_set(failure, NOWHERE,
                       "the mix cannot be brought to %g LUFS with its peaks under %g dBTP: it "
                       "reaches %.1f. Ask for less, or compress it",
                       mastering->lufs, mastering->ceiling, result->lufs);
}
