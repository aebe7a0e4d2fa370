#include "live/fades.h"

Fade voice_fade(const VoiceFades *fades, const char *voice) {
    for (size_t i = 0; i < fades->voices.count; i++)
        if (strcmp(fades->voices.items[i], voice) == 0)
            return fades->fades.items[i];
    return (Fade){0};
}

void voice_fades_add(VoiceFades *fades, const char *voice, Fade fade) {
    if (!fade_exists(fade))
        return;
    strings_add(&fades->voices, voice);
    VEC_PUSH(fades->fades, fade);
}

void voice_fades_free(VoiceFades *fades) {
    strings_free(&fades->voices);
    VEC_FREE(fades->fades);
}

// One that has closed is kept, since its fader holds down the notes that are still sounding.
Fade fade_after(Fade fade, bool was_audible, bool is_audible, double cycle, double cycles) {
    if (was_audible == is_audible)
        return is_audible && cycle >= fade.end ? (Fade){0} : fade;
    double from = fade_exists(fade) ? fade_position(fade, cycle) : was_audible;
    return (Fade){cycle, cycle + cycles, from, is_audible};
}
