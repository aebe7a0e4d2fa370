// Euclidean rhythms, by Bjorklund's method.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Marks which of `steps` steps sound, turned `rotation` steps to the left. A negative number of
// pulses marks the other steps.
void euclid_fill(int64_t pulses, size_t steps, int64_t rotation, bool *hits);
