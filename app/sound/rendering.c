#include "app/sound/rendering.h"

#include "app/sound/interrupt.h"
#include "app/sound/progress.h"
#include "app/sound/sampler.h"
#include "app/sound/track.h"
#include "app/terminal.h"
#include "audio/mix/parallel.h"

// The seconds that a score works ahead, at the most notes that a dozen voices may start.
enum { WAITING_CUES = 1 << 18 };

typedef struct {
    const Score *score;
    const RenderSettings *settings;
    Sampler sampler;
    Track *tracks; // the mix first
    size_t track_count;
    Excerpt excerpt;
    int64_t frame;       // of the chunk being made
    int64_t pass_start;  // where the score's frame 0 is, this time through it
    int64_t passes_left; // after this one
    Progress progress;
    bool failed;
} Rendering;

static void add_cue(Rendering *rendering, Cue cue) {
    // A nudge can put a note before the start.
    cue.frame = MAX_OF(cue.frame + rendering->pass_start, 0);
    for (size_t i = 0; i < rendering->track_count && !rendering->failed; i++) {
        if (!mixer_add(rendering->tracks[i].mixer, &cue)) {
            complain("too many notes: more than %d are due within a few seconds", WAITING_CUES);
            rendering->failed = true;
        }
    }
}

static void add_onset(void *context, const Onset *onset) {
    Rendering *rendering = context;
    Cue cue;
    CueResult result = sampler_cue(&rendering->sampler, onset, true, &cue);
    if (result == CUE_MADE)
        add_cue(rendering, cue);
    rendering->failed |= result == CUE_MISSING;
}

static void add_glide(void *context, const Onset *onset) {
    Rendering *rendering = context;
    add_cue(rendering, sampler_glide(&rendering->sampler, onset));
}

static void add_hush(void *context, int64_t frame) {
    add_cue(context, (Cue){.kind = CUE_HUSH, .frame = frame});
}

static void add_fade_out(void *context, int64_t frame, int64_t frames) {
    add_cue(context, (Cue){.kind = CUE_FADE_OUT, .frame = frame, .fade_frames = frames});
}

// Gives the mixers all that they need for the next chunk.
static void feed(Rendering *rendering) {
    const Score *score = rendering->score;
    OnsetSink sink = {rendering, add_onset, add_glide, add_hush, add_fade_out};
    int64_t early = (int64_t)(ONSET_EARLY_SECONDS_MAX * rendering->sampler.rate);
    int64_t until =
        rendering->frame + CHUNK_FRAMES + (int64_t)mixer_reach(rendering->tracks->mixer);
    while (!rendering->failed) {
        bool again =
            rendering->passes_left > 0 && until + early >= rendering->pass_start + score->frames;
        if (!score->advance(score->context, again ? score->frames : until - rendering->pass_start,
                            &sink))
            rendering->failed = true;
        if (!again)
            break;
        score->rewind(score->context);
        rendering->pass_start += score->frames;
        rendering->passes_left--;
    }
    sampler_report(&rendering->sampler);
}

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
    size_t threads = rendering->settings->threads;
    int64_t length = rendering->score->frames;
    for (; rendering->frame < excerpt->end; rendering->frame += CHUNK_FRAMES) {
        feed(rendering);
        if (rendering->failed || interrupted())
            break;
        parallel_for(rendering->track_count, threads, pull_track, rendering);
        if (!excerpt->loops && rendering->frame + CHUNK_FRAMES >= length)
            excerpt->end = MAX_OF(length, mixer_status(rendering->tracks->mixer).silent_from);
        if (!writing)
            continue;
        parallel_for(rendering->track_count, threads, write_track, rendering);
        for (size_t i = 0; i < rendering->track_count; i++)
            rendering->failed |= rendering->tracks[i].failed;
        progress_show(&rendering->progress,
                      (double)rendering->frame / (double)(excerpt->first + length));
    }
    rendering->failed |= interrupted();
}

