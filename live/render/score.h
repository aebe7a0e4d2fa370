// A source of timed events for a render: a stretch of a piece, or anything else that can be told
// in order, such as the log of a performance.
#pragma once
#include "audio/schedule/sequencer.h"
#include "audio/schedule/tempo_pattern.h"
#include "audio/sound_journal.h"
#include "dsl/messages.h"

// Frames a second.
enum { RATE_MIN = 8000, RATE_MAX = 384000 };

typedef struct {
    void *context;
    int64_t frames; // its length, without tails
    // Hands over at least the events before frame `until` that it has not yet. When it returns
    // false, it has said why in the messages that the score was made with.
    bool (*advance)(void *context, int64_t until, const OnsetSink *sink);
    // Goes back to the start. Only a loop needs it.
    void (*rewind)(void *context);
    // The stems' names, by the onsets' `voice`.
    const char *const *voice_names;
    size_t voice_count;
    bool was_live; // it went on past unknown sounds then, and so it does now
    // If not NULL, set by the score whenever the source's sample folders may have changed.
    bool *edited;
    SoundJournal *journal; // if not NULL, what its sounds are, whatever the folders hold
} Score;

typedef struct {
    const Source *source;
    Text *messages;
    Span span;
    TempoMap tempo;
    TempoSteps tempo_steps;
    Sequencer sequencer;
    VEC(const char *) voice_names;
    bool failed;
} PieceScore;

// The events that start in `span`, which starts at frame 0. `storage` must stay where it is.
Score piece_score(PieceScore *storage, const Source *source, Performance *performance, Span span,
                  int64_t rate, Text *messages);
void piece_score_free(PieceScore *storage);
