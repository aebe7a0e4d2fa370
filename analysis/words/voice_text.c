#include "analysis/words/voice_text.h"

#include "analysis/words/run_text.h"

// With no `play` line every net is a voice, even one that only feeds or counts.
static bool is_meant_to_sound(const Piece *piece, size_t voice) {
    return piece->has_play_lines || net_makes_sound(piece->nets.items[voice]);
}

bool write_voice_trouble(Text *out, const Piece *piece, size_t voice, const VoiceFate *fate) {
    const char *name = piece->voices.items[voice].name;
    if (fate->sounds == ANSWER_NO && is_meant_to_sound(piece, voice)) {
        text_format(out, "the voice `%s` can never sound", name);
        return true;
    }
    if (fate->falls_silent != ANSWER_YES)
        return false;
    text_format(out, "the voice `%s` %s silent for good, ", name,
                fate->always_so == ANSWER_YES ? "falls" : "can fall");
    bool varies = false;
    VEC_EACH (net, piece->nets)
        varies |= net_has_choices(*net);
    text_add(out, varies ? "as early as " : "after ");
    write_moment(out, fate->silent_from, piece->cps);
    return true;
}
