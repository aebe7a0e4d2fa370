#include "live/render/replay.h"

#include "live/overrides.h"

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    Replay *replay = context;
    (void)voice;
    message_at(replay->messages, transport_source(&replay->transport), SEVERITY_WARNING,
               failure->at, failure->message);
    replay->transport.sequencer.failed = NULL;
}

// A log that says what its sounds were can do without the folders that have gone.
static void use_folders(Replay *replay, const Source *source) {
    strings_free(&replay->sounds.sample_folders);
    VEC_EACH (folder, source->sample_folders)
        if (!replay->finder || replay->set->sounds.entries.count == 0 ||
            finder_can_open(replay->finder, *folder))
            strings_add(&replay->sounds.sample_folders, *folder);
}

static void switch_source(void *context, const Source *from, const Source *to) {
    Replay *replay = context;
    (void)from;
    use_folders(replay, to);
    replay->edited = true;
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
        use_folders(replay, &update.version->source);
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
    Rat cycle = transport_cycle_at(transport, until);
    if (replay->next < set->commands.count)
        cycle = rat_min(cycle, set->commands.items[replay->next].at);
    transport_advance(transport, cycle);
    if (until == last && ending->fade_frames > 0 && !replay->faded)
        sink->fade_out(sink->context, ending->fade_from, ending->fade_frames);
    replay->faded = until == last;
    return true;
}

static void take_names(Replay *replay, const Source *source, uint32_t song, KeySet *folders) {
    VEC_EACH (voice, source->piece->voices)
        voice_number(&replay->voices, voice->name, song);
    VEC_EACH (folder, source->sample_folders)
        key_set_add(folders, *folder, strlen(*folder));
}

// Stems and sounds must be known from the start, so every edit is compiled once beforehand. Returns
// all the sample folders that the set names.
static Strings find_voices(Replay *replay) {
    Version *playing = version_hold(replay->first);
    Strings overrides = {0}, folders = {0};
    KeySet distinct = {0};
    Revisions revisions = {0};
    uint32_t song = 0;
    SourceOptions later = later_song_options(&replay->set->options);
    take_names(replay, &playing->source, song, &distinct);
    VEC_EACH (logged, replay->set->commands) {
        LiveCommand *edit = &logged->command;
        if (command_is(edit, VERB_BRINGS_CODE))
            voice_number(&replay->voices, ONCE_VOICE, song);
        if (!command_is(edit, VERB_EDITS))
            continue;
        Text warnings = {0};
        if (edit_resolve(edit, playing, &revisions, &warnings)) {
            overrides_follow(&overrides, &playing->source, edit, &warnings);
            edit_compile(edit, playing, song > 0 ? &later : &replay->set->options, &overrides,
                         &warnings);
        }
        if (edit->compiled) {
            revisions_follow(&revisions, edit, playing);
            version_release(playing);
            playing = edit->compiled;
            edit->compiled = NULL;
            song += edit_kind(edit) == EDIT_NEXT;
            take_names(replay, &playing->source, song, &distinct);
        }
        VEC_FREE(edit->whole);
        used_files_free(&edit->whole_files);
        VEC_FREE(warnings);
    }
    VEC_EACH (name, replay->voices.keys)
        VEC_PUSH(replay->voice_names, name->bytes);
    VEC_EACH (folder, distinct.keys)
        strings_add(&folders, folder->bytes);
    revisions_free(&revisions);
    key_set_free(&distinct);
    strings_free(&overrides);
    version_release(playing);
    return folders;
}

bool replay_open(Replay *replay, LoggedSet *set, SoundFinder *finder, Text *messages) {
    if (!compile_to_play(&set->source, &set->options, messages))
        return false;
    Version *first = version_from(&set->source);
    *replay = (Replay){.sounds = {.name = first->source.name, .piece = first->source.piece},
                       .set = set,
                       .finder = finder,
                       .messages = messages,
                       .first = first};
    use_folders(replay, &first->source);
    Strings folders = find_voices(replay);
    set_state_open(&replay->state, first, &set->options);
    transport_open(&replay->transport, first, set->rate, set->start, set->end, &replay->voices,
                   (OnsetSink){0});
    replay->transport.sequencer.failed = voice_failed;
    replay->transport.sequencer.context = replay;
    replay->transport.switch_source = switch_source;
    replay->score = (Score){.context = replay,
                            .frames = set->ending.frames,
                            .advance = advance,
                            .voice_names = replay->voice_names.items,
                            .voice_count = replay->voice_names.count,
                            .was_live = true,
                            .edited = &replay->edited,
                            .journal = &set->sounds};
    if (finder && set->sounds.entries.count == 0)
        message_warning(messages,
                        "this log does not say what its sounds were, so they are whatever "
                        "has their names now");
    bool found = !finder || finder_resolve(finder, &set->sounds, &folders, messages);
    strings_free(&folders);
    if (!found)
        replay_close(replay);
    return found;
}

void replay_close(Replay *replay) {
    transport_close(&replay->transport);
    set_state_close(&replay->state);
    version_release(replay->first);
    strings_free(&replay->sounds.sample_folders);
    VEC_FREE(replay->voice_names);
    key_set_free(&replay->voices);
}
