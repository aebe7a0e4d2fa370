// A SoundFont, whose notes are recorded into Samples one at a time. After that they are samples
// like any other, so every control works on them and the audio thread never meets the font.
#pragma once
#include "audio/banks/decoder.h"
#include "audio/banks/sample.h"

enum { FONT_KEYS = 128 };

// Set `path` and zero the rest. It is opened when first needed.
typedef struct {
    const char *path;
    uint64_t hash; // as in a Sample
    bool tried;
    const FontPlayer *player;
    void *handle; // NULL until it is open, and if it is broken
    FontPresets presets;
} SoundFont;

// False only the first time that it proves to be broken. After that it just has no presets.
bool soundfont_open(SoundFont *font, const FontPlayer *player, Failure *failure);
void soundfont_close(SoundFont *font);

// The key whose recording plays a number of semitones above middle C.
int soundfont_key(const FontPreset *preset, double note);
// Freed with free().
Sample *soundfont_record(SoundFont *font, const FontPreset *preset, int key);
