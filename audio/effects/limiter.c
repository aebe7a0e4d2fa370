// The gain that each frame needs is held for longer than the look-ahead, released slowly, and then
// averaged over the look-ahead, so that it has come all the way down when the peak comes out.
#include "audio/effects/limiter.h"

#include "audio/effects/lanes.h"
#include "engine/base/memory.h"

#include <math.h>

static const double LOOK_AHEAD_SECONDS = 0.002;
// Half a cycle of the lowest bass, so that the gain does not follow its waveform.
static const double HOLD_SECONDS = 0.02;
static const double RELEASE_SECONDS = 0.08;
// Reductions are whole numbers of these, so that their running sum comes back to exactly zero.
static const double REDUCTION_STEPS = 4294967296.0;
// A thousandth of a decibel.
static const double REDUCTION_NEGLIGIBLE = 1e-4;

typedef struct {
    float left, right;
    uint64_t reduction;
} Waiting;

struct Limiter {
    float *left, *right; // rings of `latency` frames, as is the next
    uint64_t *reductions;
    size_t latency, position;
    float peak, earlier_peak; // of this spell of `hold_frames`, and of the one before
    size_t hold_frames, held;
    double reduction, release;
    uint64_t reduction_sum; // over the ring; zero when the limiter is at rest
};

Limiter *limiter_create(double rate) {
    Limiter *limiter = NEW(Limiter, 1);
    limiter->latency = (size_t)MAX_OF(lround(LOOK_AHEAD_SECONDS * rate), 1);
    limiter->left = NEW(float, limiter->latency);
    limiter->right = NEW(float, limiter->latency);
    limiter->reductions = NEW(uint64_t, limiter->latency);
    limiter->hold_frames = (size_t)(HOLD_SECONDS * rate) + 2;
    limiter->release = exp(-1 / (RELEASE_SECONDS * rate));
    return limiter;
}

void limiter_free(Limiter *limiter) {
    if (!limiter)
        return;
    free(limiter->left);
    free(limiter->right);
    free(limiter->reductions);
    free(limiter);
}

size_t limiter_latency(const Limiter *limiter) {
    return limiter->latency;
}

static uint64_t next_reduction(Limiter *limiter, float level) {
    if (++limiter->held == limiter->hold_frames) {
        limiter->earlier_peak = limiter->peak;
        limiter->peak = 0;
        limiter->held = 0;
    }
    limiter->peak = MAX_OF(limiter->peak, level);
    double peak = MAX_OF(limiter->peak, limiter->earlier_peak);
    double needed = peak > LIMITER_CEILING ? 1 - LIMITER_CEILING / peak : 0;
    double released = limiter->reduction * limiter->release;
    limiter->reduction = released > MAX_OF(needed, REDUCTION_NEGLIGIBLE) ? released : needed;
    return (uint64_t)(int64_t)(limiter->reduction * REDUCTION_STEPS);
}

// The clamp only ever takes off a rounding error.
static float scaled(float level, double gain) {
    float result = (float)(level * gain);
    return result > LIMITER_CEILING ? LIMITER_CEILING : MAX_OF(result, -LIMITER_CEILING);
}

// Turns down the frame that is leaving, and works out what the one that is arriving needs.
static void reduce(Limiter *limiter, Waiting *arriving, Waiting *leaving) {
    arriving->left = isfinite(arriving->left) ? arriving->left : 0;
    arriving->right = isfinite(arriving->right) ? arriving->right : 0;
    double gain = 1 - (double)limiter->reduction_sum / (REDUCTION_STEPS * (double)limiter->latency);
    leaving->left = scaled(leaving->left, gain);
    leaving->right = scaled(leaving->right, gain);
    arriving->reduction =
        next_reduction(limiter, MAX_OF(fabsf(arriving->left), fabsf(arriving->right)));
    limiter->reduction_sum = limiter->reduction_sum + arriving->reduction - leaving->reduction;
}

static void process_frame(Limiter *limiter, float *left, float *right) {
    size_t place = limiter->position;
    Waiting arriving = {*left, *right, 0};
    Waiting leaving = {limiter->left[place], limiter->right[place], limiter->reductions[place]};
    bool fits = fabsf(*left) <= LIMITER_CEILING && fabsf(*right) <= LIMITER_CEILING;
    if (!fits || limiter->reduction_sum != 0)
        reduce(limiter, &arriving, &leaving);
    limiter->left[place] = arriving.left;
    limiter->right[place] = arriving.right;
    limiter->reductions[place] = arriving.reduction;
    *left = leaving.left;
    *right = leaving.right;
}

// At rest there is only the delay. Returns how many frames it passed before one did not fit.
static size_t pass_through(Limiter *limiter, float *left, float *right, size_t frames) {
    float *old_left = limiter->left + limiter->position,
          *old_right = limiter->right + limiter->position;
    size_t count = MIN_OF(frames, limiter->latency - limiter->position), i = 0;
    for (; i + LANES <= count; i += LANES) {
        Lanes new_left = LANES_AT(left + i), new_right = LANES_AT(right + i);
        if (!lanes_all((lanes_size(new_left) <= LIMITER_CEILING) &
                       (lanes_size(new_right) <= LIMITER_CEILING)))
            break;
        LANES_AT(left + i) = LANES_AT(old_left + i);
        LANES_AT(right + i) = LANES_AT(old_right + i);
        LANES_AT(old_left + i) = new_left;
        LANES_AT(old_right + i) = new_right;
    }
    return i;
}

void limiter_process(Limiter *limiter, float *const channels[2], size_t frames) {
    for (size_t frame = 0; frame < frames;) {
        float *left = channels[0] + frame, *right = channels[1] + frame;
        size_t count =
            limiter->reduction_sum == 0 ? pass_through(limiter, left, right, frames - frame) : 0;
        if (count == 0) {
            process_frame(limiter, left, right);
            count = 1;
        }
        frame += count;
        limiter->position += count;
        if (limiter->position == limiter->latency)
            limiter->position = 0;
    }
}
