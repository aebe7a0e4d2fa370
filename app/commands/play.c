#include "app/channels_option.h"
#include "app/live/recorder.h"
#include "app/live/services.h"
#include "app/live/socket.h"
#include "app/trace_option.h"
#include "app/web/web.h"
#include "io/backends.h"
#include "system/clock.h"
#include "system/interrupt.h"

#define LATENCY_SECONDS_MAX 2.0

typedef struct {
    const Arguments *arguments;
    OutputSettings settings;
    SourceOptions options;
    Rat end;
    const char *record_path;
    Version *version;
    Services services;
    Web *web;
    Outputs *outputs;
    Recorder recorder;
} Set;

static bool read_peers(OutputSettings *settings, const Arguments *arguments) {
    VEC_EACH (given, arguments->options) {
        if (strcmp(given->option->name, "--midi") == 0)
            VEC_PUSH(settings->midi, given->value);
        if (strcmp(given->option->name, "--offset") == 0 &&
            !offsets_set(&settings->offsets, given->value, arguments->messages))
            return false;
    }
    if (settings->link && settings->midi_sync)
        return refuse("a set can follow one clock: give --link or --midi-sync, not both");
    return !settings->midi_clock || settings->midi.count > 0 ||
           refuse("--midi-clock needs a port: add --midi PORT");
}

static const char *backend_option(const void *arguments, const char *name) {
    return argument(arguments, name);
}

static bool read_settings(Set *set) {
    const Arguments *arguments = set->arguments;
    OutputSettings *settings = &set->settings;
    set->record_path = argument(arguments, "--record");
    *settings = (OutputSettings){.device = argument(arguments, "--device"),
                                 .tapped = set->record_path && !is_set_log(set->record_path),
                                 .dirt = argument(arguments, "--dirt"),
                                 .option = backend_option,
                                 .options = arguments,
                                 .midi_sync = argument(arguments, "--midi-sync"),
                                 .link = argument(arguments, "--link"),
                                 .midi_clock = argument(arguments, "--midi-clock")};
    settings->sampler = !settings->dirt || settings->device || argument(arguments, "--sampler");
    Rat latency = {1, 10}, buffer = RAT_ZERO;
    if (!argument_positive(arguments, "--latency", &latency) ||
        !argument_positive(arguments, "--buffer", &buffer) ||
        !read_channels(arguments, &settings->channels) ||
        !argument_positive(arguments, "--cycles", &set->end))
        return false;
    settings->latency = rat_to_double(latency);
    if (settings->latency > LATENCY_SECONDS_MAX)
        return refuse("--latency is in seconds, and can be %g at most", LATENCY_SECONDS_MAX);
    settings->buffer = rat_to_double(buffer);
    if (settings->buffer > BUFFER_SECONDS_MAX ||
        (settings->buffer > 0 && settings->buffer < BUFFER_SECONDS_MIN))
        return refuse("--buffer is in seconds, from %g to %g; the default is %g",
                      BUFFER_SECONDS_MIN, BUFFER_SECONDS_MAX, BUFFER_SECONDS_DEFAULT);
    if (settings->tapped && !settings->sampler)
        return refuse("SuperDirt's sound cannot be recorded here: add --sampler, or keep just the "
                      "log with --record SET.log");
    if (settings->channels > 0 && !settings->sampler)
        return refuse(
            "--channels is for the sampler; SuperDirt's outputs are set in SuperCollider");
    if (set->record_path && argument(arguments, "--trace"))
        return refuse("a witness cannot be recorded; `render --trace` writes it to a file");
    return read_peers(settings, arguments);
}

static bool perform(Set *set) {
    const Source *source = &set->version->source;
    Recorder *recorder = set->record_path ? &set->recorder : NULL;
    Player *player = player_open(
        (PlayerSettings){set->outputs, set->version, &set->options, set->end, .logged = recorder,
                         .waits_at_end = true, .log_path = set->recorder.log_path.items,
                         .recording_path = set->recorder.stream ? set->recorder.path.items : NULL});
    services_start(&set->services, player,
                   source->path && !argument(set->arguments, "--trace") ? source : NULL);
    web_start(set->web, player);
    if (recorder)
        recorder_start(recorder, player);
    PlayPhase phase;
    for (; (phase = player_schedule(player)) < PLAY_OVER; sleep_seconds(SCHEDULER_TICK_SECONDS))
        if (interrupted())
            player_stop(player);
    // First, because a terminal that has stopped reading could hold up whatever comes later.
    bool recorded = !recorder || recorder_finish(recorder);
    web_close(&set->web);
    services_stop(&set->services);
    Text messages = player_take_messages(player);
    print_messages(&messages);
    player_close(player);
    return recorded && phase == PLAY_OVER;
}

