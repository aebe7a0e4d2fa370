#include "live/render/set_midi.h"

#include "audio/midi/file.h"
#include "live/render/replay.h"

// The file counts the cycles that have been played, which a seek or another song does not set back.
typedef struct {
    Replay replay; // first, since the transport's context is that
    VEC(MidiScore) scores;
    MidiTempi tempi;
    Span span;       // that is being played
    double elapsed;  // cycles of the file, before that span
    int64_t reached; // the frame of its end
    double cps;      // there
    Failure failure;
} Transcription;

static double length_of(Span span) {
    return rat_to_double(span.end) - rat_to_double(span.begin);
}

static void will_play(void *context, Span span) {
    Transcription *work = context;
    const TempoMap *tempo = &work->replay.transport.tempo;
    // A pause is left in, at the last tempo, so that the file keeps in step with the recording.
    int64_t paused = tempo_time_of(tempo, span.begin).frame - work->reached;
    work->elapsed += length_of(work->span) + (double)paused / (double)tempo->rate * work->cps;
    work->span = span;
    work->reached = tempo_time_of(tempo, span.end).frame;
    for (Rat at = span.begin; rat_less(at, span.end); at = tempo_next_step(at)) {
        Rat end = tempo_next_step(at);
        Rat middle = rat_max(at, rat_sub(end, (Rat){1, 2 * TEMPO_STEPS}));
        work->cps = rat_to_double(tempo_cps_at(tempo, middle));
        midi_tempi_add(&work->tempi, work->elapsed + length_of((Span){span.begin, at}), work->cps,
                       &work->failure);
    }
}

static double cycle_of_frame(const Transcription *work, int64_t frame) {
    return rat_to_double(tempo_cycle_at(&work->replay.transport.tempo, frame)) - 0.5 / TEMPO_GRID;
}

static void add_onset(void *context, const Onset *onset) {
    Transcription *work = context;
    const TempoMap *tempo = &work->replay.transport.tempo;
    double begin = cycle_of_frame(work, onset->origin), cycles = onset->seconds * onset->cps;
    if (!tempo_is_steady(tempo) && cycles > 1.0 / TEMPO_STEPS && cycles < MIDI_FILE_CYCLES_MAX)
        cycles =
            cycle_of_frame(work, onset->origin + llround(onset->seconds * (double)tempo->rate)) -
            begin;
    MidiNote note = {onset->controls, work->elapsed + begin - rat_to_double(work->span.begin),
                     cycles,          onset->seconds > 0 ? cycles / onset->seconds : onset->cps,
                     onset->voice,    onset->faded};
    midi_score_add(&work->scores.items[onset->voice], note, &work->failure);
}

static void ignore_fade_out(void *context, int64_t frame, int64_t frames) {
    (void)context, (void)frame, (void)frames;
}

static bool transcribe(Transcription *work, int64_t rate, Bytes *bytes) {
    const Score *score = &work->replay.score;
    OnsetSink sink = {work, add_onset, .fade_out = ignore_fade_out};
    for (int64_t frame = 0; frame < score->frames && !work->failure.failed; frame += rate)
        if (!score->advance(score->context, frame, &sink))
            return false;
    double cycles = work->elapsed + length_of(work->span);
    if (work->failure.failed ||
        !midi_file_begin(bytes, score->voice_count, &work->tempi, cycles, &work->failure))
        return false;
    for (size_t i = 0; i < score->voice_count; i++)
        midi_file_add_track(bytes, score->voice_names[i], &work->scores.items[i], cycles);
    return true;
}

bool set_midi_make(LoggedSet *set, Bytes *bytes, Text *messages) {
    Transcription work = {.span = {RAT_ZERO, RAT_ZERO}, .reached = set->start};
    if (!replay_open(&work.replay, set, NULL, messages))
        return false;
    work.replay.transport.will_play = will_play;
    while (work.scores.count < work.replay.score.voice_count)
        VEC_PUSH(work.scores, (MidiScore){0});
    bool made = transcribe(&work, set->rate, bytes);
    if (work.failure.failed)
        message_error(messages, "%s", work.failure.message);
    VEC_EACH (score, work.scores)
        midi_score_free(score);
    VEC_FREE(work.scores);
    VEC_FREE(work.tempi);
    replay_close(&work.replay);
    return made;
}
