// A sound ready to be played. It never changes, and lives as long as the banks that it came from.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    // Frames that may be read before the first and after the last, so that interpolation needs no
    // bounds test. They are silent, except where a loop ends, and there they continue the loop.
    SAMPLE_GUARD_FRAMES = 4,
    // 46 minutes at 48 kHz, and a gigabyte in stereo.
    SAMPLE_FRAMES_MAX = 1 << 27,
};

typedef struct Wavetable Wavetable;

typedef struct {
    const float *frames; // interleaved, all finite
    uint32_t frame_count;
    uint32_t channels; // 1 or 2
    // The frames a second at which it sounds untransposed. A pitched sound's root is folded into
    // this, so note 0 is always this rate, whichever octave's table was chosen.
    double rate;
    // While the note is held it goes round these frames, if `loop_end` is above 0.
    uint32_t loop_begin, loop_end;
    bool endless;    // a seamless loop with no length of its own
    bool n_is_pitch; // `n` adds to `note` instead of choosing a variant
    // Seconds, where the event sets no envelope. A sound with a release is held like a key: it
    // lasts as long as its event, then fades for that long. Files and drums have neither.
    float attack, release;
    const Wavetable *wavetable; // for an oscillator, whose `frames` are just one of its cycles
    // Where it came from: a sound file or a SoundFont. Both are NULL for the kit.
    const char *path, *font;
    uint64_t hash; // XXH3-64 of the file's bytes, or of a font's last megabyte
    int root;      // the file's own pitch in semitones from middle C, if it was chosen by pitch
} Sample;

static inline bool sample_loops(const Sample *sample) {
    return sample->loop_begin > 0 || sample->loop_end > 0;
}

// What a note asks the banks for.
typedef struct {
    const char *name;
    double n;
    double note;   // semitones of transposition, not counting `n`; picks a pitched sound's octave
    bool by_pitch; // it has a pitch and no `n`, so a folder named by pitch plays its nearest file
} SoundRequest;
