// Numbers along an axis.
#pragma once
#include <math.h>

// The least of 1, 2, 5, 10, 20… that is at least `least`.
static inline double round_step(double least) {
    double power = pow(10, floor(log10(fmax(least, 1))));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}
