#include "live/render/replay.h"

#include "live/overrides.h"

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    Replay *replay = context;
    (void)voice;
    message_at(replay->messages, transport_source(&replay->transport), SEVERITY_WARNING,
               failure->at, failure->message);
    replay->transport.sequencer.failed = NULL;
}

static bool replay_command(Replay *replay, LoggedCommand *logged) {
    if (rat_less(logged->at, replay->transport.floor))
        return message_error(replay->messages, "the log goes back in time at cycle %s",
                             rat_text(logged->at).text);
    SetUpdate update;
    bool done =
        set_state_prepare(&replay->state, &logged->command, logged->at, &update, replay->messages);
    if (done) {
        transport_take(&replay->transport, &update.change, logged->frame);
        set_state_commit(&replay->state, &update);
        replay->transport.sequencer.failed = voice_failed;
    }
    if (done && command_is(&logged->command, VERB_EDITS)) {
        strings_free(&replay->sounds.sample_folders);
        replay->sounds.sample_folders = strings_copy(&update.version->source.sample_folders);
        replay->edited = true;
    }
    set_update_free(&update);
    command_free(&logged->command);
    return done;
}

static bool advance(void *context, int64_t until, const OnsetSink *sink) {
    Replay *replay = context;
    LoggedSet *set = replay->set;
    Transport *transport = &replay->transport;
    const SetEnding *ending = &set->ending;
    int64_t last = ending->fade_frames > 0 ? ending->fade_from : ending->frames;
    until = MIN_OF(until + (int64_t)(ONSET_EARLY_SECONDS_MAX * (double)set->rate), last);
    transport->sink = *sink;
    // Commands go by frame, because a seek makes cycles go back.
    while (replay->next < set->commands.count && set->commands.items[replay->next].frame <= until)
        if (!replay_command(replay, &set->commands.items[replay->next++]))
            return false;
    Rat cycle = tempo_cycle_at(&transport->tempo, until);
    if (replay->next < set->commands.count)
        cycle = rat_min(cycle, set->commands.items[replay->next].at);
    transport_advance(transport, cycle);
    if (until == last && ending->fade_frames > 0 && !replay->faded)
        sink->fade_out(sink->context, ending->fade_from, ending->fade_frames);
    replay->faded = until == last;
    return true;
}

static void name_voices(KeySet *names, const Piece *piece) {
    VEC_EACH (voice, piece->voices)
        key_set_add(names, voice->name, strlen(voice->name));
}

// Stems must be known from the start, so every edit is compiled once beforehand.
static void find_voices(Replay *replay) {
    const Source *first = &replay->first->source;
    const Text *text = &first->text;
    Strings overrides = {0};
    name_voices(&replay->voices, first->piece);
    VEC_EACH (logged, replay->set->commands) {
        if (!command_is(&logged->command, VERB_EDITS))
            continue;
        Text warnings = {0};
        overrides_follow(&overrides, text, &logged->command, &warnings);
        text = command_is(&logged->command, VERB_BRINGS_TEXT) ? &logged->command.text : text;
        Version *version = version_compile(first, logged->command.path, text, &replay->set->options,
                                           &overrides, &warnings);
        if (version)
            name_voices(&replay->voices, version->source.piece);
        version_release(version);
        VEC_FREE(warnings);
    }
    strings_free(&overrides);
    VEC_EACH (name, replay->voices.keys)
        VEC_PUSH(replay->voice_names, name->bytes);
}

bool replay_open(Replay *replay, LoggedSet *set, Text *messages) {
    if (!compile_to_play(&set->source, &set->options, messages))
        return false;
    Version *first = version_from(&set->source);
    *replay = (Replay){.sounds = {.name = first->source.name,
                                  .piece = first->source.piece,
                                  .sample_folders = strings_copy(&first->source.sample_folders)},
                       .set = set,
                       .messages = messages,
                       .first = first};
    find_voices(replay);
    set_state_open(&replay->state, first, &set->options);
    transport_open(&replay->transport, first, set->rate, set->start, set->end, &replay->voices,
                   (OnsetSink){0});
    replay->transport.sequencer.failed = voice_failed;
    replay->transport.sequencer.context = replay;
    replay->score = (Score){.context = replay,
                            .frames = set->ending.frames,
                            .advance = advance,
                            .voice_names = replay->voice_names.items,
                            .voice_count = replay->voice_names.count,
                            .was_live = true,
                            .edited = &replay->edited};
    return true;
}

void replay_close(Replay *replay) {
    transport_close(&replay->transport);
    set_state_close(&replay->state);
    version_release(replay->first);
    strings_free(&replay->sounds.sample_folders);
    VEC_FREE(replay->voice_names);
    key_set_free(&replay->voices);
}
