// Floats to whole numbers, in the top bits of an int32_t. Both return how many values were beyond
// full scale, and were held there. NaN becomes 0.
#pragma once
#include <stddef.h>
#include <stdint.h>

// With triangular dither that depends only on a value's place in the file. Zero stays zero.
size_t quantise_16(const float *values, int32_t *out, size_t count, uint64_t first_place);
size_t quantise_24(const float *values, int32_t *out, size_t count);

// These pack their top bytes, least first, over the numbers themselves, and return the size.
size_t pack_16(int32_t *numbers, size_t count);
size_t pack_24(int32_t *numbers, size_t count);
