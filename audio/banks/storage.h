// Making Samples: from a sound file, or from the kit. Each is one block, freed with free().
#pragma once
#include "audio/banks/decoder.h"
#include "audio/banks/sample.h"
#include "samples/kit.h"

// Whether it is a plain file with something in it.
bool file_is_worth_opening(const char *path, Failure *failure);
// A number that changes whenever the file is saved again.
uint64_t file_stamp(const char *path);
// Of up to that many bytes at its end, or with 0 of all. Logs of sets keep it, so it must not
// change.
uint64_t file_hash(const char *path, long last_bytes);

// Whether the file's header promises sound. Only the header is read.
bool sample_file_is_playable(const SoundDecoder *decoder, const char *path, Failure *failure);
// Of more than two channels, the first two. The path must outlive the result, which is NULL on
// failure.
Sample *sample_from_file(const SoundDecoder *decoder, const char *path, int root, Failure *failure);
Sample *sample_from_kit(const KitSound *sound, size_t variant, size_t zone);
// Frees the wave's frames. `sample` gives whatever a wave does not say.
Sample *sample_from_wave(Wave wave, Sample sample);
