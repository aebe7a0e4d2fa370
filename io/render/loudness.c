// The library's true peak takes longer than most pieces do to render. So it is shown only the
// stretches that our own, quicker oversampling says could raise the peak so far.
#include "io/render/loudness.h"

#include "audio/effects/lanes.h"
#include "audio/effects/true_peak.h"
#include "engine/base/memory.h"
#include "system/late_library.h"

#include <ebur128.h>
#include <math.h>
#include <pthread.h>

// clang-format off
#define EBUR128_NAMES(X) \
    X(ebur128_init) X(ebur128_destroy) X(ebur128_add_frames_float) X(ebur128_loudness_global) \
    X(ebur128_prev_true_peak)
// clang-format on

static struct { EBUR128_NAMES(LATE_MEMBER) } late;
static Failure loading;

enum {
    STRETCH_FRAMES = 128,
    // Frames on each side of a stretch: enough to fill the library's filter at any rate.
    MARGIN_FRAMES = 32,
    WINDOW_FRAMES = STRETCH_FRAMES + 2 * MARGIN_FRAMES,
};
// A thousandth of a decibel, by which a steady tone's peaks may differ without being measured.
#define RISE_MIN 1.0001F

struct LoudnessMeter {
    ebur128_state *loudness, *peaks;
    TruePeakFilter filter;
    float peak;
    float window[WINDOW_FRAMES][2];
    size_t filled;
};

static void load_library(void) {
    const LateSymbol symbols[] = {EBUR128_NAMES(LATE_SYMBOL)};
    late_library_open(EBUR128_LIBRARY, symbols, COUNT_OF(symbols), "libebur128", &loading);
}

LoudnessMeter *loudness_meter_new(int64_t rate, Failure *failure) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (loading.failed) {
        *failure = loading;
        return NULL;
    }
    LoudnessMeter *meter = NEW(LoudnessMeter, 1);
    meter->loudness = late.ebur128_init(2, (unsigned long)rate, EBUR128_MODE_I);
    meter->peaks = late.ebur128_init(2, (unsigned long)rate, EBUR128_MODE_TRUE_PEAK);
    if (!meter->loudness || !meter->peaks)
        abort(); // out of memory, as in memory.h
    meter->filter = true_peak_filter();
    meter->filled = 2 * (size_t)MARGIN_FRAMES;
    return meter;
}

static float largest_size(const float *values, size_t count) {
    Lanes most = {0};
    for (size_t i = 0; i < count; i += LANES)
        most = lanes_larger(lanes_size(LANES_AT(values + i)), most);
    return fmaxf(fmaxf(most[0], most[1]), fmaxf(most[2], most[3]));
}

static void look_for_peak(LoudnessMeter *meter) {
    float levels[STRETCH_FRAMES];
    if (largest_size(meter->window[0], 2 * (size_t)WINDOW_FRAMES) * TRUE_PEAK_OVER_MAX <=
        meter->peak)
        return;
    true_peak_levels(&meter->filter, meter->window[MARGIN_FRAMES], STRETCH_FRAMES, levels);
    if (largest_size(levels, STRETCH_FRAMES) <= meter->peak * RISE_MIN)
        return;
    // The first margin only takes the last stretch out of the library's filter.
    const size_t lead = MARGIN_FRAMES;
    late.ebur128_add_frames_float(meter->peaks, meter->window[0], lead);
    late.ebur128_add_frames_float(meter->peaks, meter->window[lead], WINDOW_FRAMES - lead);
    for (unsigned side = 0; side < 2; side++) {
        double peak = 0;
        late.ebur128_prev_true_peak(meter->peaks, side, &peak);
        meter->peak = fmaxf(meter->peak, (float)peak);
    }
}

static void add_to_window(LoudnessMeter *meter, const float *frames, size_t count) {
    while (count > 0) {
        size_t taken = MIN_OF(count, WINDOW_FRAMES - meter->filled);
        memcpy(meter->window[meter->filled], frames, taken * sizeof meter->window[0]);
        meter->filled += taken;
        frames += 2 * taken;
        count -= taken;
        if (meter->filled < WINDOW_FRAMES)
            break;
        look_for_peak(meter);
        meter->filled -= STRETCH_FRAMES;
        memcpy(meter->window[0], meter->window[STRETCH_FRAMES],
               meter->filled * sizeof meter->window[0]);
    }
}

void loudness_meter_add(LoudnessMeter *meter, const float *frames, size_t count) {
    late.ebur128_add_frames_float(meter->loudness, frames, count);
    add_to_window(meter, frames, count);
}

Loudness loudness_meter_finish(LoudnessMeter *meter) {
    static const float silence[2 * WINDOW_FRAMES];
    add_to_window(meter, silence, WINDOW_FRAMES);
    Loudness result = {-INFINITY, 20 * log10((double)meter->peak), 0};
    late.ebur128_loudness_global(meter->loudness, &result.lufs);
    late.ebur128_destroy(&meter->loudness);
    late.ebur128_destroy(&meter->peaks);
    free(meter);
    return result;
}
