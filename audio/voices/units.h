// The tables of a note's units. Each row names a UnitType, defined in the file of that name under
// sources/ or stages/.
#pragma once

// clang-format off
// The first that accepts a note makes its sound.
#define SOURCE_LIST(X) \
    X(supersaw) \
    X(oscillator) \
    X(sample)

// In the order that the sound goes through them.
#define STAGE_LIST(X) \
    X(pan) \
    X(vowel) \
    X(shape) \
    X(high_pass) \
    X(band_pass) \
    X(crush) \
    X(coarse) \
    X(low_pass) \
    X(ladder) \
    X(distort) \
    X(phaser) \
    X(tremolo) \
    X(squiz) \
    X(triode) \
    X(krush) \
    X(ring) \
    X(dj_filter)
// clang-format on

#define UNIT_ENUMERATOR(name) UNIT_##name,
enum {
    SOURCE_LIST(UNIT_ENUMERATOR) SOURCE_COUNT,
    LAST_SOURCE = SOURCE_COUNT - 1,
    STAGE_LIST(UNIT_ENUMERATOR) UNIT_TYPES
};

// Room for the settings and the state of a note that uses every stage.
// Making any note asserts that it is enough.
enum { UNIT_SETTINGS_BYTES = 200, UNIT_STATE_BYTES = 5632 };
