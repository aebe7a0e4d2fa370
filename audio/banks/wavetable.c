#include "audio/banks/wavetable.h"

#include <math.h>
#include <strings.h>

typedef struct {
    float real, imaginary;
} Complex;

// Transposed to the top of its zone this is 21.4 kHz, which does not fold over at 44.1 kHz.
#define HIGHEST_HERTZ 18000.0

enum {
    HARMONICS_MOST = 512,
    // Keeps the images that cubic interpolation makes of the top harmonic under −70 dB.
    FRAMES_PER_HARMONIC = 16,
    SIZE_LEAST = 256,
    SIZE_MOST = FRAMES_PER_HARMONIC * HARMONICS_MOST,
};

typedef struct {
    Sample sample;
    Wavetable table;
    float floats[];
} StoredTable;

// What each cycle is made of: harmonic k is real·cos(kθ) + imaginary·sin(kθ).
typedef struct {
    Complex (*harmonics)[HARMONICS_MOST + 1];
    size_t cycle_count, highest;
    Complex circle[SIZE_MOST / 2], work[SIZE_MOST];
} Spectra;

static Spectra *spectra_new(size_t cycle_count) {
    Spectra *spectra = NEW(Spectra, 1);
    spectra->harmonics = memory_zeroed(cycle_count, sizeof *spectra->harmonics);
    spectra->cycle_count = cycle_count;
    for (size_t i = 0; i < SIZE_MOST / 2; i++) {
        float angle = (float)(2 * M_PI * (double)i / SIZE_MOST);
        spectra->circle[i] = (Complex){cosf(angle), sinf(angle)};
    }
    return spectra;
}

// Replaces work[j] with the sum of work[k]·e^(2πi·jk/size). The size is a power of two.
static void transform(Spectra *spectra, size_t size) {
    Complex *work = spectra->work;
    for (size_t i = 1, reversed = 0; i < size; i++) {
        for (size_t bit = size / 2; !((reversed ^= bit) & bit);)
            bit /= 2;
        if (i < reversed) {
            Complex kept = work[i];
            work[i] = work[reversed];
            work[reversed] = kept;
        }
    }
    for (size_t half = 1, stride = SIZE_MOST / 2; half < size; half *= 2, stride /= 2) {
        for (Complex *at = work; at < work + size; at += 2 * half) {
            for (size_t k = 0; k < half; k++) {
                Complex a = at[k], b = at[k + half], turn = spectra->circle[k * stride];
                b = (Complex){b.real * turn.real - b.imaginary * turn.imaginary,
                              b.real * turn.imaginary + b.imaginary * turn.real};
                at[k] = (Complex){a.real + b.real, a.imaginary + b.imaginary};
                at[k + half] = (Complex){a.real - b.real, a.imaginary - b.imaginary};
            }
        }
    }
}

// The same for any size, but only for the first few sums.
static void transform_slowly(Spectra *spectra, size_t size, size_t highest) {
    Complex sums[HARMONICS_MOST + 1], *circle = spectra->work + size;
    for (size_t n = 0; n < size; n++) {
        float angle = (float)(2 * M_PI * (double)n / (double)size);
        circle[n] = (Complex){cosf(angle), sinf(angle)};
    }
    for (size_t k = 0; k <= highest; k++) {
        sums[k] = (Complex){0};
        for (size_t n = 0, at = 0; n < size; n++, at += at + k < size ? k : k - size) {
            sums[k].real += spectra->work[n].real * circle[at].real;
            sums[k].imaginary += spectra->work[n].real * circle[at].imaginary;
        }
    }
    memcpy(spectra->work, sums, (highest + 1) * sizeof *sums);
}

static void analyse(Spectra *spectra, size_t cycle, const float *frames, size_t size,
                    size_t channels) {
    for (size_t n = 0; n < size; n++)
        spectra->work[n] =
            (Complex){(frames[n * channels] + frames[(n + 1) * channels - 1]) / (float)size, 0};
    spectra->highest = MIN_OF((size - 1) / 2, HARMONICS_MOST);
    if (size & (size - 1))
        transform_slowly(spectra, size, spectra->highest);
    else
        transform(spectra, size);
    memcpy(spectra->harmonics[cycle] + 1, spectra->work + 1, spectra->highest * sizeof(Complex));
}

// With a `level` above 0, the cycle is scaled to have it.
static void synthesise(Spectra *spectra, size_t cycle, size_t highest, float level, float *frames,
                       size_t size) {
    memset(spectra->work, 0, size * sizeof(Complex));
    double power = 0;
    for (size_t k = 1; k <= highest; k++) {
        Complex harmonic = spectra->harmonics[cycle][k];
        spectra->work[k] = (Complex){harmonic.real, -harmonic.imaginary};
        power += (harmonic.real * harmonic.real + harmonic.imaginary * harmonic.imaginary) / 2;
    }
    transform(spectra, size);
    float gain = level > 0 ? level / (float)sqrt(power) : 1;
    for (ptrdiff_t n = -1; n < (ptrdiff_t)size + CYCLE_GUARD_FRAMES - 1; n++)
        frames[n] = gain * spectra->work[(size_t)n & (size - 1)].real;
}

