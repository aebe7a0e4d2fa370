// The verbs that put a new version in place of the playing one.
#include "live/overrides.h"
#include "live/verbs/verb.h"

bool verb_edit(const VerbCall *call) {
    LiveCommand *edit = call->command;
    SetUpdate *update = call->update;
    SetSettings *settings = &update->settings;
    // An `unset` that waited may find its override gone already, which is what it wanted.
    Text unneeded = {0};
    overrides_follow(&settings->overrides, &update->version->source.text, edit, &unneeded);
    VEC_FREE(unneeded);
    if (set_state_must_compile(call->state, edit))
        edit_compile(edit, update->version, call->state->options, &settings->overrides,
                     call->messages);
    if (!edit->compiled)
        return false;
    const Piece *piece = edit->compiled->source.piece;
    version_release(update->version);
    update->version = version_hold(edit->compiled);
    update->handover = handover_edit(set_state_playing(call->state), piece, update->change.at);
    settings->cps = set_state_tempo_after(call->state, piece);
    settings->hushed &= !command_is(edit, VERB_BRINGS_TEXT) || edit->keeps_hush;
    voice_list_update(&settings->muted, piece, NULL, false);
    voice_list_update(&settings->soloed, piece, NULL, false);
    return true;
}
