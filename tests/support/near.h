// Compares real numbers within an absolute tolerance. NaN is near nothing.
#pragma once
#include "support/unit.h"

#include <math.h>

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_msg("%s is %g, not %g", #actual, actual_, expected_);                             \
    } while (0)