// Frees the spectra.
static Sample *build(Spectra *spectra, Sample sample, Wavetable table, size_t size_most) {
    size_t highest[KIT_ZONES], starts[KIT_ZONES], total = 0;
    for (size_t zone = 0; zone < KIT_ZONES; zone++) {
        size_t fit = (size_t)fmax(HIGHEST_HERTZ / (MIDDLE_C_HERTZ * kit_zone_ratio(zone)), 1);
        highest[zone] = MIN_OF(fit, spectra->highest);
        size_t size = SIZE_LEAST;
        while (size < MIN_OF(FRAMES_PER_HARMONIC * highest[zone], size_most))
            size *= 2;
        table.zones[zone] = (Cycles){NULL, (uint32_t)size, (uint32_t)spectra->cycle_count};
        bool repeats = zone > 0 && highest[zone] == highest[zone - 1];
        starts[zone] = repeats ? starts[zone - 1] : total;
        total += repeats ? 0 : spectra->cycle_count * (size + CYCLE_GUARD_FRAMES);
    }
    StoredTable *stored = memory_resized(NULL, 1, sizeof *stored + total * sizeof(float));
    for (size_t zone = 0; zone < KIT_ZONES; zone++) {
        float *frames = stored->floats + starts[zone] + 1;
        size_t size = table.zones[zone].size;
        table.zones[zone].frames = frames;
        for (size_t i = 0;
             i < spectra->cycle_count && (zone == 0 || starts[zone] != starts[zone - 1]); i++)
            synthesise(spectra, i, highest[zone], table.level,
                       frames + i * (size + CYCLE_GUARD_FRAMES), size);
    }
    free(spectra->harmonics);
    free(spectra);
    stored->table = table;
    sample.wavetable = &stored->table;
    sample.frames = table.zones[KIT_MIDDLE_C_ZONE].frames;
    sample.frame_count = table.zones[KIT_MIDDLE_C_ZONE].size;
    sample.rate = MIDDLE_C_HERTZ * sample.frame_count;
    sample.channels = 1;
    sample.endless = true;
    stored->sample = sample;
    return &stored->sample;
}

static float harmonic_of(Waveform waveform, size_t k) {
    float inverse = 1 / (float)k;
    switch (waveform) {
    case WAVEFORM_SINE:
        return k == 1 ? 1 : 0;
    case WAVEFORM_TRIANGLE:
        return k % 2 ? (k % 4 == 1 ? inverse : -inverse) * inverse : 0;
    case WAVEFORM_SQUARE:
        return k % 2 ? inverse : 0;
    default: // a pulse and a supersaw are made of saws
        return k % 2 ? inverse : -inverse;
    }
}

Sample *wavetable_from_kit(const KitSound *sound) {
    Waveform shape = (Waveform)sound->first_recipe;
    bool morphs = shape == WAVEFORM_TABLE;
    Spectra *spectra = spectra_new(morphs ? WAVEFORM_SQUARE + 1 : 1);
    spectra->highest = shape == WAVEFORM_SINE ? 1 : HARMONICS_MOST;
    for (size_t i = 0; i < spectra->cycle_count; i++)
        for (size_t k = 1; k <= spectra->highest; k++)
            spectra->harmonics[i][k].imaginary = harmonic_of(morphs ? (Waveform)i : shape, k);
    return build(
        spectra,
        (Sample){.n_is_pitch = !morphs, .attack = sound->attack, .release = sound->release},
        (Wavetable){shape, .level = (float)pow(10, sound->loudness / 20)}, SIZE_MOST);
}

bool names_wavetables(const char *bank) {
    return strncasecmp(bank, "wt_", 3) == 0;
}

Sample *wavetable_from_file(Sample *file, Failure *failure) {
    // A full-scale wave is brought down to about the level of the built-in ones.
    const float gain = 0.5F;
    size_t count = file->frame_count / WAVETABLE_CYCLE_FRAMES;
    size_t size = count < 2 ? file->frame_count : WAVETABLE_CYCLE_FRAMES;
    Sample *made = NULL;
    if (size < 4) {
        failure_set(failure, NOWHERE, "it is too short to be a cycle of a wave");
    } else if (count > WAVETABLE_CYCLES_MAX) {
        failure_set(failure, NOWHERE, "it is over the limit of %d cycles for a wavetable",
                    WAVETABLE_CYCLES_MAX);
    } else if (count >= 2 && file->frame_count % size != 0) {
        failure_set(failure, NOWHERE, "a wavetable must be one cycle, or whole cycles of %d frames",
                    WAVETABLE_CYCLE_FRAMES);
    } else {
        Spectra *spectra = spectra_new(MAX_OF(count, 1));
        for (size_t i = 0; i < spectra->cycle_count; i++) {
            analyse(spectra, i, file->frames + i * size * file->channels, size, file->channels);
            for (Complex *at = spectra->harmonics[i];
                 at <= spectra->harmonics[i] + spectra->highest; at++)
                *at = (Complex){gain * at->real, gain * at->imaginary};
        }
        Sample sample = *file;
        sample.attack = OSCILLATOR_ATTACK;
        sample.release = OSCILLATOR_RELEASE;
        made =
            build(spectra, sample, (Wavetable){.waveform = WAVEFORM_TABLE}, WAVETABLE_CYCLE_FRAMES);
    }
    free(file);
    return made;
}
