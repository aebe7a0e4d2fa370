// Plays SoundFonts through FluidSynth, which is opened when the first font is.
#pragma once
#include "audio/banks/decoder.h"

extern const FontPlayer fluidsynth_player;
