// The variants of the nodes in signals.c and chance.c.
#pragma once

typedef enum {
    WAVE_SINE,
    WAVE_COSINE,
    WAVE_SAW,
    WAVE_ISAW,
    WAVE_TRI,
    WAVE_SQUARE,
    WAVE_ITRI
} WaveShape;

// Each use of chance throws its own dice, so that `degrade` does not always spare the events to
// which `rand` gave much. Each `?` and `|` of a string takes the next from DICE_MINI on.
enum { DICE_RAND, DICE_DEGRADE, DICE_SOMETIMES, DICE_CYCLES, DICE_CHOOSE, DICE_SHUFFLE, DICE_MINI };
