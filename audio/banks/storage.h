// Making Samples: from a sound file, or from the kit. Each is one block, freed with free().
#pragma once
#include "audio/banks/decoder.h"
#include "audio/banks/sample.h"
#include "samples/kit.h"

// Whether the file's header promises sound. Only the header is read.
bool sample_file_is_playable(const SoundDecoder *decoder, const char *path, Failure *failure);
// Of more than two channels, the first two. NULL on failure.
Sample *sample_from_file(const SoundDecoder *decoder, const char *path, Failure *failure);
Sample *sample_from_kit(const KitSound *sound, size_t variant, size_t zone);
