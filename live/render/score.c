#include "live/render/score.h"

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    PieceScore *score = context;
    Failure located = *failure;
    if (located.at.length == 0)
        located.at = score->source->piece->voices.items[voice].at;
    if (!score->failed)
        message_failure(score->messages, score->source, &located);
    score->failed = true;
}

// A cycle at a time, whatever is asked for: queries are cheapest that way, and always the same.
static Rat next_step(const PieceScore *score) {
    const int64_t seconds_max = 4;
    int64_t frame = tempo_time_of(&score->tempo, score->sequencer.next).frame;
    return rat_min(rat_int(rat_floor(score->sequencer.next) + 1),
                   tempo_reach(&score->tempo, score->sequencer.performance,
                               frame + seconds_max * score->tempo.rate));
}

static bool advance(void *context, int64_t until, const OnsetSink *sink) {
    PieceScore *score = context;
    Sequencer *sequencer = &score->sequencer;
    int64_t ahead = (int64_t)(ONSET_EARLY_SECONDS_MAX * (double)score->tempo.rate) + 1;
    Rat needed = tempo_reach(&score->tempo, sequencer->performance, until + ahead);
    while (!score->failed && rat_less(sequencer->next, needed) && sequencer_has_more(sequencer)) {
        Span step = {sequencer->next, next_step(score)};
        tempo_read(&score->tempo, sequencer->performance, step);
        sequencer_advance(sequencer, &score->tempo, step.end, sink);
    }
    return !score->failed;
}

static void rewind_score(void *context) {
    PieceScore *score = context;
    sequencer_free(&score->sequencer);
    score->sequencer.next = score->span.begin;
    if (piece_has_tempo_pattern(score->source->piece))
        tempo_follow(&score->tempo, &score->tempo_steps, score->span.begin);
}

Score piece_score(PieceScore *storage, const Source *source, Performance *performance, Span span,
                  int64_t rate, Text *messages) {
    *storage = (PieceScore){
        .source = source,
        .messages = messages,
        .span = span,
        .tempo = tempo_map(rate, source->piece->cps, span.begin, 0),
        .sequencer = {.performance = performance,
                      .next = span.begin,
                      .end = span.end,
                      .steps_max = QUERY_STEPS_MAX,
                      .failed = voice_failed,
                      .context = storage},
    };
    VEC_EACH (voice, source->piece->voices)
        VEC_PUSH(storage->voice_names, voice->name);
    rewind_score(storage);
    int64_t frames = tempo_skip_to(&storage->tempo, performance, span.end).frame;
    rewind_score(storage);
    return (Score){.context = storage,
                   .frames = frames,
                   .advance = advance,
                   .rewind = rewind_score,
                   .voice_names = storage->voice_names.items,
                   .voice_count = storage->voice_names.count};
}

void piece_score_free(PieceScore *storage) {
    sequencer_free(&storage->sequencer);
    VEC_FREE(storage->voice_names);
    VEC_FREE(storage->tempo_steps.maps);
}
