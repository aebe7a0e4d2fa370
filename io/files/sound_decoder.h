// Reads every kind of sound file that libsndfile knows, and SoundFonts.
#pragma once
#include "audio/banks/decoder.h"

extern const SoundDecoder sound_file_decoder;
