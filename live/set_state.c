#include "live/set_state.h"

#include "analysis/handover/knob_places.h"
#include "dsl/messages.h"

SourceOptions later_song_options(const SourceOptions *first) {
    SourceOptions later = *first;
    later.definitions = (Strings){0};
    return later;
}

void set_state_open(SetState *state, Version *version, const SourceOptions *options) {
    const Piece *piece = version->source.piece;
    *state =
        (SetState){.options = options, .handover = handover_new(piece), .settings.cps = piece->cps};
    state->settings.follows_tempo = piece_has_tempo_pattern(piece);
    state->later_options = later_song_options(options);
    history_add(&state->history, (Generation){version, performance_new(piece)}, false);
}

static void settings_free(SetSettings *settings) {
    strings_free(&settings->muted);
    strings_free(&settings->soloed);
    strings_free(&settings->stopped);
    voice_fades_free(&settings->fades);
    strings_free(&settings->overrides);
}

void set_state_close(SetState *state) {
    handover_free(state->handover);
    history_free(&state->history);
    settings_free(&state->settings);
    revisions_free(&state->revisions);
}

bool voice_list_has(const Strings *list, const char *voice) {
    VEC_EACH (name, *list)
        if (strcmp(*name, voice) == 0)
            return true;
    return false;
}

void voice_list_update(Strings *list, const Piece *piece, const LiveCommand *command, bool listed) {
    Strings fresh = {0};
    VEC_EACH (voice, piece->voices) {
        bool named = command && command->operands.count == 0;
        for (size_t i = 0; command && i < command->operands.count; i++)
            named |= glob_matches(command->operands.items[i], voice->name);
        if (named ? listed : voice_list_has(list, voice->name))
            strings_add(&fresh, voice->name);
    }
    strings_free(list);
    *list = fresh;
}

bool voice_is_audible(const SetSettings *settings, const char *voice) {
    return !settings->hushed && !voice_list_has(&settings->muted, voice) &&
           !voice_list_has(&settings->stopped, voice) &&
           (settings->soloed.count == 0 || voice_list_has(&settings->soloed, voice));
}

bool set_state_keeps_tempo(const SetState *state, const Piece *edited) {
    enum { WRITTEN_MAX = 1 << 16 };
    const Piece *playing = set_state_version(state)->source.piece;
    if (!piece_has_tempo_pattern(playing) || !piece_has_tempo_pattern(edited))
        return piece_has_tempo_pattern(playing) == piece_has_tempo_pattern(edited) &&
               rat_equal(edited->cps, playing->cps);
    Text before = {0}, after = {0};
    pattern_write(&before, playing->tempo, WRITTEN_MAX);
    pattern_write(&after, edited->tempo, WRITTEN_MAX);
    bool same = playing->tempo_is_bpm == edited->tempo_is_bpm &&
                strcmp(text_string(&before), text_string(&after)) == 0;
    VEC_FREE(before);
    VEC_FREE(after);
    return same;
}

Rat set_state_tempo_after(const SetState *state, const Piece *edited) {
    return set_state_keeps_tempo(state, edited) ? state->settings.cps : edited->cps;
}

bool set_state_must_compile(const SetState *state, const LiveCommand *edit) {
    const char *path = set_state_version(state)->source.path,
               *assumed = edit->compiled ? edit->compiled->source.path : NULL;
    bool same_place = edit->path || strcmp(path ? path : "", assumed ? assumed : "") == 0;
    bool stands_alone =
        same_place && (edit_kind(edit) == EDIT_NEXT ||
                       (edit_kind(edit) == EDIT_TEXT && state->settings.overrides.count == 0));
    return !edit->compiled ||
           (edit->compiled_against != set_state_version(state)->number && !stands_alone);
}

void edit_compile(LiveCommand *edit, const Version *playing, const SourceOptions *options,
                  const Strings *overrides, Text *messages) {
    SourceOptions later = later_song_options(options);
    if (edit_kind(edit) == EDIT_NEXT)
        options = &later;
    version_release(edit->compiled);
    Source like = playing->source;
    like.used = edit->whole_files;
    edit->compiled =
        version_compile(&like, edit->whole_path, &edit->whole, options, overrides, messages);
    edit->compiled_against = playing->number;
}

