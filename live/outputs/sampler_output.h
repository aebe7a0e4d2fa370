// The sampler as an output. It sends cues to the audio thread without ever waiting for the disk: a
// note whose sound is still loading is kept, and goes when the sound arrives.
#pragma once
#include "audio/banks/decoder.h"
#include "live/outputs/outputs.h"

// Adds it to `outputs`. The stream stays the caller's. False if a folder cannot be read.
bool sampler_output_add(Outputs *outputs, Stream *stream, double rate, const SoundDecoder *decoder,
                        const Strings *folders, Failure *failure);

// The sampler alone, for a host that calls stream_pull itself. Its clock is the count of frames
// pulled, and never the system's. Stop pulling before outputs_close. NULL on failure.
Outputs *outputs_for_stream(Stream *stream, double rate, const SoundDecoder *decoder,
                            const Strings *folders, Failure *failure);
