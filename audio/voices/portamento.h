// Remembers each voice's last pitches, for `glide` to start from. The notes of a chord are paired
// with those of the chord before, in the order that they are written.
#pragma once
#include <stdint.h>

enum { PORTAMENTO_VOICES = 256, PORTAMENTO_CHORD = 8 };

typedef struct {
    uint32_t count;
    float pitches[PORTAMENTO_CHORD];
} PlayedChord;

// All zeros remembers nothing.
typedef struct {
    struct {
        uint32_t voice;
        int64_t frame; // of `latest`
        PlayedChord latest, before;
    } voices[PORTAMENTO_VOICES];
} Portamento;

// Takes note of a pitch, and returns the one that it follows, or itself if it is the first.
float portamento_step(Portamento *portamento, uint32_t voice, int64_t frame, float pitch);
