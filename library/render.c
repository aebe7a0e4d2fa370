#include "io/files/sound_decoder.h"
#include "library/loaded.h"
#include "live/render/cue_feed.h"

struct PetrichorRenderer {
    Performance *performance;
    PieceScore storage;
    Score score;
    CueFeed feed;
    Text messages; // of the score and the feed, which outlast a call
    int64_t frame;
};

static bool start(PetrichorRenderer *renderer, const Source *source, Span span, int rate) {
    Failure failure = {0};
    Text *messages = &renderer->messages;
    if (rate < RATE_MIN || rate > RATE_MAX)
        return message_error(messages, "the rate must be from %d to %d", RATE_MIN, RATE_MAX);
    if (!piece_can_run(source->piece, &failure))
        return message_failure(messages, source, &failure);
    renderer->performance = performance_new(source->piece);
    if (!performance_seek(renderer->performance, span.begin, &failure))
        return message_failure(messages, source, &failure);
    renderer->score =
        piece_score(&renderer->storage, source, renderer->performance, span, rate, messages);
    renderer->feed = (CueFeed){.score = &renderer->score, .messages = messages};
    if (!cue_feed_open(&renderer->feed, source, rate, &sound_file_decoder))
        return false;
    VEC_PUSH(renderer->feed.mixers, mixer_new((MixerSettings){.rate = rate,
                                                              .kernels = kernels_available(0),
                                                              .threads = 1,
                                                              .cue_capacity = WAITING_CUES_AT_FIRST,
                                                              .voice = EVERY_VOICE,
                                                              .limited = true}));
    return true;
}

static void end_call(LibraryCall *call, PetrichorRenderer *renderer, char **messages) {
    call->messages = renderer->messages;
    renderer->messages = (Text){0};
    call_end(call, messages);
}

PetrichorRenderer *petrichor_renderer(const PetrichorPiece *piece, PetrichorTime begin,
                                      PetrichorTime end, int rate, char **messages) {
    PetrichorRenderer *renderer = NEW(PetrichorRenderer, 1);
    Span span;
    LibraryCall call;
    call_begin(&call);
    bool started = span_read(begin, end, &span, &renderer->messages) &&
                   start(renderer, &piece->source, span, rate);
    end_call(&call, renderer, messages);
    if (started)
        return renderer;
    petrichor_renderer_free(renderer);
    return NULL;
}

void petrichor_renderer_free(PetrichorRenderer *renderer) {
    if (!renderer)
        return;
    VEC_EACH (mixer, renderer->feed.mixers) {
        mixer_free(*mixer);
        sampler_close(&renderer->feed.sampler);
    }
    VEC_FREE(renderer->feed.mixers);
    piece_score_free(&renderer->storage);
    performance_free(renderer->performance);
    free(renderer);
}

int64_t petrichor_render(PetrichorRenderer *renderer, float *frames, size_t count,
                         char **messages) {
    // However much is asked for, only so many cues can wait.
    enum { STRETCH_FRAMES = 1 << 14 };
    Mixer *mixer = renderer->feed.mixers.items[0];
    int64_t first = renderer->frame;
    LibraryCall call;
    call_begin(&call);
    for (size_t done = 0, stretch; done < count && !renderer->feed.failed; done += stretch) {
        stretch = MIN_OF(count - done, STRETCH_FRAMES);
        renderer->frame += (int64_t)stretch;
        cue_feed_until(&renderer->feed, renderer->frame);
        mixer_pull(mixer, frames + 2 * done, stretch);
    }
    end_call(&call, renderer, messages);
    int64_t end = MAX_OF(renderer->score.frames, mixer_status(mixer).silent_from);
    return renderer->feed.failed ? -1 : MAX_OF(MIN_OF(end, renderer->frame) - first, 0);
}
