// The verbs that put a new version in place of the playing one.
#include "dsl/blocks.h"
#include "live/overrides.h"
#include "live/verbs/verb.h"

static bool has_overrides(const Version *version, const SourceOptions *options,
                          const Strings *overrides) {
    const Strings *all = &version->source.definitions;
    size_t first = options->definitions.count;
    bool same = all->count == first + overrides->count;
    for (size_t i = 0; same && i < overrides->count; i++)
        same = strcmp(all->items[first + i], overrides->items[i]) == 0;
    return same;
}

// It has usually been compiled already, against what is playing now.
static bool compile(const VerbCall *call) {
    LiveCommand *edit = call->command;
    const SetState *state = call->state;
    const Version *playing = set_state_version(state);
    Strings *overrides = &call->update->settings.overrides;
    bool is_stale = set_state_must_compile(state, edit);
    if (is_stale && !edit_resolve(edit, playing, &state->revisions, call->messages))
        return false;
    // An `unset` that waited may find its override gone already, which is what it wanted.
    Text unneeded = {0};
    overrides_follow(overrides, &playing->source, edit, &unneeded);
    VEC_FREE(unneeded);
    if (is_stale ||
        (edit_kind(edit) != EDIT_NEXT && !has_overrides(edit->compiled, state->options, overrides)))
        edit_compile(edit, playing, state->options, overrides, call->messages);
    return edit->compiled;
}

// A whole text ends a hush and every stop. A block does so only for its own voices.
static void bring_back(SetSettings *settings, const LiveCommand *edit, const Piece *piece) {
    LiveCommand named = {0};
    Strings globs = {0};
    if (edit->block && (settings->hushed || settings->stopped.count > 0)) {
        block_voices(&edit->text, &globs);
        VEC_EACH (glob, globs)
            VEC_PUSH(named.operands, *glob);
        if (globs.count > 0 && settings->hushed)
            voice_list_update(&settings->stopped, piece, &(LiveCommand){0}, true);
    }
    if (!edit->block || globs.count > 0) {
        voice_list_update(&settings->stopped, piece, &named, false);
        settings->hushed = false;
    }
    VEC_FREE(named.operands);
    strings_free(&globs);
}

// Nothing of the last song is left but the knobs, which are where the hardware is.
static void start_song(SetUpdate *update, const Piece *piece) {
    update->handover = handover_new(piece);
    update->change.seek_to = RAT_ZERO;
    update->change.starts_song = true;
    strings_free(&update->settings.muted);
    strings_free(&update->settings.soloed);
}

bool verb_edit(const VerbCall *call) {
    const LiveCommand *edit = call->command;
    SetUpdate *update = call->update;
    SetSettings *settings = &update->settings;
    if (!compile(call))
        return false;
    const Piece *piece = edit->compiled->source.piece;
    version_release(update->version);
    update->version = version_hold(edit->compiled);
    update->edit = edit;
    if (edit_kind(edit) == EDIT_NEXT)
        start_song(update, piece);
    else
        update->handover = handover_edit(set_state_playing(call->state), piece, update->change.at);
    if (edit_kind(edit) == EDIT_NEXT || !set_state_keeps_tempo(call->state, piece)) {
        settings->cps = piece->cps;
        settings->follows_tempo = piece_has_tempo_pattern(piece);
        update->change.retimes = true;
    }
    if (command_is(edit, VERB_BRINGS_TEXT) && !edit->keeps_hush)
        bring_back(settings, edit, piece);
    voice_list_update(&settings->muted, piece, NULL, false);
    voice_list_update(&settings->soloed, piece, NULL, false);
    voice_list_update(&settings->stopped, piece, NULL, false);
    return true;
}
