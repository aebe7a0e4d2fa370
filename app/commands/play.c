#include "app/preflight.h"
#include "app/sound/interrupt.h"
#include "app/sound/outputs.h"
#include "app/terminal.h"
#include "audio/schedule/frame_clock.h"
#include "audio/schedule/sequencer.h"

#define TICK_SECONDS 0.004
#define LOAD_AHEAD_SECONDS 2.0
#define LEAD_SECONDS 0.15
#define FADE_SECONDS 0.25
// SuperDirt's limiter holds its sound back by this much.
#define DIRT_DELAY_SECONDS 0.02
// Little enough that a runaway voice is stopped before the others miss a note.
enum { LIVE_STEPS_MAX = 200000 };

typedef struct {
    const Source *source;
    Outputs *outputs;
    TempoMap tempo;
    Sequencer playing, loading;

    KeySet said;
} Transport;

static int64_t frames_in(const Transport *transport, double seconds) {
    return (int64_t)(seconds * (double)outputs_rate(transport->outputs));
}

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    Transport *transport = context;
    SourceSpan at =
        failure->at.length ? failure->at : transport->source->piece->voices.items[voice].at;
    if (is_news(&transport->said, rat_text(rat_int(at.offset)).text))
        source_report(transport->source, SEVERITY_WARNING, at, failure->message);
}

static void load_until(Transport *transport, int64_t frame, bool wait) {
    OnsetSink loader = outputs_loader(transport->outputs, wait);
    if (outputs_device(transport->outputs))
        sequencer_advance(&transport->loading, &transport->tempo,
                          tempo_cycle_at(&transport->tempo, frame), &loader);
}

static void rejoin_after_stall(Transport *transport, int64_t earliest) {
    int64_t behind = outputs_now(transport->outputs) -
                     tempo_time_of(&transport->tempo, transport->playing.next).frame;
    if (behind <= 0 || !sequencer_has_more(&transport->playing))
        return;
    warn("fell behind, and skipped %.2f s", (double)behind / (double)transport->tempo.rate);
    transport->playing.next = tempo_cycle_at(&transport->tempo, earliest);
    transport->loading.next = rat_max(transport->loading.next, transport->playing.next);
}

static void schedule(Transport *transport) {
    Sequencer *playing = &transport->playing;
    OnsetSink sink = outputs_sink(transport->outputs);
    int64_t earliest = outputs_earliest(transport->outputs);
    rejoin_after_stall(transport, earliest);
    sequencer_advance(
        playing, &transport->tempo,
        tempo_cycle_at(&transport->tempo, earliest + frames_in(transport, LEAD_SECONDS)), &sink);
    load_until(transport, earliest + frames_in(transport, LOAD_AHEAD_SECONDS), false);
    Budget budget = {.steps_left = LIVE_STEPS_MAX};
    Rat ended = performance_ended_by(playing->performance, playing->next, &budget);
    if (rat_valid(ended))
        playing->end = transport->loading.end = ended;
}

static bool is_over(const Transport *transport) {
    return !sequencer_has_more(&transport->playing) && outputs_are_silent(transport->outputs) &&
           outputs_now(transport->outputs) >=
               tempo_time_of(&transport->tempo, transport->playing.end).frame;
}

static bool perform(Transport *transport) {
    Outputs *outputs = transport->outputs;
    Rat cps = transport->source->piece->cps;
    transport->tempo = tempo_map(outputs_rate(outputs), cps, RAT_ZERO, 0);
    load_until(transport, frames_in(transport, LEAD_SECONDS), true);
    int64_t start = outputs_earliest(outputs) + frames_in(transport, TICK_SECONDS);
    transport->tempo = tempo_map(outputs_rate(outputs), cps, RAT_ZERO, start);
    bool alive = true;
    while (!interrupted() && !is_over(transport) && (alive = outputs_poll(outputs))) {
        schedule(transport);
        sleep_seconds(TICK_SECONDS);
    }
    if (alive && interrupted()) {
        OnsetSink sink = outputs_sink(outputs);
        sink.fade_out(outputs, outputs_earliest(outputs), frames_in(transport, FADE_SECONDS));
        while (!outputs_are_silent(outputs) && (alive = outputs_poll(outputs)))
            sleep_seconds(TICK_SECONDS);
    }
    return alive;
}

static bool read_settings(const Arguments *arguments, OutputSettings *settings) {
    *settings = (OutputSettings){.device = argument(arguments, "--device"),
                                 .limited = true,
                                 .dirt = argument(arguments, "--dirt"),
                                 .osc = argument(arguments, "--osc"),
                                 .midi = argument(arguments, "--midi")};
    settings->sampler = !settings->dirt || settings->device || argument(arguments, "--sampler");
    settings->dirt_shift = settings->sampler ? -DIRT_DELAY_SECONDS : 0;
    Rat latency = {1, 10};
    if (!argument_positive(arguments, "--latency", &latency))
        return false;
    settings->latency = rat_to_double(latency);
    if (settings->latency > LOAD_AHEAD_SECONDS)
        complain("--latency is in seconds, and can be %g at most", LOAD_AHEAD_SECONDS);
    return settings->latency <= LOAD_AHEAD_SECONDS;
}

static ExitStatus run_play(const Arguments *arguments) {
    Source source;
    OutputSettings settings;
    Transport transport = {.source = &source};
    Rat cycles = RAT_INVALID;
    if (!read_settings(arguments, &settings) ||
        !argument_positive(arguments, "--cycles", &cycles) || !source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    preflight_print(source.piece);
    interrupt_catch();
    transport.outputs = outputs_open(&source, &settings);
    Performance *performance = performance_new(source.piece);
    transport.playing = transport.loading = (Sequencer){
        .performance = performance, .next = RAT_ZERO, .end = cycles, .steps_max = LIVE_STEPS_MAX};
    transport.playing.failed = voice_failed;
    transport.playing.context = &transport;
    bool played = transport.outputs && perform(&transport);
    if (transport.outputs)
        outputs_close(transport.outputs);
    sequencer_free(&transport.playing);
    sequencer_free(&transport.loading);
    key_set_free(&transport.said);
    performance_free(performance);
    source_close(&source);
    return played ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command play_command = {
    .name = "play",
    .operands = "FILE [OPTIONS]",
    .summary = "Play a piece through the sampler or SuperDirt",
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
            {0}},
    .reads_piece = true,
    .run = run_play,
};
