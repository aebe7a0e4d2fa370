#include "app/channels_option.h"
#include "app/live/set_render.h"
#include "app/output.h"
#include "app/progress.h"
#include "app/trace_option.h"
#include "audio/midi/file.h"
#include "audio/mix/parallel.h"
#include "io/files/audio_file.h"
#include "live/render/span.h"
#include "system/platform.h"

enum { RATE_DEFAULT = 48000, OGG_RATE_MAX = 200000, FLAC_ANY_RATE_MAX = 65535 };
enum { LUFS_MIN = -60, LUFS_MAX = -4 };

static bool names_midi_file(const char *path) {
    return is_one_of(path_ending(path), ".mid .midi");
}

static bool read_format(const Arguments *arguments, RenderSettings *settings) {
    int depth = DEPTH_24;
    SoundFormat *format = &settings->format;
    if (!audio_format_for_path(settings->path, format, arguments->messages) ||
        !argument_choice(arguments, "--format", (const char *[]){"16", "24", "float", NULL},
                         &depth))
        return false;
    if (depth == DEPTH_FLOAT && format->container == CONTAINER_FLAC)
        return refuse("FLAC cannot hold floats: use --format 24, or a .wav");
    if (format->container == CONTAINER_OGG && format->rate > OGG_RATE_MAX)
        return refuse("Ogg cannot hold a --rate over %d: use a .flac or a .wav", OGG_RATE_MAX);
    if (format->container == CONTAINER_FLAC && format->rate > FLAC_ANY_RATE_MAX &&
        format->rate % 10 != 0)
        return refuse("in FLAC, a --rate over %d must be a multiple of 10", FLAC_ANY_RATE_MAX);
    // Stems are not limited, and in floats they cannot clip.
    bool floats = !argument(arguments, "--format") && format->container == CONTAINER_WAV;
    format->depth = floats && !settings->limited ? DEPTH_FLOAT : (Depth)depth;
    settings->stem_depth = floats ? DEPTH_FLOAT : (Depth)depth;
    return true;
}

static bool suits_midi(const Arguments *arguments) {
    const char *sound_options[] = {"--stems", "--rate",     "--format",  "--no-limiter",
                                   "--lufs",  "--no-meter", "--channels"};
    for (size_t i = 0; i < COUNT_OF(sound_options); i++)
        if (argument(arguments, sound_options[i]))
            return refuse("%s is for sound files, not MIDI", sound_options[i]);
    return true;
}

static bool read_loudness(const Arguments *arguments, RenderSettings *settings) {
    Rat lufs = RAT_INVALID;
    if (!argument_number(arguments, "--lufs", &lufs) || !rat_valid(lufs))
        return !argument(arguments, "--lufs");
    settings->lufs = rat_to_double(lufs);
    if (settings->lufs < LUFS_MIN || settings->lufs > LUFS_MAX)
        return refuse("--lufs takes a loudness from %d to %d, such as -14", LUFS_MIN, LUFS_MAX);
    return settings->limited || refuse("--lufs needs its limiter: leave out --no-limiter");
}

static bool read_settings(const Arguments *arguments, RenderSettings *settings) {
    *settings = (RenderSettings){
        .path = argument(arguments, "-o"),
        .format.rate = RATE_DEFAULT,
        .limited = !argument(arguments, "--no-limiter"),
        .metered = !argument(arguments, "--no-meter"),
        .stems = argument(arguments, "--stems"),
        .loop = argument(arguments, "--loop"),
    };
    if (!settings->path || !*settings->path)
        return refuse("render needs a file to write: add -o OUT.wav");
    int64_t threads = processor_count();
    if (!argument_integer(arguments, "--rate", RATE_MIN, RATE_MAX, &settings->format.rate) ||
        !argument_integer(arguments, "--threads", 1, THREADS_MAX, &threads) ||
        !read_channels(arguments, &settings->format.channels) ||
        !read_loudness(arguments, settings))
        return false;
    settings->threads = (size_t)threads;
    return names_midi_file(settings->path) ? suits_midi(arguments)
                                           : read_format(arguments, settings);
}

