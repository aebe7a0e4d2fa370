#include "live/render/cue_feed.h"

bool cue_feed_open(CueFeed *feed, const Source *source, double rate, const SoundDecoder *decoder) {
    Failure failure = {0};
    feed->source = source;
    feed->sampler =
        (Sampler){rate, decoder, &feed->diagnostics,
                  .unknown_sound = feed->score->was_live ? SEVERITY_WARNING : SEVERITY_ERROR,
                  .journal = feed->score->journal};
    return sampler_use_folders(&feed->sampler, &source->sample_folders, &failure) ||
           message_error(feed->messages, "%s", failure.message);
}

static void add_cue(CueFeed *feed, Cue cue) {
    if (feed->pass_start < 0 && cue.frame + feed->pass_start < 0 && cue.kind != CUE_DESK)
        return;
    // A nudge can put a note before the start.
    cue.frame = MAX_OF(cue.frame + feed->pass_start, 0);
    cue.silent = feed->only_pass_at > 0 && feed->pass_start != feed->only_pass_at;
    if (cue.silent && cue.kind == CUE_GLIDE)
        return;
    for (size_t i = 0; i < feed->mixers.count && !feed->failed; i++) {
        mixer_make_room(feed->mixers.items[i], WAITING_CUES);
        if (!mixer_add(feed->mixers.items[i], &cue)) {
            message_error(feed->messages,
                          "too many notes: more than %d are due within a few seconds",
                          WAITING_CUES);
            feed->failed = true;
        }
    }
}

static void add_onset(void *context, const Onset *onset) {
    CueFeed *feed = context;
    bool *edited = feed->score->edited;
    if (edited && *edited) {
        sampler_change_folders(&feed->sampler, &feed->source->sample_folders);
        *edited = false;
    }
    Cue cue;
    CueResult result = sampler_cue(&feed->sampler, onset, true, &cue);
    if (result == CUE_MADE)
        add_cue(feed, cue);
    feed->failed |= result == CUE_MISSING && !feed->score->was_live;
}

static void add_glide(void *context, const Onset *onset) {
    CueFeed *feed = context;
    add_cue(feed, sampler_glide(&feed->sampler, onset));
}

static void add_desk(void *context, const DeskChange *change) {
    add_cue(context, cue_for_desk(change));
}

static void add_hush(void *context, int64_t frame) {
    add_cue(context, (Cue){.kind = CUE_HUSH, .frame = frame});
}

static void add_fade_out(void *context, int64_t frame, int64_t frames) {
    add_cue(context, (Cue){.kind = CUE_FADE_OUT, .frame = frame, .fade_frames = frames});
}

void cue_feed_until(CueFeed *feed, int64_t frame) {
    const Score *score = feed->score;
    OnsetSink sink = {feed, add_onset, add_glide, add_hush, add_fade_out, add_desk};
    int64_t early = (int64_t)(ONSET_EARLY_SECONDS_MAX * feed->sampler.rate);
    int64_t until = frame + (int64_t)mixer_reach(feed->mixers.items[0]);
    while (!feed->failed) {
        bool again = feed->passes_left > 0 && until + early >= feed->pass_start + score->frames;
        if (!score->advance(score->context, again ? score->frames : until - feed->pass_start,
                            &sink))
            feed->failed = true;
        if (!again)
            break;
        score->rewind(score->context);
        feed->pass_start += score->frames;
        feed->passes_left--;
    }
    sampler_report(&feed->sampler);
    message_diagnostics(feed->messages, feed->source, &feed->diagnostics);
}
