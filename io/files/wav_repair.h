// Some programs put a whole WAV file, header and all, into another's sound, or join two files byte
// by byte. Played as it stands, the inner header is a click, and may leave the rest out of step.
#pragma once
#include "engine/base/text.h"

// Takes any such headers out of a WAV file's bytes. False if it has none.
bool wav_drop_inner_headers(Text *file);
