#include "app/live/crew.h"
#include "app/live/recorder.h"
#include "app/live/scheduler.h"
#include "app/live/socket.h"
#include "app/terminal.h"
#include "app/trace_option.h"
#include "app/web/web.h"
#include "io/outputs.h"
#include "system/interrupt.h"

#define LATENCY_SECONDS_MAX 2.0

typedef struct {
    const Arguments *arguments;
    OutputSettings settings;
    Rat end;
    const char *record_path;
    Edition *edition;
    Crew crew;
    Web *web;
    Outputs *outputs;
    Recorder recorder;
} Set;

static bool read_settings(Set *set) {
    const Arguments *arguments = set->arguments;
    OutputSettings *settings = &set->settings;
    set->record_path = argument(arguments, "--record");
    *settings = (OutputSettings){.device = argument(arguments, "--device"),
                                 .tapped = set->record_path && !is_set_log(set->record_path),
                                 .dirt = argument(arguments, "--dirt"),
                                 .osc = argument(arguments, "--osc"),
                                 .midi = argument(arguments, "--midi"),
                                 .midi_clock = argument(arguments, "--midi-clock")};
    settings->sampler = !settings->dirt || settings->device || argument(arguments, "--sampler");
    Rat latency = {1, 10};
    if (!argument_positive(arguments, "--latency", &latency) ||
        !argument_positive(arguments, "--cycles", &set->end))
        return false;
    settings->latency = rat_to_double(latency);
    if (settings->latency > LATENCY_SECONDS_MAX)
        return refuse("--latency is in seconds, and can be %g at most", LATENCY_SECONDS_MAX);
    if (settings->tapped && !settings->sampler)
        return refuse("SuperDirt's sound cannot be recorded here: add --sampler, or keep just the "
                      "log with --record SET.log");
    if (set->record_path && argument(arguments, "--trace"))
        return refuse("a witness cannot be recorded; `render --trace` writes it to a file");
    return !settings->midi_clock || settings->midi ||
           refuse("--midi-clock needs a port: add --midi PORT");
}

static bool perform(Set *set) {
    const Source *source = &set->edition->source;
    Recorder *recorder = set->record_path ? &set->recorder : NULL;
    Scheduler scheduler;
    scheduler_start(&scheduler, set->outputs, set->edition, set->end);
    if (recorder)
        set_log_begin(&recorder->log, source, set->arguments, outputs_rate(set->outputs),
                      scheduler.transport.tempo.anchor.frame, set->end);
    LiveStage *stage = stage_open(set->edition, set->arguments, recorder ? &recorder->log : NULL,
                                  scheduler_position(&scheduler));
    crew_start(&set->crew, stage,
               source->path && !argument(set->arguments, "--trace") ? source : NULL);
    web_start(set->web, stage);
    if (recorder)
        recorder_start(recorder, stage);
    bool fine = scheduler_run(&scheduler, stage);
    int64_t frames = outputs_now(set->outputs);
    if (recorder)
        recorder_stop(recorder);
    web_close(&set->web);
    crew_stop(&set->crew);
    stage_close(stage);
    if (recorder)
        fine &= recorder_finish(recorder, frames, scheduler.fade_from, scheduler.fade_frames);
    scheduler_free(&scheduler);
    return fine;
}

static bool perform_on_outputs(Set *set) {
    Failure failure = {0};
    set->outputs = outputs_open(&set->settings, &set->edition->source.sample_folders, &failure);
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
    if (!read_settings(&set) || !source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    bool fine = witness_install(&source, arguments);
    set.edition = edition_from(&source);
    if (fine) {
        preflight_print(set.edition->source.piece);
        interrupt_catch();
        fine = crew_open(&set.crew, arguments) && web_open(&set.web, arguments) &&
               perform_on_outputs(&set);
        web_close(&set.web);
        crew_close(&set.crew);
    }
    edition_release(set.edition);
    return fine ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command play_command = {
    .name = "play",
    .operands = "FILE [OPTIONS]",
    .summary = "Play a piece through the sampler or SuperDirt, following edits",
    .example = "petrichor play -e 's(\"bd [~ sd] hh*3\")'",
    .options =
        (const Option[]){
            {"--cycles", "N", "stop after this many cycles"},
            {"--device", "NAME", "the sound device, by its number or part of its name"},
            {"--dirt", "[HOST:PORT]", "play through SuperDirt instead (127.0.0.1:57120)"},
            {"--sampler", NULL, "with --dirt, play through the sampler as well"},
            {"--latency", "SECONDS", "how far ahead of their time events are sent (0.1)"},
            {"--osc", "HOST:PORT", "where voices with an `osc` address go"},
            {"--midi", "PORT", "the MIDI output for voices that ask for one"},
            {"--midi-clock", NULL, "send MIDI clock there too"},
            {"--midi-in", "PORT", "keys poke the `!input` places, and knobs are cc(n)"},
            {"--listen", "PORT", "take pokes as OSC on 127.0.0.1"},
            {"--record", "OUT.wav", "record the sound, and OUT.log for `render` to play again"},
            WEB_OPTION,
            SOCKET_OPTION,
            WITNESS_OPTIONS,
            {0}},
    .reads_piece = true,
    .run = run_play,
};
