#include "io/render/rendering.h"

#include "analysis/words/run_text.h"
#include "audio/mix/parallel.h"
#include "io/files/overwrite.h"
#include "io/files/sound_decoder.h"
#include "io/render/mastering.h"
#include "io/render/tail.h"
#include "io/render/track.h"
#include "live/render/cue_feed.h"

#include <errno.h>
#include <math.h>

// In dBTP. Ogg's encoder moves the peaks, and needs more room.
#define CEILING (-1.0)
#define OGG_CEILING (-2.0)

enum { PASSES_PLAYED_MAX = 8 };

typedef struct {
    CueFeed feed;
    const RenderSettings *settings;
    RenderTrack *tracks; // the mix first
    size_t track_count;
    Excerpt excerpt;
    int64_t frame; // of the chunk being made
    Loudness loudness;
    bool measured;
    int64_t repeat_frames; // as in MixerSettings
    Text *messages;
    bool failed;
} Rendering;

// Measuring takes as long as making a light piece does, so the two go side by side.
static void pull_or_measure_mix(void *context, size_t index) {
    Rendering *rendering = context;
    (index == 0 ? track_pull : track_measure)(rendering->tracks);
}

static void pull_stem(void *context, size_t index) {
    Rendering *rendering = context;
    track_pull(&rendering->tracks[1 + index]);
}

static void write_track(void *context, size_t index) {
    Rendering *rendering = context;
    track_write(&rendering->tracks[index], rendering->frame, rendering->excerpt);
}

// An excerpt with no end yet gets one when the score is over and the sound has died away.
static void run(Rendering *rendering, bool writing) {
    Excerpt *excerpt = &rendering->excerpt;
    const RenderSettings *settings = rendering->settings;
    size_t threads = settings->threads;
    int64_t length = rendering->feed.score->frames;
    for (; !rendering->failed && rendering->frame < excerpt->end;
         rendering->frame += CHUNK_FRAMES) {
        cue_feed_until(&rendering->feed, rendering->frame + CHUNK_FRAMES);
        rendering->failed |= rendering->feed.failed;
        double share = writing ? (double)rendering->frame / (double)(excerpt->first + length) : 0;
        rendering->failed |= settings->progress && !settings->progress(settings->context, share);
        if (rendering->failed)
            break;
        parallel_for(rendering->tracks->meter ? 2 : 1, threads, pull_or_measure_mix, rendering);
        parallel_for(rendering->feed.mixers.count - 1, threads, pull_stem, rendering);
        if (!excerpt->loops && rendering->frame + CHUNK_FRAMES >= length)
            excerpt->end = MAX_OF(length, mixer_status(rendering->tracks->mixer).silent_from);
        if (!writing)
            continue;
        parallel_for(rendering->track_count, threads, write_track, rendering);
        for (size_t i = 0; i < rendering->track_count; i++)
            rendering->failed |= rendering->tracks[i].failed;
    }
}

static void start_mixers(Rendering *rendering, size_t count) {
    const RenderSettings *settings = rendering->settings;
    rendering->frame = 0;
    for (size_t i = 0; i < count; i++) {
        rendering->tracks[i].mixer = mixer_new((MixerSettings){
            .rate = rendering->feed.sampler.rate,
            .kernels = kernels_available(0),
            .threads = count == 1 ? settings->threads : 1,
            .cue_capacity = WAITING_CUES_AT_FIRST,
            .repeat_frames = rendering->repeat_frames,
            .voice = i == 0 ? EVERY_VOICE : (uint32_t)(i - 1),
            .limited = i == 0 && settings->limited && settings->lufs == 0,
            .channels = rendering->tracks[i].channels,
            .leader = i == 0 ? NULL : rendering->tracks->mixer,
            .lead_frames = i == 0 && count > 1 ? CHUNK_FRAMES : 0,
        });
        VEC_PUSH(rendering->feed.mixers, rendering->tracks[i].mixer);
    }
}

static void end_mixers(Rendering *rendering) {
    VEC_EACH (mixer, rendering->feed.mixers)
        mixer_free(*mixer);
    VEC_FREE(rendering->feed.mixers);
}

