// The makers that the kit's table names. Each takes the number of one of its recipes, and a pitch,
// which the drums and noises ignore.
#pragma once
#include "samples/wave.h"

// drums.c
enum { KICKS = 6, SNARES = 4, TOMS = 3, CLAPS = 4, RIMS = 3, COWBELLS = 3 };
Wave make_kick(size_t recipe, double hertz);
Wave make_snare(size_t recipe, double hertz); // SNARES electronic ones, then as many acoustic
Wave make_tom(size_t recipe, double hertz);   // TOMS low ones, then as many middle and high
Wave make_clap(size_t recipe, double hertz);
Wave make_rim(size_t recipe, double hertz);
Wave make_cowbell(size_t recipe, double hertz);

// cymbals.c
enum { HATS = 4, CYMBALS = 3, SHAKERS = 3 };
Wave make_hat(size_t recipe, double hertz);    // HATS closed ones, then the same ones open
Wave make_cymbal(size_t recipe, double hertz); // CYMBALS crashes, then as many rides
Wave make_shaker(size_t recipe, double hertz);

// struck.c
typedef enum {
    STRUCK_ELECTRIC_PIANO,
    STRUCK_PIANO,
    STRUCK_VIBES,
    STRUCK_BELL,
    STRUCK_HARP,
    STRUCK_GUITAR,
    STRUCK_MARIMBA,
    STRUCK_SYNTH_PLUCK,
    STRUCK_SYNTH_BASS,
    STRUCK_SUB_BASS,
    STRUCK_FINGER_BASS,
    STRUCK_HOLLOW_BASS,
} Struck;
Wave make_struck(size_t recipe, double hertz);

// loops.c
typedef enum { PAD_WARM, PAD_STRINGS, PAD_CHOIR, PAD_GLASS } Pad;
typedef enum { NOISE_WHITE, NOISE_PINK, NOISE_BROWN } NoiseColour;
Wave make_pad(size_t recipe, double hertz);
Wave make_noise(size_t recipe, double hertz);

// synths.c
enum { LEADS = 4, ACIDS = 4, REESES = 3, WIDE_PADS = 3, DRONES = 3 };
Wave make_lead(size_t recipe, double hertz);
Wave make_acid(size_t recipe, double hertz);
Wave make_reese(size_t recipe, double hertz);
Wave make_wide_pad(size_t recipe, double hertz);
Wave make_drone(size_t recipe, double hertz);

// risers.c and breaks.c
enum { RISERS = 4, BREAKS = 4 };
Wave make_riser(size_t recipe, double hertz);
Wave make_break(size_t recipe, double hertz);
