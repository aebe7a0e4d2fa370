// The peaks that a sound reaches between its frames, found by oversampling four times, as
// ITU-R BS.1770 asks.
#pragma once
#include <stddef.h>

// The frames that are read on each side of those asked about.
enum { TRUE_PEAK_REACH = 6 };
// No true peak is more than so many times the largest frame near it.
#define TRUE_PEAK_OVER_MAX 2.0F

typedef struct {
    float taps[3][2 * TRUE_PEAK_REACH];
} TruePeakFilter;

TruePeakFilter true_peak_filter(void);
// For each of an even number of interleaved stereo frames, the largest size that either side has
// from there up to the next.
void true_peak_levels(const TruePeakFilter *filter, const float *frames, size_t count,
                      float *levels);