static void end_tracks(Rendering *rendering) {
    for (size_t i = 0; i < rendering->track_count; i++) {
        text_add(rendering->messages, text_string(&rendering->tracks[i].messages));
        track_close(&rendering->tracks[i]);
    }
    free(rendering->tracks);
}

// A loop is the pass that comes after enough others for the first one's tails to have died away.
static void plan_loop(Rendering *rendering) {
    int64_t length = rendering->feed.score->frames;
    start_mixers(rendering, 1);
    run(rendering, false);
    end_mixers(rendering);
    if (rendering->failed)
        return;
    rendering->feed.score->rewind(rendering->feed.score->context);
    int64_t before = MAX_OF(1, (rendering->excerpt.end - 1) / length);
    // A nudge can bring a note forward from this many passes later.
    int64_t after = (int64_t)(ONSET_EARLY_SECONDS_MAX * rendering->feed.sampler.rate) / length + 1;
    if (before > PASSES_PLAYED_MAX) {
        // Playing every pass would take time in the square of the tail. So one pass sounds and the
        // mixers repeat it. It has silent passes on each side, whose notes still cut and duck.
        int64_t sounding = MAX_OF(before, after);
        rendering->repeat_frames = length;
        rendering->feed.only_pass_at = sounding * length;
        before += sounding;
    }
    rendering->feed.passes_left = before + after;
    rendering->excerpt = (Excerpt){before * length, (before + 1) * length, .loops = true};
}

static Text stem_path(const char *path, const char *voice) {
    const char *dot = path_ending(path);
    Text stem = {0};
    text_format(&stem, "%.*s.", (int)(dot - path), path);
    for (const char *letter = voice; *letter; letter++)
        text_append(&stem, *letter == '/' ? "_" : letter, 1);
    text_add(&stem, dot);
    return stem;
}

static bool open_file(Rendering *rendering, size_t track, const char *path, SoundFormat format) {
    return may_overwrite(path, rendering->feed.source, rendering->messages) &&
           audio_file_open(&rendering->tracks[track].file, path, format, rendering->messages);
}

static bool open_files(Rendering *rendering) {
    const RenderSettings *settings = rendering->settings;
    SoundFormat format = settings->format;
    format.frames_expected = rendering->feed.score->frames;
    bool opened = open_file(rendering, 0, settings->path, format);
    format.depth = settings->stem_depth;
    format.channels = 2;
    for (size_t i = 1; i < rendering->track_count && opened; i++) {
        Text path = stem_path(settings->path, rendering->feed.score->voice_names[i - 1]);
        opened = open_file(rendering, i, path.items, format);
        VEC_FREE(path);
    }
    return opened;
}

// Near a format's limit it is worth some work to refuse a file now, and not after hours of sound.
static bool tail_fits(Rendering *rendering) {
    const Score *score = rendering->feed.score;
    const AudioFile *file = &rendering->tracks->file;
    int64_t capacity = sound_file_capacity(file->sound);
    if (!score->rewind ||
        capacity - score->frames >= TAIL_SECONDS_ALLOWED * rendering->settings->format.rate ||
        !tail_passes(&rendering->feed, rendering->tracks, capacity))
        return !rendering->feed.failed;
    return message_error(
        rendering->messages,
        "cannot write %s: with its tail it would pass this format's 4 GB; use .flac", file->path);
}

static bool keep_files(Rendering *rendering) {
    for (size_t i = 0; i < rendering->track_count; i++)
        if (!audio_file_finish(&rendering->tracks[i].file, rendering->messages))
            return false;
    for (size_t i = 0; i < rendering->track_count; i++)
        if (!audio_file_commit(&rendering->tracks[i].file, rendering->messages))
            return false;
    return true;
}

static void start_measuring(Rendering *rendering) {
    RenderTrack *mix = rendering->tracks;
    Failure failure = {0};
    if (mix->channels == 2 && (rendering->settings->metered || rendering->settings->lufs != 0))
        mix->meter = loudness_meter_new(rendering->settings->format.rate, &failure);
    // Without the library a plain render goes on, and only has no figures.
    if (rendering->settings->lufs == 0)
        return;
    if (mix->meter && !(mix->unmastered = tmpfile()))
        failure_set(&failure, NOWHERE, "it needs a temporary file: %s", strerror(errno));
    if (failure.failed)
        message_error(rendering->messages, "--lufs: %s", failure.message);
    rendering->failed |= failure.failed;
}

