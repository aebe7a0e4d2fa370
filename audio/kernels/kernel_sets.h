// Each build of the kernels. Only kernels.c knows which of them this processor can run.
#pragma once
#include "audio/kernels/kernels.h"

extern const Kernels scalar_kernels, baseline_kernels, avx2_kernels, avx512_kernels;
