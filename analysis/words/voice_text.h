// What has become of a voice, in words.
#pragma once
#include "analysis/voice_fate.h"

// If it can never sound, or falls silent for good, appends that with no newline and returns true.
bool write_voice_trouble(Text *out, const Piece *piece, size_t voice, const VoiceFate *fate);
