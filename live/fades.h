// The fades of a set's voices, by name, so that they outlast edits.
#pragma once
#include "audio/schedule/fade.h"
#include "engine/base/string_list.h"

// It owns the names. All zeros is empty.
typedef struct {
    Strings voices;
    VEC(Fade) fades; // one for each of those
} VoiceFades;

// All zeros if the voice has none.
Fade voice_fade(const VoiceFades *fades, const char *voice);
void voice_fades_add(VoiceFades *fades, const char *voice, Fade fade);
void voice_fades_free(VoiceFades *fades);

// What becomes of a voice's fade when a command acts at `cycle`, with a --fade of `cycles` or 0.
Fade fade_after(Fade fade, bool was_audible, bool is_audible, double cycle, double cycles);
