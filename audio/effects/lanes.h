// Four floats at a time, which every processor that we run on can do.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { LANES = 4 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));
typedef int32_t LaneMask __attribute__((vector_size(sizeof(Lanes))));

#define LANES_AT(pointer) (*(Lanes *)(pointer))

static inline Lanes lanes_size(Lanes lanes) {
    return (Lanes)((LaneMask)lanes & INT32_MAX);
}

// Zero where the mask is false.
static inline Lanes lanes_where(LaneMask mask, Lanes lanes) {
    return (Lanes)((LaneMask)lanes & mask);
}

static inline Lanes lanes_larger(Lanes a, Lanes b) {
    LaneMask first = a > b;
    return (Lanes)(((LaneMask)a & first) | ((LaneMask)b & ~first));
}

static inline bool lanes_all(LaneMask mask) {
    typedef int64_t Halves __attribute__((vector_size(sizeof(Lanes))));
    return (((Halves)mask)[0] & ((Halves)mask)[1]) == -1;
}
