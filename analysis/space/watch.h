// Lets a formula ask what has just fired. Each state gets one more bit for each `firing` atom of
// the formula, set if the step into that state made the atom true.
#pragma once
#include "engine/net/formula.h"

// All zeros watches nothing.
typedef struct {
    VEC(const Formula *) atoms;
    size_t size;   // of the bits, in bytes
    uint8_t *bits; // those that each transition sets, and then none
} Watch;

Watch watch_new(const Formula *formula, const Net *net);
void watch_free(Watch *watch);

static inline const uint8_t *watch_bits(const Watch *watch, uint32_t transition) {
    return watch->bits + transition * watch->size;
}

// Whether those bits make the atom true.
bool watch_holds(const Watch *watch, const uint8_t *bits, const Formula *atom);
