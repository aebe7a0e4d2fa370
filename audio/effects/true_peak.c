#include "audio/effects/true_peak.h"

#include "audio/effects/lanes.h"
#include "engine/base/memory.h"

#include <math.h>

// A sinc in a Hann window.
TruePeakFilter true_peak_filter(void) {
    TruePeakFilter filter;
    for (int phase = 0; phase < 3; phase++) {
        for (int tap = 0; tap < 2 * TRUE_PEAK_REACH; tap++) {
            double angle = M_PI * (tap - (TRUE_PEAK_REACH - 1) - (phase + 1) / 4.0);
            filter.taps[phase][tap] =
                (float)(sin(angle) / angle * (1 + cos(angle / TRUE_PEAK_REACH)) / 2);
        }
    }
    return filter;
}

void true_peak_levels(const TruePeakFilter *filter, const float *frames, size_t count,
                      float *levels) {
    assert(count % 2 == 0);
    for (size_t frame = 0; frame < count; frame += 2) {
        const float *first = frames + 2 * frame - 2 * (ptrdiff_t)(TRUE_PEAK_REACH - 1);
        Lanes early = {0}, middle = {0}, late = {0};
#pragma GCC unroll 12
        for (size_t tap = 0; tap < 2 * (size_t)TRUE_PEAK_REACH; tap++) {
            Lanes near = LANES_AT(first + 2 * tap);
            early += filter->taps[0][tap] * near;
            middle += filter->taps[1][tap] * near;
            late += filter->taps[2][tap] * near;
        }
        Lanes most =
            lanes_larger(lanes_larger(lanes_size(early), lanes_size(middle)),
                         lanes_larger(lanes_size(late), lanes_size(LANES_AT(frames + 2 * frame))));
        levels[frame] = MAX_OF(most[0], most[1]);
        levels[frame + 1] = MAX_OF(most[2], most[3]);
    }
}
