// `render` to a MIDI file.
#pragma once
#include "app/source.h"

// Complains when it returns false.
bool render_midi(const Source *source, Span span, const char *path);
