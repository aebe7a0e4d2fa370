#include "samples/kit.h"

#include "samples/recipes.h"

#include <math.h>

// clang-format off
#define DRUM(name, description, make, first, variants, loudness) \
    {name, description, KIT_DRUM, make, first, variants, loudness, 0, 0}
#define STRUCK(name, description, first, variants, loudness, release) \
    {name, description, KIT_INSTRUMENT, make_struck, first, variants, loudness, 0, release}
#define PAD(name, description, first, variants) \
    {name, description, KIT_INSTRUMENT, make_pad, first, variants, -17, 0.12F, 0.5F}
#define SYNTH(name, description, make, variants, loudness, attack, release) \
    {name, description, KIT_INSTRUMENT, make, 0, variants, loudness, attack, release}
#define OSCILLATOR(name, description, shape, loudness) \
    {name, description, KIT_OSCILLATOR, NULL, WAVEFORM_##shape, 1, loudness, OSCILLATOR_ATTACK, OSCILLATOR_RELEASE}
#define NOISE(name, description, first, variants) \
    {name, description, KIT_NOISE, make_noise, first, variants, -18, 0.003F, 0.03F}

static const KitSound SOUNDS[] = {
    DRUM("bd", "kicks: punchy, deep, tight, driven, soft, booming", make_kick, 0, KICKS, -5),
    DRUM("sd", "drum-machine snares: full, light, tight, long", make_snare, 0, SNARES, -12),
    DRUM("sn", "acoustic snares: open, piccolo, fat, brushed", make_snare, SNARES, SNARES, -12),
    DRUM("cp", "claps: classic, tight, wide, snap", make_clap, 0, CLAPS, -14),
    DRUM("rim", "rimshot, side stick, clave", make_rim, 0, RIMS, -17),
    DRUM("lt", "low toms: round, electronic, damped", make_tom, 0, TOMS, -9),
    DRUM("mt", "middle toms, as lt", make_tom, TOMS, TOMS, -9.5),
    DRUM("ht", "high toms, as lt", make_tom, 2 * TOMS, TOMS, -10),
    DRUM("hh", "closed hats: crisp, metallic, ticking, dark", make_hat, 0, HATS, -21),
    DRUM("oh", "open hats, as hh", make_hat, HATS, HATS, -19),
    DRUM("cr", "crashes: bright, dark, splash", make_cymbal, 0, CYMBALS, -16),
    DRUM("rd", "rides: plain, dry, bell", make_cymbal, CYMBALS, CYMBALS, -21),
    DRUM("cb", "cowbells: classic, high, low", make_cowbell, 0, COWBELLS, -16),
    DRUM("sh", "shakers: soft, short, long", make_shaker, 0, SHAKERS, -22),
    DRUM("break", "a bar of drums to chop: ride, funk, two-step, busy", make_break, 0, BREAKS, -8),
    DRUM("riser", "six-second sweeps: noise, tone, cymbal swell, fall", make_riser, 0, RISERS, -14),
    STRUCK("keys", "electric piano, piano, vibes, bell", STRUCK_ELECTRIC_PIANO, 4, -11, 0.25F),
    STRUCK("piano", "keys:1", STRUCK_PIANO, 1, -11, 0.25F),
    STRUCK("vibes", "keys:2, left to ring", STRUCK_VIBES, 1, -11, 0),
    STRUCK("bell", "keys:3, left to ring", STRUCK_BELL, 1, -11, 0),
    STRUCK("pluck", "harp, guitar, marimba, synth", STRUCK_HARP, 4, -12, 0),
    STRUCK("harp", "pluck:0", STRUCK_HARP, 1, -12, 0),
    STRUCK("guitar", "pluck:1", STRUCK_GUITAR, 1, -12, 0),
    STRUCK("marimba", "pluck:2", STRUCK_MARIMBA, 1, -12, 0),
    STRUCK("bass", "synth, sub, fingered, hollow", STRUCK_SYNTH_BASS, 4, -8, 0.04F),
    STRUCK("synthbass", "bass:0", STRUCK_SYNTH_BASS, 1, -8, 0.04F),
    STRUCK("sub", "bass:1", STRUCK_SUB_BASS, 1, -8, 0.04F),
    STRUCK("fingerbass", "bass:2", STRUCK_FINGER_BASS, 1, -8, 0.04F),
    PAD("pad", "warm, strings, choir, glass", PAD_WARM, 4),
    PAD("warm", "pad:0", PAD_WARM, 1),
    PAD("strings", "pad:1", PAD_STRINGS, 1),
    PAD("choir", "pad:2", PAD_CHOIR, 1),
    SYNTH("widepad", "stereo pads: saws, airy, dark", make_wide_pad, WIDE_PADS, -17, 0.25F, 0.9F),
    SYNTH("lead", "saw, pulse, soft, anthem", make_lead, LEADS, -14, 0.004F, 0.06F),
    SYNTH("acid", "resonant basses: saw, square, accented, closed", make_acid, ACIDS, -10, 0, 0.02F),
    SYNTH("reese", "beating basses: dark, bright, hollow", make_reese, REESES, -11, 0.005F, 0.05F),
    SYNTH("drone", "subs that never fade: pure, warm, growling", make_drone, DRONES, -9, 0.01F, 0.08F),
    OSCILLATOR("sine", "sine wave", SINE, -9),
    OSCILLATOR("sin", "sine", SINE, -9),
    OSCILLATOR("tri", "triangle wave", TRIANGLE, -9),
    OSCILLATOR("triangle", "tri", TRIANGLE, -9),
    OSCILLATOR("saw", "sawtooth wave", SAW, -12),
    OSCILLATOR("sawtooth", "saw", SAW, -12),
    OSCILLATOR("square", "square wave", SQUARE, -12),
    OSCILLATOR("sqr", "square", SQUARE, -12),
    OSCILLATOR("pulse", "pulse wave, as narrow as `pw` says", PULSE, -12),
    OSCILLATOR("supersaw", "detuned saws: see `unison`, `detune` and `spread`", SUPERSAW, -12),
    OSCILLATOR("wt_basic", "a wavetable: `wt` goes through sine, triangle, saw and square", TABLE, -12),
    NOISE("noise", "white, pink, brown", NOISE_WHITE, 3),
    NOISE("white", "noise:0", NOISE_WHITE, 1),
    NOISE("pink", "noise:1", NOISE_PINK, 1),
    NOISE("brown", "noise:2", NOISE_BROWN, 1),
};
// clang-format on

size_t kit_count(void) {
    return COUNT_OF(SOUNDS);
}

const KitSound *kit_sound(size_t index) {
    return &SOUNDS[index];
}

const KitSound *kit_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(SOUNDS); i++)
        if (strcmp(SOUNDS[i].name, name) == 0)
            return &SOUNDS[i];
    return NULL;
}

size_t kit_zone_of(double note) {
    double zone = floor(note / KIT_ZONE_SEMITONES + 0.5) + KIT_MIDDLE_C_ZONE;
    return (size_t)fmin(fmax(zone, 0), KIT_ZONES - 1);
}

size_t kit_zone(const KitSound *sound, double note) {
    return sound->family == KIT_INSTRUMENT ? kit_zone_of(note) : KIT_MIDDLE_C_ZONE;
}

double kit_zone_ratio(size_t zone) {
    return exp2(((double)zone - KIT_MIDDLE_C_ZONE) * KIT_ZONE_SEMITONES / 12);
}

Wave kit_make(const KitSound *sound, size_t variant, size_t zone) {
    double ratio = kit_zone_ratio(zone);
    Wave wave = sound->make(sound->first_recipe + variant, MIDDLE_C_HERTZ * ratio);
    // The ear is keener higher up, so instruments lose 1.5 dB an octave above middle C.
    double tilt = sound->family == KIT_INSTRUMENT ? 1.5 * log2(fmax(ratio, 1)) : 0;
    wave_finish(&wave, sound->loudness - tilt);
    wave.rate /= ratio;
    return wave;
}