static bool perform_on_outputs(Set *set) {
    Failure failure = {0};
    set->settings.cps = rat_to_double(set->version->source.piece->cps);
    set->outputs = outputs_open(&set->settings, &set->version->source.sample_folders, &failure);
    if (!set->outputs)
        return refuse("%s", failure.message);
    Stream *tap = set->settings.tapped ? outputs_stream(set->outputs) : NULL;
    bool fine = (!set->record_path || recorder_open(&set->recorder, set->record_path, tap,
                                                    outputs_rate(set->outputs))) &&
                perform(set);
    if (set->record_path)
        recorder_free(&set->recorder);
    outputs_close(set->outputs);
    return fine;
}

static ExitStatus run_play(const Arguments *arguments) {
    Set set = {.arguments = arguments};
    Source source;
    if (!read_settings(&set) || !source_open(&source, arguments)) {
        VEC_FREE(set.settings.midi);
        return EXIT_BAD_INPUT;
    }
    bool fine = witness_install(&source, arguments) && source_options_read(&set.options, arguments);
    set.version = version_from(&source);
    if (fine) {
        preflight_print(set.version->source.piece);
        interrupt_catch();
        fine = services_open(&set.services, arguments) && web_open(&set.web, arguments) &&
               perform_on_outputs(&set);
        web_close(&set.web);
        services_close(&set.services);
    }
    version_release(set.version);
    VEC_FREE(set.settings.midi);
    source_options_free(&set.options);
    return fine ? EXIT_FINE : EXIT_BAD_INPUT;
}

#define OPTION(name, value, help) {name, value, help},
#define OPTIONS_OF_ROW(name, ...) __VA_ARGS__

const Command play_command = {
    .name = "play",
    .operands = "FILE [OPTIONS]",
    .summary = "Play a piece through the sampler or SuperDirt, following edits",
    .example = "petrichor play -e 's(\"bd [~ sd] hh*3\")'",
    .options =
        (const Option[]){
            {"--cycles", "N", "stop after this many cycles"},
            {"--device", "NAME", "the sound device, by its number or part of its name"},
            {"--buffer", "SECONDS",
             "sound held ready for the device; raise it if it crackles (0.1)"},
            CHANNELS_OPTION,
            {"--dirt", "[HOST:PORT]", "play through SuperDirt instead (127.0.0.1:57120)"},
            {"--sampler", NULL, "with --dirt, play through the sampler as well"},
            {"--latency", "SECONDS", "how far ahead of their time events are sent (0.1)"},
            {"--midi", "PORT", "a MIDI output for voices that ask for one; may be repeated"},
            {"--midi-clock", NULL, "send MIDI clock there too"},
            {"--midi-in", "PORT", "keys poke the `!input` places, and knobs are cc(n)"},
            {"--midi-sync", "PORT", "follow the MIDI clock that comes in there"},
            {"--link", NULL, "share tempo, bar, start and stop by Ableton Link, on the network"},
            {"--offset", "OUTPUT=MS", "make sampler, dirt, osc, midi, link or midi-sync later"},
            {"--listen", "PORT", "take pokes as OSC on 127.0.0.1"},
            {"--record", "OUT.wav", "record the sound, and OUT.log for `render` to play again"},
            WEB_OPTION,
            SOCKET_OPTION,
            WITNESS_OPTIONS,
            OUTPUT_BACKENDS(OPTIONS_OF_ROW) CLOCK_BACKENDS(OPTIONS_OF_ROW)
                LEADER_BACKENDS(OPTIONS_OF_ROW){0}},
    .reads_piece = true,
    .run = run_play,
};