// With --fade, the voices that the command brings in or takes out do so gradually.
static void choose_voices(const SetState *state, const LiveCommand *command, SetUpdate *update) {
    TransportChange *change = &update->change;
    const Piece *before = set_state_version(state)->source.piece;
    double cycle = rat_to_double(rat_valid(change->seek_to) ? change->seek_to : change->at);
    double cycles = command_is(command, VERB_FADES) ? rat_to_double(command->cycles) : 0;
    bool goes_on = !rat_valid(change->seek_to) && !change->hushes;
    VEC_EACH (voice, update->version->source.piece->voices) {
        bool is_audible = voice_is_audible(&update->settings, voice->name);
        Fade fade = voice_fade(&state->settings.fades, voice->name);
        if (fade_exists(fade) || cycles > 0) {
            bool was_audible = !change->starts_song &&
                               piece_find_voice(before, voice->name) != NO_INDEX &&
                               voice_is_audible(&state->settings, voice->name);
            fade = fade_after(goes_on ? fade : (Fade){0}, was_audible, is_audible, cycle, cycles);
        }
        voice_fades_add(&update->settings.fades, voice->name, fade);
        VEC_PUSH(change->fades, fade);
        VEC_PUSH(change->audible, is_audible || fade_exists(fade));
    }
    if (update->settings.fades.voices.count == 0)
        change->fades.count = 0;
}

bool set_state_prepare(const SetState *state, LiveCommand *command, Rat at, SetUpdate *update,
                       Text *messages) {
    assert(!command_is(command, VERB_UNLOGGED) && !rat_less(at, state->handover->at));
    const SetSettings *now = &state->settings;
    const Piece *piece = set_state_version(state)->source.piece;
    *update = (SetUpdate){
        .change.at = at, .settings = *now, .version = version_hold(set_state_version(state))};
    update->settings.muted = strings_copy(&now->muted);
    update->settings.soloed = strings_copy(&now->soloed);
    update->settings.fades = (VoiceFades){0};
    update->settings.stopped = strings_copy(&now->stopped);
    update->settings.overrides = strings_copy(&now->overrides);
    if (command_is(command, VERB_POKES))
        update->handover = handover_edit(set_state_playing(state), piece, at);
    if (!command->verb->run(&(VerbCall){command, messages, piece, state, update, NULL}))
        return false;
    if (!update->handover && nets_hear_knobs_change(piece, now->knobs, update->settings.knobs))
        update->handover = handover_edit(set_state_playing(state), piece, at);
    if (update->handover)
        handover_set_knobs(update->handover, update->settings.knobs);
    TransportChange *change = &update->change;
    change->cps = update->settings.cps;
    change->paused = update->settings.paused;
    memcpy(change->knobs, update->settings.knobs, sizeof change->knobs);
    change->follows_tempo = update->settings.follows_tempo;
    change->cycles = command->cycles;
    choose_voices(state, command, update);
    if (!update->handover)
        return true;
    handover_settle(update->handover, set_state_playing(state).performance);
    if (update->handover->harm.failed)
        return message_error(messages, "that would stop its part of the net: %s",
                             update->handover->harm.message);
    update->twin = handover_perform(update->handover);
    change->next = (Generation){update->version, handover_perform(update->handover)};
    change->needs_past = update->handover->needs_past;
    Failure failure = {0};
    return handover_warm_up(update->handover, change->next.performance, &failure) ||
           message_failure(messages, &update->version->source, &failure);
}

void set_state_commit(SetState *state, SetUpdate *update) {
    SetSettings old = state->settings;
    state->settings = update->settings;
    update->settings = old;
    if (!update->handover)
        return;
    assert(update->twin && update->handover->piece == update->version->source.piece);
    if (update->change.starts_song) {
        state->song++;
        state->options = &state->later_options;
    }
    if (update->edit)
        revisions_follow(&state->revisions, update->edit, set_state_version(state));
    handover_free(state->handover);
    state->handover = update->handover;
    history_add(&state->history, (Generation){update->version, update->twin},
                update->handover->needs_past);
    update->handover = NULL;
    update->twin = NULL;
}

void set_update_free(SetUpdate *update) {
    change_free(&update->change);
    performance_free(update->twin);
    handover_free(update->handover);
    settings_free(&update->settings);
    version_release(update->version);
    VEC_FREE(update->answer);
}
