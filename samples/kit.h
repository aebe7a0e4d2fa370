// The built-in sounds. Each is synthesised when asked for, in a few milliseconds, and comes out the
// same every time.
#pragma once
#include "samples/wave.h"

#define MIDDLE_C_HERTZ 261.6255653005986

// A pitched sound is made afresh for each zone of the keyboard, so that playing never has to
// transpose it far enough to alias or to change its character.
enum { KIT_ZONE_SEMITONES = 6, KIT_ZONES = 22, KIT_MIDDLE_C_ZONE = 10 };

typedef enum { KIT_DRUM, KIT_INSTRUMENT, KIT_OSCILLATOR, KIT_NOISE } KitFamily;

// An oscillator is not made here: its recipe is one of these, which the sampler plays by itself.
typedef enum {
    WAVEFORM_SINE,
    WAVEFORM_TRIANGLE,
    WAVEFORM_SAW,
    WAVEFORM_SQUARE,
    WAVEFORM_PULSE,
    WAVEFORM_SUPERSAW,
    WAVEFORM_TABLE, // any cycles; in the kit, the first four
} Waveform;
#define OSCILLATOR_ATTACK 0.003F
#define OSCILLATOR_RELEASE 0.03F

typedef struct {
    const char *name, *description;
    KitFamily family;
    Wave (*make)(size_t recipe, double hertz);
    size_t first_recipe, variants;
    double loudness;       // of its loudest moment, in dB of RMS
    float attack, release; // seconds, as in a Sample
} KitSound;

size_t kit_count(void);
const KitSound *kit_sound(size_t index);
// NULL if there is none.
const KitSound *kit_find(const char *name);

// The zone for a number of semitones above middle C. A sound that is the same at every pitch is
// always in middle C's.
size_t kit_zone_of(double note);
size_t kit_zone(const KitSound *sound, double note);
// The pitch in the middle of a zone, as a multiple of middle C.
double kit_zone_ratio(size_t zone);

// Not for an oscillator. Played at its `rate`, a pitched result sounds middle C, whatever its zone.
// The caller frees its `frames`.
Wave kit_make(const KitSound *sound, size_t variant, size_t zone);
