// How sound files and SoundFonts are read. The host supplies this, so that `audio` needs no
// file library.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/memory.h"

#define LENGTH_UNKNOWN INT64_MAX

typedef struct {
    int64_t frames; // as the header promises, or LENGTH_UNKNOWN
    size_t channels;
    double rate;
} SoundHeader;

typedef struct {
    char name[24];
    int bank, program;
} FontPreset;

typedef VEC(FontPreset) FontPresets;

enum { FONT_RATE = 44100, FONT_BLOCK_FRAMES = 64 };

// Plays one note of a SoundFont at a time, with no effects.
typedef struct {
    // Returns a handle, or NULL. Appends the font's presets, by bank and then by program.
    void *(*open)(const char *path, FontPresets *presets, Failure *failure);
    // Silences the last note and presses a MIDI key.
    void (*press)(void *font, const FontPreset *preset, int key);
    void (*release)(void *font);
    // Interleaved stereo at FONT_RATE. `count` is a multiple of FONT_BLOCK_FRAMES.
    void (*read)(void *font, float *frames, size_t count);
    void (*close)(void *font);
} FontPlayer;

typedef struct {
    // Reads only the header.
    bool (*inspect)(const char *path, SoundHeader *header, Failure *failure);
    // Returns a handle for the next two, or NULL. The failure says why, without naming the file.
    void *(*open)(const char *path, SoundHeader *header, Failure *failure);
    // Reads up to `count` interleaved frames. Returns how many, which is 0 at the end.
    size_t (*read)(void *file, float *frames, size_t count);
    void (*close)(void *file);
    const FontPlayer *fonts;
} SoundDecoder;
