#include "live/transport.h"

#include "audio/desk/desk_cue.h"

#include <math.h>

static void pass_onset(void *context, const Onset *onset) {
    const Transport *transport = context;
    Onset copy = *onset;
    assert(onset->voice < transport->voice_numbers.count);
    copy.voice = transport->voice_numbers.items[onset->voice];
    bool audible =
        onset->voice >= transport->audible.count || transport->audible.items[onset->voice];
    // A second change on this frame must not take it back, since nothing could make it again.
    if (transport->seam > 0)
        copy.origin = transport->seam - 1;
    if (audible && onset->origin >= transport->seam)
        transport->sink.onset(transport->sink.context, &copy);
}

// It finds its note by id, so its voice needs no number.
static void pass_glide(void *context, const Onset *onset) {
    const Transport *transport = context;
    transport->sink.glide(transport->sink.context, onset);
}

static void pass_desk(void *context, const DeskChange *change) {
    const Transport *transport = context;
    DeskChange copy = *change;
    if (copy.target == MIX_VOICE)
        copy.index = transport->voice_numbers.items[copy.index];
    if (copy.key != NO_VOICE && copy.key != MISSING_VOICE)
        copy.key = transport->voice_numbers.items[copy.key];
    transport->sink.desk(transport->sink.context, &copy);
}

static void play_generation(Transport *transport, Generation generation, bool needs_past) {
    History *history = &transport->history;
    Following *following = &transport->sequencer.following;
    // Held notes go on following the piece that started them, which is kept for them.
    if (history->count > 0 && VEC_LAST(*history).version != generation.version) {
        following_pin(following, VEC_LAST(*history).performance);
        VEC_FREE(transport->sequencer.paces);
    }
    if (history->count == GENERATIONS_MAX)
        following_unpin(following, history->items[0].performance);
    history_add(history, generation, needs_past || following_has_pinned(following));
    performance_set_knobs(generation.performance, transport->knobs);
    transport->sequencer.performance = generation.performance;
    // In the order of the text, which decides between notes that start together.
    transport->voice_numbers.count = 0;
    VEC_EACH (voice, generation.version->source.piece->voices)
        VEC_PUSH(transport->voice_numbers,
                 key_set_add(transport->voice_names, voice->name, strlen(voice->name)));
}

void transport_open(Transport *transport, Version *version, int64_t rate, int64_t frame, Rat end,
                    KeySet *voice_names, OnsetSink sink) {
    const Piece *piece = version->source.piece;
    *transport = (Transport){.sequencer = {.next = RAT_ZERO, .end = end},
                             .tempo = tempo_map(rate, piece->cps, RAT_ZERO, frame),
                             .floor = RAT_ZERO,
                             .voice_names = voice_names,
                             .sink = sink};
    play_generation(transport, (Generation){version, performance_new(piece)}, false);
}

void transport_close(Transport *transport) {
    sequencer_free(&transport->sequencer);
    history_free(&transport->history);
    VEC_FREE(transport->audible);
    VEC_FREE(transport->voice_numbers);
}

// A voice that plays tick by tick must also play when a longer stretch is asked for at once, as it
// is after every command and in a render.
static int64_t steps_until(const Transport *transport, Rat until) {
    double cycles = fmin(rat_to_double(until) - rat_to_double(transport->sequencer.next), 1);
    double shares = cycles / rat_to_double(transport->tempo.cps) / LIVE_STEPS_SECONDS;
    return (int64_t)fmin(fmax(shares, 1) * LIVE_STEPS_MAX, QUERY_STEPS_MAX);
}

void transport_advance(Transport *transport, Rat until) {
    OnsetSink filter = {transport, pass_onset, transport->sink.glide ? pass_glide : NULL,
                        .desk = transport->sink.desk ? pass_desk : NULL};
    transport->sequencer.steps_max = steps_until(transport, until);
    if (!transport->paused)
        sequencer_advance(&transport->sequencer, &transport->tempo, until, &filter);
}

// An event just before the cycle may share its frame. So the sequencer goes back a little further,
// and hands over again whatever falls on that frame.
void transport_take_back(Transport *transport, Rat cycle, int64_t frame) {
    Rat before = rat_sub(tempo_cycle_at(&transport->tempo, frame - 1), (Rat){1, TEMPO_GRID});
    sequencer_rewind(&transport->sequencer, &transport->tempo, cycle);
    transport->sequencer.next = rat_min(cycle, rat_max(before, transport->floor));
    transport->seam = frame;
    transport_advance(transport, cycle);
    transport->seam = 0;
}

void transport_take(Transport *transport, TransportChange *change, int64_t frame) {
    assert(!rat_less(change->at, transport->floor));
    transport_advance(transport, change->at);
    if (change->hushes && transport->sink.hush)
        transport->sink.hush(transport->sink.context, frame);
    bool jumps = rat_valid(change->seek_to);
    transport->floor = transport->sequencer.next = jumps ? change->seek_to : change->at;
    if (jumps || transport->paused) {
        sequencer_restart(&transport->sequencer);
        transport->tempo = tempo_map(transport->tempo.rate, change->cps, transport->floor, frame);
    } else if (!rat_equal(change->cps, transport->tempo.cps)) {
        transport->tempo = tempo_changed(&transport->tempo, change->at, change->cps);
    }
    transport->paused = change->paused;
    VEC_ASSIGN(transport->audible, change->audible);
    memcpy(transport->knobs, change->knobs, sizeof transport->knobs);
    if (change->next.performance)
        play_generation(transport, change->next, change->needs_past);
    change->next.performance = NULL;
}

void change_free(TransportChange *change) {
    performance_free(change->next.performance);
    VEC_FREE(change->audible);
}
