// The verbs that choose who is heard.
#include "live/verbs/verb.h"

static bool names_a_voice(const VerbCall *call, const char *glob) {
    Nearest nearest = {.wanted = glob};
    VEC_EACH (voice, call->piece->voices) {
        if (glob_matches(glob, voice->name))
            return true;
        nearest_offer(&nearest, voice->name);
    }
    return verb_unknown_name(call, "voice", &nearest);
}

static bool voices_are_known(const VerbCall *call) {
    VEC_EACH (glob, call->command->operands)
        if (!names_a_voice(call, *glob))
            return false;
    return true;
}

bool verb_solo(const VerbCall *call) {
    if (call->update)
        voice_list_update(&call->update->settings.soloed, call->piece, call->command,
                          call->command->verb->variant);
    return voices_are_known(call);
}

bool verb_mute(const VerbCall *call) {
    bool mutes = call->command->verb->variant;
    if (call->update) {
        SetSettings *settings = &call->update->settings;
        // After a hush, `unmute kick` brings back the kick alone.
        if (!mutes && settings->hushed)
            voice_list_update(&settings->muted, call->piece, &(LiveCommand){0}, true);
        voice_list_update(&settings->muted, call->piece, call->command, mutes);
        if (!mutes)
            voice_list_update(&settings->stopped, call->piece, call->command, false);
        settings->hushed &= mutes;
    }
    return voices_are_known(call);
}

bool verb_stop(const VerbCall *call) {
    if (call->update)
        voice_list_update(&call->update->settings.stopped, call->piece, call->command, true);
    return voices_are_known(call);
}

bool verb_hush(const VerbCall *call) {
    call->update->settings.hushed = call->update->change.hushes = true;
    return true;
}