static bool write_mastered(void *context, const float *frames, size_t count) {
    Rendering *rendering = context;
    const RenderSettings *settings = rendering->settings;
    return (!settings->progress || settings->progress(settings->context, 1)) &&
           (count == 0 ||
            audio_file_write(&rendering->tracks->file, frames, count, rendering->messages));
}

static void finish_measuring(Rendering *rendering) {
    const RenderSettings *settings = rendering->settings;
    RenderTrack *mix = rendering->tracks;
    track_measure(mix);
    rendering->measured = mix->meter != NULL;
    if (mix->meter)
        rendering->loudness = loudness_meter_finish(mix->meter);
    if (!mix->unmastered)
        return;
    Mastering mastering = {
        .mix = mix->unmastered,
        .frames = rendering->excerpt.end - rendering->excerpt.first,
        .rate = settings->format.rate,
        .loops = rendering->excerpt.loops,
        .lufs = settings->lufs,
        .ceiling = settings->format.container == CONTAINER_OGG ? OGG_CEILING : CEILING,
        .write = write_mastered,
        .context = rendering,
    };
    Failure failure = {0};
    rendering->failed =
        rendering->failed || !master_mix(&mastering, &rendering->loudness, &failure);
    if (failure.failed)
        message_error(rendering->messages, "--lufs: %s", failure.message);
    fclose(mix->unmastered);
}

static void announce(const Rendering *rendering) {
    Text length = {0};
    write_clock_time(&length, (double)(rendering->excerpt.end - rendering->excerpt.first) /
                                  rendering->feed.sampler.rate);
    if (rendering->measured && isfinite(rendering->loudness.lufs))
        text_format(&length, ", %.1f LUFS", rendering->loudness.lufs);
    if (rendering->measured && isfinite(rendering->loudness.true_peak))
        text_format(&length, ", true peak %.1f dBTP", rendering->loudness.true_peak);
    if (rendering->loudness.limited >= 0.05)
        text_format(&length, ", limited by up to %.1f dB", rendering->loudness.limited);
    size_t stems = rendering->track_count - 1;
    if (stems > 0)
        text_format(&length, ", and %zu stem%s beside it", stems, stems == 1 ? "" : "s");
    message_format(rendering->messages, "wrote %s: %s\n", rendering->settings->path,
                   text_string(&length));
    VEC_FREE(length);
}

static bool write_files(Rendering *rendering) {
    rendering->track_count =
        1 + (rendering->settings->stems ? rendering->feed.score->voice_count : 0);
    rendering->tracks = NEW(RenderTrack, rendering->track_count);
    for (size_t i = 0; i < rendering->track_count; i++)
        track_open(&rendering->tracks[i],
                   i == 0 ? format_channels(rendering->settings->format) : 2);
    rendering->failed =
        !open_files(rendering) || (!rendering->settings->loop && !tail_fits(rendering));
    if (rendering->settings->loop && !rendering->failed)
        plan_loop(rendering);
    start_mixers(rendering, rendering->track_count);
    start_measuring(rendering);
    run(rendering, true);
    end_mixers(rendering);
    finish_measuring(rendering);
    bool written = !rendering->failed && keep_files(rendering);
    if (written)
        announce(rendering);
    end_tracks(rendering);
    return written;
}

bool render_score(const Source *source, const Score *score, const RenderSettings *settings,
                  Text *messages) {
    if (settings->stems && score->voice_count > STEMS_MAX)
        return message_error(messages, "--stems can write %d voices, and this piece has %zu",
                             STEMS_MAX, score->voice_count);
    if (settings->format.channels > 2 && (settings->lufs != 0 || settings->stems))
        return message_error(messages, "%s is for a stereo mix: give --channels 2",
                             settings->stems ? "--stems" : "--lufs");
    Rendering rendering = {.feed = {.score = score, .messages = messages},
                           .settings = settings,
                           .excerpt = {.end = INT64_MAX},
                           .messages = messages};
    if (!cue_feed_open(&rendering.feed, source, (double)settings->format.rate, &sound_file_decoder))
        return false;
    bool written = write_files(&rendering);
    sampler_close(&rendering.feed.sampler);
    return written;
}