static void start_tracks(Rendering *rendering, size_t count) {
    const RenderSettings *settings = rendering->settings;
    rendering->tracks = NEW(Track, count);
    rendering->track_count = count;
    rendering->frame = 0;
    for (size_t i = 0; i < count; i++)
        rendering->tracks[i].mixer = mixer_new((MixerSettings){
            .rate = rendering->sampler.rate,
            .kernels = kernels_available(0),
            .threads = count == 1 ? settings->threads : 1,
            .cue_capacity = WAITING_CUES,
            .voice = i == 0 ? EVERY_VOICE : (uint32_t)(i - 1),
            .limited = i == 0 && settings->limited,
        });
}

static void end_tracks(Rendering *rendering) {
    for (size_t i = 0; i < rendering->track_count; i++) {
        audio_file_abandon(&rendering->tracks[i].file);
        mixer_free(rendering->tracks[i].mixer);
    }
    free(rendering->tracks);
}

// A loop is the pass that comes after enough others for the first one's tails to have died away.
static void plan_loop(Rendering *rendering) {
    int64_t length = rendering->score->frames;
    start_tracks(rendering, 1);
    run(rendering, false);
    end_tracks(rendering);
    if (rendering->failed)
        return;
    rendering->score->rewind(rendering->score->context);
    int64_t before = MAX_OF(1, (rendering->excerpt.end - 1) / length);
    rendering->passes_left = before + 1;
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
    format.frames_expected = rendering->score->frames;
    bool opened = audio_file_open(&rendering->tracks->file, settings->path, format);
    format.depth = settings->stem_depth;
    for (size_t i = 1; i < rendering->track_count && opened; i++) {
        Text path = stem_path(settings->path, rendering->score->voice_names[i - 1]);
        opened = audio_file_open(&rendering->tracks[i].file, path.items, format);
        VEC_FREE(path);
    }
    return opened;
}

static bool keep_files(Rendering *rendering) {
    for (size_t i = 0; i < rendering->track_count; i++)
        if (!audio_file_finish(&rendering->tracks[i].file))
            return false;
    for (size_t i = 0; i < rendering->track_count; i++)
        if (!audio_file_commit(&rendering->tracks[i].file))
            return false;
    return true;
}

static void announce(const Rendering *rendering) {
    Text length = {0};
    write_clock_time(&length, (double)(rendering->excerpt.end - rendering->excerpt.first) /
                                  rendering->sampler.rate);
    size_t stems = rendering->track_count - 1;
    if (stems > 0)
        text_format(&length, ", and %zu stem%s beside it", stems, stems == 1 ? "" : "s");
    say(stderr, "wrote %s: %s\n", rendering->settings->path, text_string(&length));
    VEC_FREE(length);
}

static bool write_files(Rendering *rendering) {
    start_tracks(rendering, 1 + (rendering->settings->stems ? rendering->score->voice_count : 0));
    rendering->failed = !open_files(rendering);
    run(rendering, true);
    progress_clear(&rendering->progress);
    bool written = !rendering->failed && keep_files(rendering);
    if (written)
        announce(rendering);
    end_tracks(rendering);
    return written;
}

bool render_score(const Source *source, const Score *score, const RenderSettings *settings) {
    if (settings->stems && score->voice_count > STEMS_MAX) {
        complain("--stems can write %d voices, and this piece has %zu", STEMS_MAX,
                 score->voice_count);
        return false;
    }
    Rendering rendering = {.score = score,
                           .settings = settings,
                           .excerpt = {.end = INT64_MAX},
                           .progress = progress_start()};
    if (!sampler_open(&rendering.sampler, source, (double)settings->format.rate, SEVERITY_ERROR))
        return false;
    interrupt_catch();
    if (settings->loop)
        plan_loop(&rendering);
    bool written = !rendering.failed && write_files(&rendering);
    sampler_close(&rendering.sampler);
    interrupt_pass_on();
    return written;
}
