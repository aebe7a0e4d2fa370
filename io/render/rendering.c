#include "io/render/rendering.h"

#include "analysis/words/run_text.h"
#include "audio/mix/parallel.h"
#include "io/files/sound_decoder.h"
#include "io/render/track.h"
#include "live/render/cue_feed.h"

typedef struct {
    CueFeed feed;
    const RenderSettings *settings;
    RenderTrack *tracks; // the mix first
    size_t track_count;
    Excerpt excerpt;
    int64_t frame; // of the chunk being made
    Text *messages;
    bool failed;
} Rendering;

static void pull_track(void *context, size_t index) {
    Rendering *rendering = context;
    track_pull(&rendering->tracks[index]);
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
    for (; rendering->frame < excerpt->end; rendering->frame += CHUNK_FRAMES) {
        cue_feed_until(&rendering->feed, rendering->frame + CHUNK_FRAMES);
        rendering->failed |= rendering->feed.failed;
        double share = writing ? (double)rendering->frame / (double)(excerpt->first + length) : 0;
        rendering->failed |= settings->progress && !settings->progress(settings->context, share);
        if (rendering->failed)
            break;
        parallel_for(rendering->track_count, threads, pull_track, rendering);
        if (!excerpt->loops && rendering->frame + CHUNK_FRAMES >= length)
            excerpt->end = MAX_OF(length, mixer_status(rendering->tracks->mixer).silent_from);
        if (!writing)
            continue;
        parallel_for(rendering->track_count, threads, write_track, rendering);
        for (size_t i = 0; i < rendering->track_count; i++)
            rendering->failed |= rendering->tracks[i].failed;
    }
}

static void start_tracks(Rendering *rendering, size_t count) {
    const RenderSettings *settings = rendering->settings;
    rendering->tracks = NEW(RenderTrack, count);
    rendering->track_count = count;
    rendering->frame = 0;
    for (size_t i = 0; i < count; i++) {
        rendering->tracks[i].mixer = mixer_new((MixerSettings){
            .rate = rendering->feed.sampler.rate,
            .kernels = kernels_available(0),
            .threads = count == 1 ? settings->threads : 1,
            .cue_capacity = WAITING_CUES,
            .voice = i == 0 ? EVERY_VOICE : (uint32_t)(i - 1),
            .limited = i == 0 && settings->limited,
        });
        VEC_PUSH(rendering->feed.mixers, rendering->tracks[i].mixer);
    }
}

static void end_tracks(Rendering *rendering) {
    for (size_t i = 0; i < rendering->track_count; i++) {
        audio_file_abandon(&rendering->tracks[i].file);
        text_add(rendering->messages, text_string(&rendering->tracks[i].messages));
        VEC_FREE(rendering->tracks[i].messages);
        mixer_free(rendering->tracks[i].mixer);
    }
    free(rendering->tracks);
    VEC_FREE(rendering->feed.mixers);
}

// A loop is the pass that comes after enough others for the first one's tails to have died away.
static void plan_loop(Rendering *rendering) {
    int64_t length = rendering->feed.score->frames;
    start_tracks(rendering, 1);
    run(rendering, false);
    end_tracks(rendering);
    if (rendering->failed)
        return;
    rendering->feed.score->rewind(rendering->feed.score->context);
    int64_t before = MAX_OF(1, (rendering->excerpt.end - 1) / length);
    rendering->feed.passes_left = before + 1;
    rendering->excerpt = (Excerpt){before * length, (before + 1) * length, .loops = true};
}

static Text stem_path(const char *path, const char *voice) {
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        dot = path + strlen(path);
    Text stem = {0};
    text_format(&stem, "%.*s.", (int)(dot - path), path);
    for (const char *letter = voice; *letter; letter++)
        text_append(&stem, *letter == '/' ? "_" : letter, 1);
    text_add(&stem, dot);
    return stem;
}

static bool open_files(Rendering *rendering) {
    const RenderSettings *settings = rendering->settings;
    SoundFormat format = settings->format;
    format.frames_expected = rendering->feed.score->frames;
    bool opened =
        audio_file_open(&rendering->tracks->file, settings->path, format, rendering->messages);
    format.depth = settings->stem_depth;
    for (size_t i = 1; i < rendering->track_count && opened; i++) {
        Text path = stem_path(settings->path, rendering->feed.score->voice_names[i - 1]);
        opened =
            audio_file_open(&rendering->tracks[i].file, path.items, format, rendering->messages);
        VEC_FREE(path);
    }
    return opened;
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

static void announce(const Rendering *rendering) {
    Text length = {0};
    write_clock_time(&length, (double)(rendering->excerpt.end - rendering->excerpt.first) /
                                  rendering->feed.sampler.rate);
    size_t stems = rendering->track_count - 1;
    if (stems > 0)
        text_format(&length, ", and %zu stem%s beside it", stems, stems == 1 ? "" : "s");
    message_format(rendering->messages, "wrote %s: %s\n", rendering->settings->path,
                   text_string(&length));
    VEC_FREE(length);
}

static bool write_files(Rendering *rendering) {
    start_tracks(rendering,
                 1 + (rendering->settings->stems ? rendering->feed.score->voice_count : 0));
    rendering->failed = !open_files(rendering);
    run(rendering, true);
    bool written = !rendering->failed && keep_files(rendering);
    if (written)
        announce(rendering);
    end_tracks(rendering);
    return written;
}

bool render_score(const Source *source, const Score *score, const RenderSettings *settings,
                  Text *messages) {
    if (settings->stems && score->voice_count > STEMS_MAX) {
        message_error(messages, "--stems can write %d voices, and this piece has %zu", STEMS_MAX,
                      score->voice_count);
        return false;
    }
    Rendering rendering = {.feed = {.score = score, .messages = messages},
                           .settings = settings,
                           .excerpt = {.end = INT64_MAX},
                           .messages = messages};
    if (!cue_feed_open(&rendering.feed, source, (double)settings->format.rate, &sound_file_decoder))
        return false;
    if (settings->loop)
        plan_loop(&rendering);
    bool written = !rendering.failed && write_files(&rendering);
    sampler_close(&rendering.feed.sampler);
    return written;
}
