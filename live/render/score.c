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
                   tempo_cycle_at(&score->tempo, frame + seconds_max * score->tempo.rate));
}

static bool advance(void *context, int64_t until, const OnsetSink *sink) {
    PieceScore *score = context;
    Sequencer *sequencer = &score->sequencer;
    int64_t ahead = (int64_t)(ONSET_EARLY_SECONDS_MAX * (double)score->tempo.rate) + 1;
    Rat needed = tempo_cycle_at(&score->tempo, until + ahead);
    while (!score->failed && rat_less(sequencer->next, needed) && sequencer_has_more(sequencer))
        sequencer_advance(sequencer, &score->tempo, next_step(score), sink);
    return !score->failed;
}

static void rewind_score(void *context) {
    PieceScore *score = context;
    sequencer_free(&score->sequencer);
    score->sequencer.next = score->span.begin;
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
    return (Score){.context = storage,
                   .frames = tempo_time_of(&storage->tempo, span.end).frame,
                   .advance = advance,
                   .rewind = rewind_score,
                   .voice_names = storage->voice_names.items,
                   .voice_count = storage->voice_names.count};
}

void piece_score_free(PieceScore *storage) {
    sequencer_free(&storage->sequencer);
    VEC_FREE(storage->voice_names);
}