static bool render_midi(const Source *source, Span span, const char *path) {
    Bytes bytes = {0};
    Failure failure = {0};
    bool made = midi_file_make(source->piece, span, &bytes, &failure);
    if (!made)
        source_report_failure(source, &failure);
    bool written = made && write_output(path, source, false, bytes.items, bytes.count);
    if (written)
        say(stderr, "wrote %s: up to cycle %s\n", path, rat_text(span.end).text);
    VEC_FREE(bytes);
    return written;
}

static bool render_span_of(const Source *source, Performance *performance, Span span,
                           const RenderSettings *settings) {
    if (names_midi_file(settings->path))
        return render_midi(source, span, settings->path);
    Failure failure = {0};
    if (!performance_seek(performance, span.begin, &failure)) {
        source_report_failure(source, &failure);
        return false;
    }
    PieceScore storage;
    Text messages = {0};
    Score score =
        piece_score(&storage, source, performance, span, settings->format.rate, &messages);
    if (score.frames == 0)
        complain("%s cycles is shorter than one frame",
                 rat_text(rat_sub(span.end, span.begin)).text);
    bool written = score.frames > 0 && render_with_progress(source, &score, *settings, &messages);
    piece_score_free(&storage);
    return written;
}

static ExitStatus run_render(const Arguments *arguments) {
    RenderSettings settings;
    SpanRequest request = {RAT_INVALID, RAT_INVALID, argument(arguments, "--loop")};
    Source source;
    if (!read_settings(arguments, &settings))
        return EXIT_BAD_INPUT;
    if (arguments->operands.count == 1 && is_set_log(arguments->operands.items[0]))
        return render_set_log(arguments, &settings, names_midi_file(settings.path));
    if (argument(arguments, "--substitute"))
        return complain("--substitute is for the log of a set");
    if (!argument_number(arguments, "--from", &request.from) ||
        !argument_positive(arguments, "--cycles", &request.cycles) ||
        !source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    if (!witness_install(&source, arguments)) {
        source_close(&source);
        return EXIT_BAD_INPUT;
    }
    preflight_print(source.piece);
    Performance *performance = performance_new(source.piece);
    Span span;
    bool written = render_span(&source, performance, request, &span, arguments->messages) &&
                   render_span_of(&source, performance, span, &settings);
    performance_free(performance);
    source_close(&source);
    return written ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command render_command = {
    .name = "render",
    .operands = "FILE -o OUT.wav [OPTIONS]",
    .summary = "Write a piece to a sound file or a MIDI file",
    .example = "petrichor render song.petri -o song.flac --cycles 64",
    .options =
        (const Option[]){
            {"-o", "OUT", "the file to write: .wav, .flac, .ogg, .aiff or .mid"},
            {"--cycles", "N", "how many cycles (to the end, or the lead-in and one period)"},
            {"--from", "C", "the first cycle (0)"},
            {"--rate", "HZ", "frames a second (48000)"},
            {"--format", "16|24|float", "the size of each value (24); 16 is dithered"},
            {"--stems", NULL, "also write each voice by itself, as OUT.VOICE.wav"},
            CHANNELS_OPTION,
            {"--loop", NULL, "make a seamless loop, with the tails ringing over its start"},
            {"--lufs", "L", "make it this loud, such as -14, with its true peak under -1 dBTP"},
            {"--substitute", NULL, "render a set's log even if its samples have changed"},
            {"--no-limiter", NULL, "leave the mix as loud as it is"},
            {"--no-meter", NULL, "save the time that measuring the loudness takes"},
            {"--threads", "N", "how many threads (one for each core); the file is the same"},
            WITNESS_OPTIONS,
            {0}},
    .reads_piece = true,
    .run = run_render,
};
