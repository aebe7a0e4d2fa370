#include "app/live/set_render.h"

#include "app/live/scene.h"
#include "app/progress.h"
#include "app/terminal.h"
#include "io/files/audio_file.h"

typedef struct {
    LoggedSet *set;
    Scene scene;
    Transport transport;
    size_t next_act;
    Source sounds; // with no text, since the spans of events point into many
    bool edited, faded;
} Replay;

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    (void)voice;
    source_report(transport_source(context), SEVERITY_WARNING, failure->at, failure->message);
    ((Transport *)context)->sequencer.failed = NULL;
}

static bool replay_act(Replay *replay, LoggedAct *logged) {
    if (rat_less(logged->at, replay->transport.floor))
        return refuse("the log goes back in time at cycle %s", rat_text(logged->at).text);
    Move move;
    bool done = scene_prepare(&replay->scene, &logged->act, logged->at, &move);
    if (done) {
        transport_take(&replay->transport, &move.change, logged->frame);
        scene_commit(&replay->scene, &move);
        replay->transport.sequencer.failed = voice_failed;
    }
    if (done && act_is_edit(&logged->act)) {
        strings_free(&replay->sounds.sample_folders);
        replay->sounds.sample_folders = strings_copy(&move.edition->source.sample_folders);
        replay->edited = true;
    }
    move_free(&move);
    act_free(&logged->act);
    return done;
}

static bool advance(void *context, int64_t until, const OnsetSink *sink) {
    Replay *replay = context;
    LoggedSet *set = replay->set;
    Transport *transport = &replay->transport;
    int64_t last = set->fade_frames > 0 ? set->fade_from : set->frames;
    until = MIN_OF(until + (int64_t)(ONSET_EARLY_SECONDS_MAX * (double)set->rate), last);
    transport->sink = *sink;
    // Acts go by frame, because a seek makes cycles go back.
    while (replay->next_act < set->acts.count && set->acts.items[replay->next_act].frame <= until)
        if (!replay_act(replay, &set->acts.items[replay->next_act++]))
            return false;
    Rat cycle = tempo_cycle_at(&transport->tempo, until);
    if (replay->next_act < set->acts.count)
        cycle = rat_min(cycle, set->acts.items[replay->next_act].at);
    transport_advance(transport, cycle);
    if (until == last && set->fade_frames > 0 && !replay->faded)
        sink->fade_out(sink->context, set->fade_from, set->fade_frames);
    replay->faded = until == last;
    return true;
}

static void name_voices(KeySet *names, const Piece *piece) {
    VEC_EACH (voice, piece->voices)
        key_set_add(names, voice->name, strlen(voice->name));
}

// Stems must be known from the start, so every edit is loaded once beforehand.
static void survey_edits(const LoggedSet *set, const Edition *first, KeySet *names) {
    const Text *text = &first->source.text;
    Strings overrides = {0};
    Text warnings = {0};
    name_voices(names, first->source.piece);
    terminal_capture(&warnings);
    VEC_EACH (logged, set->acts) {
        if (!act_is_edit(&logged->act))
            continue;
        overrides_follow(&overrides, text, &logged->act);
        text = logged->act.kind == ACT_EVAL ? &logged->act.text : text;
        Edition *edition = edition_load(first, text, &set->arguments, &overrides);
        if (edition)
            name_voices(names, edition->source.piece);
        edition_release(edition);
        warnings.count = 0;
    }
    terminal_capture(NULL);
    VEC_FREE(warnings);
    strings_free(&overrides);
}

static bool render_set(LoggedSet *set, RenderSettings settings) {
    if (!source_load(&set->source, &set->arguments, NULL, 0))
        return false;
    Edition *first = edition_from(&set->source);
    KeySet names = {0};
    survey_edits(set, first, &names);
    VEC(const char *) voices = {0};
    VEC_EACH (name, names.keys)
        VEC_PUSH(voices, name->bytes);
    Replay replay = {.set = set,
                     .sounds = {.name = first->source.name,
                                .piece = first->source.piece,
                                .sample_folders = strings_copy(&first->source.sample_folders)}};
    scene_open(&replay.scene, first, &set->arguments);
    transport_open(&replay.transport, first, set->rate, set->start, set->end, &names,
                   (OnsetSink){0});
    replay.transport.sequencer.failed = voice_failed;
    replay.transport.sequencer.context = &replay.transport;
    settings.format.rate = set->rate;
    bool written = render_with_progress(&replay.sounds,
                                        &(Score){&replay, set->frames, advance, NULL, voices.items,
                                                 voices.count, true, &replay.edited},
                                        settings, &(Text){0});
    transport_close(&replay.transport);
    scene_close(&replay.scene);
    edition_release(first);
    strings_free(&replay.sounds.sample_folders);
    VEC_FREE(voices);
    key_set_free(&names);
    return written;
}

ExitStatus render_set_log(const Arguments *arguments, const RenderSettings *settings) {
    static const char *const fixed[] = {"--cycles", "--from", "--rate", "--loop",
                                        "--trace",  "--cps",  "-D",     "-e"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (argument(arguments, fixed[i]))
            return complain("a log is rendered as it was played, so %s does not apply", fixed[i]);
    LoggedSet set;
    SoundFormat format;
    bool written = logged_set_read(&set, arguments->operands.items[0]) &&
                   audio_format_for_path(settings->path, &format, arguments->messages);
    VEC_EACH (given, arguments->options)
        if (strcmp(given->option->name, "--samples") == 0)
            VEC_PUSH(set.arguments.options, *given);
    written = written && render_set(&set, *settings);
    logged_set_free(&set);
    return written ? EXIT_FINE : EXIT_BAD_INPUT;
}
